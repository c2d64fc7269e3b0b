"""Train a small model on a teacher's answers to unlabelled questions, and on people's labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from spanloop.core.example import Example, Question
from spanloop.core.recipe import WRONG_PASSAGE_SHARE, Recipe
from spanloop.core.reporting import Progress, no_progress
from spanloop.core.spec import Spec
from spanloop.learner.fit import Fitted, fit
from spanloop.learner.wrong_passages import no_answer_odds, wrong_passages
from spanloop.reader.cache import ReaderCache, StartingModel
from spanloop.reader.inference import predict
from spanloop.reader.model import Reader

EPOCHS = 2
LABEL_REPEATS = 2  # People's labels count for more than the teacher's answers.


@dataclass(frozen=True)
class Lessons:
    examples: list[Example]  # The teacher's answers, and people's labels.
    wrong_passages: list[Example]  # On which the teacher abstains.


def student_spec(start: StartingModel, seed: int) -> Spec:
    reader = start.reader
    recipe = Recipe.for_machine_labels(reader.model.config.hidden_size, EPOCHS)
    return Spec(
        start.checkpoint,
        start.revision,
        reader.windower.max_length,
        start.head_seed,
        seed,
        recipe,
        None,
        False,
    )


def lessons(
    teacher: Reader,
    questions: Sequence[Question],
    labelled: Sequence[Example],
    seed: int,
    progress: Progress = no_progress,
) -> Lessons:
    """Have the teacher label the questions, and collect all that its student is to learn from."""
    predictions = predict(teacher, questions, exact=False, progress=progress)
    examples = [one.as_label(question) for question, one in zip(questions, predictions, strict=True)]
    examples += list(labelled) * LABEL_REPEATS
    return Lessons(examples, wrong_passages(teacher, examples, WRONG_PASSAGE_SHARE / 2, seed))


def fit_student(
    spec: Spec,
    taught: Lessons,
    *,
    device: str = "auto",
    cache: ReaderCache | None = None,
    progress: Progress = no_progress,
) -> Fitted:
    """Train the student. It abstains about as readily as its lessons do, without their wrong passages."""
    made = taught.wrong_passages
    fitted = fit(spec, [*taught.examples, *made], device=device, cache=cache, progress=progress)
    if made:
        odds = no_answer_odds(taught.examples, made)
        fitted.reader.limits = replace(fitted.reader.limits, no_answer_odds=odds)
    return replace(fitted, log=replace(fitted.log, wrong_passages=len(made)))
