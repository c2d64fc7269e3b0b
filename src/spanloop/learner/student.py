"""Train a small model on a teacher's answers to unlabelled questions, and on people's labels."""

from collections.abc import Sequence
from dataclasses import replace

from spanloop.core.example import Answer, Example, Question
from spanloop.core.prediction import Prediction
from spanloop.core.recipe import WRONG_PASSAGE_SHARE, Recipe
from spanloop.core.reporting import Progress, no_progress
from spanloop.core.spec import Spec
from spanloop.learner.fit import Fitted, fit
from spanloop.learner.wrong_passages import wrong_passages
from spanloop.reader.cache import ReaderCache, StartingModel
from spanloop.reader.inference import predict
from spanloop.reader.limits import Limits
from spanloop.reader.model import Reader
from spanloop.reader.targets import SoftExample

EPOCHS = 2
LABEL_REPEATS = 2  # People's labels count for more than the teacher's answers.
LEAST_SHARE = 0.02  # Unlikelier answers teach little, and some are very long.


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
    teacher: Reader, questions: Sequence[Question], seed: int, progress: Progress = no_progress
) -> list[Example]:
    """Label questions with the teacher's likeliest answers, and add wrong passages on which it abstains."""
    predictions = predict(teacher, questions, exact=False, progress=progress)
    examples = [
        _soft(question, prediction)
        for question, prediction in zip(questions, predictions, strict=True)
        if prediction.confidence
    ]
    if not examples:
        return []
    return examples + wrong_passages(teacher, examples, WRONG_PASSAGE_SHARE / 2, seed)


def fit_student(
    spec: Spec,
    taught: Sequence[Example],
    labelled: Sequence[Example],
    teachers_limits: Limits,
    *,
    device: str = "auto",
    cache: ReaderCache | None = None,
    progress: Progress = no_progress,
) -> Fitted:
    """Train the student. It has learned the teacher's probabilities, so it abstains by the teacher's rule."""
    examples = [*taught, *list(labelled) * LABEL_REPEATS]
    fitted = fit(spec, examples, device=device, cache=cache, progress=progress)
    if teachers_limits.abstains:
        odds = teachers_limits.no_answer_odds
        fitted.reader.limits = replace(fitted.reader.limits, abstains=True, no_answer_odds=odds)
    return fitted


def _soft(question: Question, prediction: Prediction) -> Example:
    whole = prediction.no_answer + sum(span.probability for span in prediction.spans if span.text)
    # The teacher's own answer stays, however much it doubts that there is one.
    spans = [
        span
        for span in prediction.spans
        if span.text and (span is prediction.spans[0] or span.probability >= LEAST_SHARE * whole)
    ]
    kept = prediction.no_answer + sum(span.probability for span in spans)
    return SoftExample(
        question.id,
        question.question,
        question.context,
        tuple(Answer(span.text, span.start) for span in spans),
        shares=tuple(span.probability / kept for span in spans),
    )
