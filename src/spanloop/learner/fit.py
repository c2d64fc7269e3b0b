"""Make a round's model from its spec and its examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from spanloop.core.example import Example
from spanloop.core.reporting import Progress, no_progress
from spanloop.core.spec import Spec, TrainingLog
from spanloop.learner.examples import eda_variants
from spanloop.reader.cache import ReaderCache
from spanloop.reader.device import describe
from spanloop.reader.model import Limits, Reader
from spanloop.reader.training import train


@dataclass(frozen=True)
class Fitted:
    reader: Reader
    log: TrainingLog


def fit(
    spec: Spec,
    examples: Sequence[Example],
    *,
    device: str = "auto",
    cache: ReaderCache | None = None,
    parent: Reader | None = None,
    variants: Sequence[Example] | None = None,
    progress: Progress = no_progress,
) -> Fitted:
    """Train the spec's checkpoint on the examples, in their order. Without examples it stays as it came.

    A warm round gives its `parent`, which is trained further in place. `variants` are made here unless the
    caller has them from `eda_variants` already. A `cache` saves loading the checkpoint again.
    """
    if parent is None:
        start = (cache or ReaderCache()).start(spec.checkpoint, spec.revision, spec.head_seed)
        reader = start.reader.copy(device, spec.max_length)
    else:
        reader = parent
    if not examples:
        if not reader.has_saved_limits:
            reader.limits = Limits(spec.recipe.answer_tokens, spec.recipe.overlap_tokens)
        reader.limits = replace(reader.limits, abstains=spec.abstains)
        return Fitted(reader, TrainingLog(describe(reader.device)))

    if variants is None:
        variants = eda_variants(spec, examples)
    trained = train(reader, examples, spec.recipe, seed=spec.seed, variants=variants, progress=progress)
    steps = len(trained.losses)
    last_tenth = trained.losses[-max(steps // 10, 1) :]
    log = TrainingLog(
        describe(reader.device), steps, fmean(last_tenth), trained.unfit, trained.learning_rate, len(variants)
    )
    return Fitted(reader, log)
