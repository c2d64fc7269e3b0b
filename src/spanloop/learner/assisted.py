"""Train a round with an assistant's answers, and keep that model if it scores higher than one without."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from spanloop.core.example import Example, Question
from spanloop.core.prediction import Prediction
from spanloop.core.recipe import BLENDS, Recipe
from spanloop.core.reporting import Progress, no_progress
from spanloop.core.spec import Spec, TrainingLog
from spanloop.learner.choice import Validation, best, choose
from spanloop.learner.fit import Fitted, fit
from spanloop.reader.cache import ReaderCache
from spanloop.reader.inference import predict
from spanloop.reader.model import Reader

WITHOUT, WITH = 0, 1


def fit_assisted(
    spec: Spec,
    examples: Sequence[Example],
    machine_labels: Sequence[Example],
    *,
    validation: Validation | None = None,
    earlier: TrainingLog | None = None,
    device: str = "auto",
    cache: ReaderCache | None = None,
    variants: Sequence[Example] | None = None,
    progress: Progress = no_progress,
) -> Fitted:
    """Fit a round as `fit` does. Without `validation`, the machine labels are taken as shown to help.

    The model learns from them first, so that people's labels have the last word.
    """
    cache = cache or ReaderCache()

    def on_labels(recipe: Recipe, parent: Reader | None) -> Fitted:
        is_the_earlier = earlier and bool(earlier.assisted) == (parent is not None)
        return fit(
            replace(spec, recipe=recipe),
            examples,
            validation=validation,
            earlier=earlier if is_the_earlier else None,
            device=device,
            cache=cache,
            parent=parent,
            variants=variants,
            progress=progress,
        )

    hidden_size = cache.start(spec.checkpoint, spec.revision, spec.head_seed).reader.model.config.hidden_size
    recipe, share = Recipe.for_machine_labels(hidden_size, epochs=1), spec.recipe.wrong_passage_share
    first = replace(
        spec, recipe=replace(recipe, wrong_passage_share=share, sieves=spec.recipe.sieves), eda=None
    )
    taught = fit(first, machine_labels, device=device, cache=cache, progress=progress).reader
    models = {WITH: on_labels(replace(spec.recipe, warm=True, blends=spec.recipe.blends or BLENDS), taught)}
    if validation is None:
        return replace(models[WITH], log=replace(models[WITH].log, assisted=True))

    models[WITHOUT] = on_labels(spec.recipe, None)
    choice = choose((WITHOUT, WITH), best, _fair_answers(models), validation)
    assisted = choice.option == WITH if earlier is None else bool(earlier.assisted)
    kept = models.pop(WITH if assisted else WITHOUT)
    models.popitem()[1].reader.close()
    gain = round(choice.f1[WITH] - choice.f1[WITHOUT], 2) if choice.f1 else None
    return Fitted(kept.reader, replace(kept.log, assisted=assisted, assisted_gain=gain), choice.answers)


def _fair_answers(models: dict[int, Fitted]) -> Callable[[float, Sequence[Question]], list[Prediction]]:
    """Answer with either model. Questions that chose its blend keep their fair answers."""

    def answer(option: float, questions: Sequence[Question]) -> list[Prediction]:
        fitted = models[int(option)]
        if fitted.answers:
            return [fitted.answers[question] for question in questions]
        return predict(fitted.reader, questions)

    return answer
