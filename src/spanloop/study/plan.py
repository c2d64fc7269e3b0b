"""From a campaign file and the arms asked for, to the simulations to run and where their rounds are kept."""

import inspect
import os
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from spanloop.augment import needs_wordnet, require_wordnet
from spanloop.config import Config
from spanloop.config_file import load_config
from spanloop.data import Source, fingerprint
from spanloop.errors import InputError, SpanloopError
from spanloop.example import digest
from spanloop.reader.recipe import Recipe
from spanloop.sampling import STRATEGIES, load_strategy, strategy_name
from spanloop.study.arm import Arm
from spanloop.study.comparison import Comparison
from spanloop.study.curves import Curve
from spanloop.study.gold import read_gold
from spanloop.study.learner import FirstRound
from spanloop.study.record import Round, read_rounds

BASELINE = "random"
RIVAL = "learnable"  # For a campaign that chooses at random itself.
WHOLE_POOL = "whole pool"
DEFAULT_ROUNDS = 5  # Where the campaign file sets no stop.max_labels.
# The other sections either have no bearing on a curve, or choose the data, which paired arms must share.
OVERRIDABLE = ("model", "sampling", "augment", "stop")

Overrides = Mapping[str, Mapping[str, Any]]  # Arm -> settings that are laid over the campaign file's.


def arm_configs(config: Config, strategies: Sequence[str], arms: Overrides) -> dict[str, Config]:
    """Each arm's settings, checked, with the baseline first."""
    if not strategies and not arms:
        chosen = strategy_name(config.sampling.strategy)
        strategies = [BASELINE, RIVAL if chosen == BASELINE else chosen]
    if both := set(strategies) & set(arms):
        raise InputError(f"The name {min(both)} is given to a strategy and to an arm.")
    overrides = {**{name: {"sampling": {"strategy": name}} for name in strategies}, **arms}
    configs = {}
    for name in sorted(overrides, key=lambda name: name.lower() != BASELINE):
        if not re.fullmatch(r"\w[\w .:-]{0,199}", name) or name == WHOLE_POOL:
            raise InputError(f"{name!r} cannot name an arm. Use letters, digits, spaces, dots and hyphens.")
        configs[name] = own = load_config(config.file, overrides[name])
        if other := set(overrides[name]) - set(OVERRIDABLE):
            sections = ", ".join(OVERRIDABLE)
            raise InputError(f"The arm {name} sets `{min(other)}`, but arms can differ only in {sections}.")
        strategy = strategy_name(own.sampling.strategy)
        load_strategy(strategy)
        if name.lower() in STRATEGIES and name.lower() != strategy:
            raise InputError(
                f"The arm {name} would choose its labels by {strategy}. "
                f"Give it sampling.strategy={name.lower()}, or another name."
            )
        if own.augment.eda and needs_wordnet(own.augment.eda.operations):
            require_wordnet()
    return configs


class Study:
    """Not a dataclass, or Prefect would walk through every example each time that a task is given it."""

    def __init__(
        self,
        config: Config,
        configs: Mapping[str, Config],
        seeds: int,
        labels: Sequence[int] = (),
        reference: bool = True,
    ) -> None:
        if seeds < 1:
            raise InputError("--seeds must be 1 or more.")
        self.config = config
        self.folder = config.folder / "compare" / config.name
        self.data = read_gold(config)
        self.first_round = FirstRound()
        size = len(self.data.pool)
        budget = DEFAULT_ROUNDS * config.sampling.batch_size(size)
        self.arms = {name: _arm(own, _goals(own, size, labels, budget)) for name, own in configs.items()}
        self.seeds = dict.fromkeys(self.arms, range(config.seed, config.seed + seeds))
        first = next(iter(self.arms.values()))
        self._baseline_is_whole = first.takes_all(first.goals[-1], self.data)
        if reference and not self._baseline_is_whole:
            self.arms[WHOLE_POOL] = Arm(
                first.model, BASELINE, (size,), first.recipe, max_length=first.max_length, device=first.device
            )
            self.seeds[WHOLE_POOL] = range(config.seed, config.seed + 1)
        data = self.data.fingerprint()
        self.keys = {name: digest(data, arm, *_versions(arm)) for name, arm in self.arms.items()}

    def lock(self) -> AbstractContextManager[object]:
        try:
            return FileLock(self.folder / "lock").acquire(blocking=False)
        except Timeout:
            raise SpanloopError(f"Another comparison is running in {self.folder}.") from None

    def record(self, name: str, seed: int) -> Path:
        """Named for all that decides the curve, so that changed settings or data never meet old results."""
        return self.folder / "runs" / f"{self.keys[name]}-{seed}.json"

    def jobs(self) -> list[tuple[str, int]]:
        """Seed by seed, so that an interrupted study has whole pairs. Arms that are alike run once."""
        jobs = {self.record(name, seed): (name, seed) for name, own in self.seeds.items() for seed in own}
        return sorted(jobs.values(), key=lambda job: job[1])

    def runs(self) -> dict[str, dict[int, list[Round]]]:
        return {
            name: {seed: read_rounds(self.record(name, seed)) for seed in seeds}
            for name, seeds in self.seeds.items()
        }

    def comparisons(self) -> list[Comparison]:
        runs, comparisons = self.runs(), []
        for test, examples in self.data.tests.items():
            contexts = [example.context for example in examples]
            curves = {name: Curve.of(list(own.values()), test, contexts) for name, own in runs.items()}
            full = next(iter(curves.values())) if self._baseline_is_whole else curves.pop(WHOLE_POOL, None)
            comparisons.append(Comparison.of(test, len(examples), curves, full))
        return comparisons


def _goals(config: Config, pool_size: int, labels: Sequence[int], budget: int) -> tuple[int, ...]:
    if not labels:
        budget = budget if config.stop.max_labels is None else config.stop.max_labels
        batch = config.sampling.batch_size(pool_size)
        labels = [*range(batch, min(budget, pool_size), batch), budget]
    if min(labels) < 1:
        raise InputError("A simulation needs at least one label: raise stop.max_labels or --labels.")
    return tuple(sorted({min(count, pool_size) for count in labels}))


def _arm(config: Config, goals: tuple[int, ...]) -> Arm:
    model, sampling, eda = config.model, config.sampling, config.augment.eda
    return Arm(
        model=config.checkpoint(model.name),
        strategy=strategy_name(sampling.strategy),
        goals=goals,
        recipe=Recipe(model.epochs, model.learning_rate),
        warm=model.retrain == "warm",
        max_length=model.max_length,
        per_context=sampling.per_context,
        max_contexts=sampling.max_contexts,
        candidates=sampling.candidates,
        eda=eda.model_dump() if eda else None,
        device=model.device,
    )


def _versions(arm: Arm) -> list[str]:
    """What can change under the same name: spanloop, a model's folder, and the file of a user's strategy."""
    versions = [version("spanloop")]
    if os.path.isdir(arm.model):
        versions.append(fingerprint(Source((arm.model,))))
    if ":" in arm.strategy:
        versions.append(
            digest(Path(inspect.getfile(sys.modules[arm.strategy.partition(":")[0]])).read_bytes())
        )
    return versions
