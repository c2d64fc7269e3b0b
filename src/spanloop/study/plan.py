"""From a campaign file and the arms asked for, to the simulations to run and where their rounds are kept."""

import inspect
import os
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from spanloop.augment import needs_wordnet, require_wordnet
from spanloop.config import Config, load_config
from spanloop.core.errors import InputError, SpanloopError
from spanloop.core.example import digest
from spanloop.data import Source, fingerprint
from spanloop.sampling import STRATEGIES, load_strategy, strategy_name
from spanloop.study.arm import Arm, GoldData
from spanloop.study.comparison import Comparison
from spanloop.study.curves import Curve
from spanloop.study.gold import read_gold
from spanloop.study.models import SharedModels
from spanloop.study.record import SimulatedRound, read_rounds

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
        configs[name] = settings = load_config(config.file, overrides[name])
        if other := set(overrides[name]) - set(OVERRIDABLE):
            sections = ", ".join(OVERRIDABLE)
            raise InputError(f"The arm {name} sets `{min(other)}`, but arms can differ only in {sections}.")
        strategy = strategy_name(settings.sampling.strategy)
        load_strategy(strategy)
        if name.lower() in STRATEGIES and name.lower() != strategy:
            raise InputError(
                f"The arm {name} would choose its labels by {strategy}. "
                f"Give it sampling.strategy={name.lower()}, or another name."
            )
        if settings.augment.eda and needs_wordnet(settings.augment.eda.operations):
            require_wordnet()
    return configs


class Study:
    """The arms, seeds and data of a comparison. It is no dataclass, or Prefect would go through the data."""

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
        self.shared = SharedModels()
        budget = DEFAULT_ROUNDS * config.sampling.batch_size(self.data.pool_at_start)
        self.arms = {
            name: _arm(settings, _goals(settings, self.data, labels, budget))
            for name, settings in configs.items()
        }
        self.seeds = dict.fromkeys(self.arms, range(config.seed, config.seed + seeds))
        first = next(iter(self.arms.values()))
        self._baseline_is_whole = first.takes_all(first.goals[-1], self.data)
        if reference and not self._baseline_is_whole:
            plain = replace(first.training, warm=False, eda=None)
            self.arms[WHOLE_POOL] = Arm(plain, BASELINE, (len(self.data.pool),), device=first.device)
            self.seeds[WHOLE_POOL] = range(config.seed, config.seed + 1)
        data = self.data.fingerprint()
        self.keys = {name: digest(data, arm, *_versions(arm)) for name, arm in self.arms.items()}

    def lock(self) -> AbstractContextManager[object]:
        try:
            return FileLock(self.folder / "lock").acquire(blocking=False)
        except Timeout:
            raise SpanloopError(f"Another comparison is running in {self.folder}.") from None

    def record(self, name: str, seed: int) -> Path:
        """Name a run's file for all that decides its curve, so that a change never meets old results."""
        return self.folder / "runs" / f"{self.keys[name]}-{seed}.json"

    def jobs(self) -> list[tuple[str, int]]:
        """List the runs seed by seed, so that an interrupted study has whole pairs. Like arms run once."""
        jobs = {self.record(name, seed): (name, seed) for name, seeds in self.seeds.items() for seed in seeds}
        return sorted(jobs.values(), key=lambda job: job[1])

    def runs(self) -> dict[str, dict[int, list[SimulatedRound]]]:
        return {
            name: {seed: read_rounds(self.record(name, seed)) for seed in seeds}
            for name, seeds in self.seeds.items()
        }

    def comparisons(self) -> list[Comparison]:
        runs, comparisons = self.runs(), []
        for test, examples in self.data.tests.items():
            contexts = [example.context for example in examples]
            curves = {name: Curve.of(list(seeds.values()), test, contexts) for name, seeds in runs.items()}
            full = next(iter(curves.values())) if self._baseline_is_whole else curves.pop(WHOLE_POOL, None)
            comparisons.append(Comparison.of(test, len(examples), curves, full))
        return comparisons


def open_study(
    config: str, strategies: list[str], arms: Overrides, seeds: int, labels: list[int], reference: bool
) -> Study:
    settings = load_config(config)
    return Study(settings, arm_configs(settings, strategies, arms), seeds, labels, reference)


def _goals(config: Config, data: GoldData, labels: Sequence[int], budget: int) -> tuple[int, ...]:
    pool_size = len(data.pool)
    if not labels:
        budget = budget if config.stop.max_labels is None else config.stop.max_labels
        batch = config.sampling.batch_size(data.pool_at_start)
        labels = [*range(batch, min(budget, pool_size), batch), budget]
    if min(labels) < 1:
        raise InputError("A simulation needs at least one label: raise stop.max_labels or --labels.")
    return tuple(sorted({min(count, pool_size) for count in labels}))


def _arm(config: Config, goals: tuple[int, ...]) -> Arm:
    sampling = config.sampling
    return Arm(
        training=config.training,
        strategy=strategy_name(sampling.strategy),
        goals=goals,
        per_context=sampling.per_context,
        max_contexts=sampling.max_contexts,
        candidates=sampling.candidates,
        device=config.model.device,
    )


def _versions(arm: Arm) -> list[str]:
    """What can change under the same name: spanloop, a model's folder, and the file of a user's strategy."""
    versions = [version("spanloop")]
    if os.path.isdir(arm.training.checkpoint):
        versions.append(fingerprint(Source((arm.training.checkpoint,))))
    if ":" in arm.strategy:
        versions.append(
            digest(Path(inspect.getfile(sys.modules[arm.strategy.partition(":")[0]])).read_bytes())
        )
    return versions
