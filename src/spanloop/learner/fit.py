"""Make a round's model from its spec and its examples."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from statistics import fmean

from spanloop.core.example import Example, Question
from spanloop.core.prediction import Prediction
from spanloop.core.reporting import Progress, no_progress
from spanloop.core.spec import Spec, TrainingLog
from spanloop.learner.choice import ChosenSetting, Validation, best, choose, last_before_a_drop
from spanloop.learner.examples import eda_variants
from spanloop.learner.wrong_passages import no_answer_odds, wrong_passages
from spanloop.reader.cache import ReaderCache
from spanloop.reader.device import describe
from spanloop.reader.inference import predict
from spanloop.reader.limits import Limits
from spanloop.reader.model import Reader
from spanloop.reader.training import train
from spanloop.reader.weights import Blend


@dataclass(frozen=True)
class Fitted:
    reader: Reader
    log: TrainingLog
    # The answers to score it by, for the validation questions that helped to choose its settings.
    answers: dict[Question, Prediction] = field(default_factory=dict)


def fit(
    spec: Spec,
    examples: Sequence[Example],
    *,
    validation: Validation | None = None,
    earlier: TrainingLog | None = None,
    device: str = "auto",
    cache: ReaderCache | None = None,
    parent: Reader | None = None,
    variants: Sequence[Example] | None = None,
    progress: Progress = no_progress,
) -> Fitted:
    """Train the spec's checkpoint on the examples, in their order. Without examples it keeps its weights.

    `validation` chooses among the recipe's options. A round that is trained again gives its `earlier` log,
    and keeps the choice that it made then. A warm round gives its `parent`, which is trained further in
    place. `variants` are made here unless the caller has them from `eda_variants` already. A `cache` saves
    loading the checkpoint again.
    """
    validation = validation or Validation()
    if parent is None:
        start = (cache or ReaderCache()).start(spec.checkpoint, spec.revision, spec.head_seed)
        reader = start.reader.copy(device, spec.max_length)
    else:
        reader = parent
    if not examples:
        return _untrained(reader, spec, validation, earlier)

    if variants is None:
        variants = eda_variants(spec, examples)
    blend = Blend(reader.model) if spec.recipe.blends else None
    fitted = Fitted(reader, _train(reader, spec, examples, variants, progress))
    if blend:
        fitted = _blended(fitted, blend, spec, validation, earlier)
    if spec.recipe.no_answer_odds and any(example.answers == () for example in examples):
        fitted = _with_odds_chosen(fitted, spec, validation, earlier)
    return fitted


def _blended(
    fitted: Fitted, blend: Blend, spec: Spec, validation: Validation, earlier: TrainingLog | None
) -> Fitted:
    """Choose how much of its training the model keeps."""
    reader, log = fitted.reader, fitted.log

    def answer(share: float, questions: Sequence[Question]) -> list[Prediction]:
        blend.apply(share)
        return predict(reader, questions)

    choice = choose(spec.recipe.blends, last_before_a_drop, answer, validation)
    share = (earlier and earlier.blend) or choice.option
    blend.apply(share)
    return Fitted(reader, replace(log, blend=share, tried=_tried(choice)), choice.answers)


def _with_odds_chosen(
    fitted: Fitted, spec: Spec, validation: Validation, earlier: TrainingLog | None
) -> Fitted:
    """Let the model abstain less readily than it was trained to, if that scores higher. It costs no pass."""
    reader, options = fitted.reader, spec.recipe.no_answer_odds
    if len(options) > 1:
        trained = reader.limits.no_answer_odds
        options = (trained, *(odds for odds in options if odds > trained))
    predictions = dict(fitted.answers)

    def answer(odds: float, questions: Sequence[Question]) -> list[Prediction]:
        if not predictions:
            predictions.update(zip(questions, predict(reader, questions), strict=True))
        return [predictions[question].abstaining_at(odds) for question in questions]

    choice = choose(options, best, answer, validation)
    odds = (earlier and earlier.no_answer_odds) or choice.option
    reader.limits = replace(reader.limits, no_answer_odds=odds)
    return Fitted(reader, replace(fitted.log, no_answer_odds=odds), choice.answers or fitted.answers)


def _train(
    reader: Reader, spec: Spec, examples: Sequence[Example], variants: Sequence[Example], progress: Progress
) -> TrainingLog:
    before = reader.limits
    made = wrong_passages(reader, examples, spec.recipe.wrong_passage_share, spec.seed)
    trained = train(
        reader, [*examples, *made], spec.recipe, seed=spec.seed, variants=variants, progress=progress
    )
    if made:
        odds = no_answer_odds(examples, made)
        if spec.recipe.warm and before.abstains:
            odds = min(odds, before.no_answer_odds)
        reader.limits = replace(reader.limits, no_answer_odds=odds)
    steps = len(trained.losses)
    return TrainingLog(
        describe(reader.device),
        steps=steps,
        loss=fmean(trained.losses[-max(steps // 10, 1) :]),
        unfit=trained.unfit,
        learning_rate=trained.learning_rate,
        variants=len(variants),
        wrong_passages=len(made),
    )


def _untrained(reader: Reader, spec: Spec, validation: Validation, earlier: TrainingLog | None) -> Fitted:
    """Let a checkpoint abstain as readily as suits the questions, so that no label is credited for that."""
    if not reader.has_saved_limits:
        reader.limits = Limits(spec.recipe.answer_tokens, spec.recipe.overlap_tokens)
    reader.limits = replace(reader.limits, abstains=spec.abstains)
    log = TrainingLog(describe(reader.device))
    if not spec.recipe.no_answer_odds:
        return Fitted(reader, log)

    @cache
    def predicted(*questions: Question) -> list[Prediction]:
        return predict(reader, questions)

    def answer(odds: float, questions: Sequence[Question]) -> list[Prediction]:
        return [prediction.abstaining_at(odds) for prediction in predicted(*questions)]

    choice = choose(spec.recipe.no_answer_odds, best, answer, validation)
    odds = (earlier and earlier.no_answer_odds) or choice.option
    reader.limits = replace(reader.limits, no_answer_odds=odds)
    return Fitted(reader, replace(log, no_answer_odds=odds, tried=_tried(choice)), choice.answers)


def _tried(choice: ChosenSetting) -> dict[str, float] | None:
    return {f"{option:g}": round(f1, 2) for option, f1 in choice.f1.items()} or None
