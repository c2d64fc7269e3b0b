"""The labelling form: a question as a task, and an annotation as a label."""

from importlib.resources import files
from typing import Any, NamedTuple

from spanloop.core.errors import InputError
from spanloop.core.example import Answer, Question
from spanloop.core.label import Kind
from spanloop.core.prediction import Span
from spanloop.data import locate
from spanloop.labels.cards import Card
from spanloop.labels.label_studio.replies import Annotation, Task

LABEL_CONFIG = files(__package__).joinpath("form.xml").read_text()
NO_ANSWER, BAD_QUESTION = "No answer in passage", "Bad question"
# Label Studio shows the suggestions of one version only, so every round's go by the same.
MODEL_VERSION = "spanloop"


class Reading(NamedTuple):
    kind: Kind
    answers: tuple[Answer, ...] = ()
    suggested: bool = False


def new_task(card: Card, round_number: int) -> dict[str, Any]:
    texts = {"question": _storable(card.question), "context": _storable(card.context)}
    return {
        "data": {"example_id": card.name, "round": round_number, **texts},
        "predictions": [_prediction(span) for span in card.suggestions[:1]],
    }


def read(annotation: Annotation, task: Task, question: Question) -> Reading:
    """Raises InputError for an annotation that is no label."""
    if annotation.was_cancelled:
        return Reading("skip")
    texts = (_storable(question.question), _storable(question.context))
    if (task.data.get("question"), task.data.get("context")) != texts:
        raise InputError("the task's text was changed")
    try:
        regions = [(r["value"], r.get("origin") == "prediction") for r in _ours(annotation.result or [])]
        if any(BAD_QUESTION in value.get("choices", ()) for value, _ in regions):
            return Reading("flag")
        nones = [accepted for value, accepted in regions if NO_ANSWER in value.get("choices", ())]
        spans = {_span(value, question.context): accepted for value, accepted in regions if "start" in value}
    except (AttributeError, KeyError, TypeError):
        raise InputError("it does not fit the labelling form") from None
    if nones and spans:  # What the person did counts for more than a suggestion that they left standing.
        if all(nones) == all(spans.values()):
            raise InputError("it has both a span and no answer")
        return Reading("answer", tuple(spans) if all(nones) else ())
    if not nones and not spans:
        raise InputError("it is empty")
    return Reading("answer", tuple(spans), all(nones) and all(spans.values()))


def _ours(result: Any) -> list[Any]:
    """A team may add fields of its own to the form."""
    return [region for region in result if region.get("from_name") in ("answer", "flag")]


def _span(value: dict[str, Any], context: str) -> Answer:
    # Not `text`: it spells a line end as backslash-n.
    return locate(context, None, value["start"], value["end"]).answers[0]


def _prediction(span: Span) -> dict[str, Any]:
    region: dict[str, Any] = {"from_name": "flag", "type": "choices", "value": {"choices": [NO_ANSWER]}}
    if span.text:
        place = {"start": span.start, "end": span.start + len(span.text), "text": _storable(span.text)}
        region = {"from_name": "answer", "type": "labels", "value": place | {"labels": ["Answer"]}}
    result = [{"to_name": "context", **region}]
    return {"model_version": MODEL_VERSION, "score": span.probability, "result": result}


def _storable(text: str) -> str:
    return text.replace("\0", "\ufffd")  # PostgreSQL refuses NUL in JSON. Offsets stay as they are.
