"""The champion, loaded to answer new questions."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from spanloop.campaign import OpenCampaign
from spanloop.campaign.situation import proposal
from spanloop.core.errors import InputError
from spanloop.core.reporting import Reporter, reporting_to
from spanloop.data import Readable, read_questions
from spanloop.steps import models

if TYPE_CHECKING:
    from spanloop.reader.model import Reader


@dataclass(frozen=True)
class ModelAnswer:
    text: str  # Empty: the context has no answer.
    start: int  # In code points of the context; -1 for no answer.
    confidence: float  # The model's probability for it, from 0 to 1.


class Model:
    """One round's model. It stays as it is when the campaign goes on. Use it from one thread at a time."""

    def __init__(self, reader: "Reader", round_number: int, reporter: Reporter) -> None:
        self._reader, self._reporter = reader, reporter
        self.round = round_number

    def __repr__(self) -> str:
        return f"<Model of round {self.round}>"

    def answer(self, question: str, context: str) -> ModelAnswer:
        """Answer one question about a passage."""
        return self.predict([(question, context)])[0]

    def predict(self, questions: Readable) -> list[ModelAnswer]:
        """Answer each row of a file, a frame, a data set or a list, in order."""
        with reporting_to(self._reporter):
            predictions = models.answer(self._reader, read_questions(questions), "Answering")
        best = [prediction.spans[0] for prediction in predictions]
        return [ModelAnswer(span.text, span.start if span.text else -1, span.probability) for span in best]


def load_champion(campaign: OpenCampaign, reporter: Reporter) -> Model:
    curve = campaign.state().curve
    champion = curve.served
    if champion is None and curve.proposed_point:
        raise InputError(f"There is no champion. {proposal(curve)}")
    if curve.has_retired_champion:
        raise InputError(
            "The champion was trained on questions that are now erased or test data. "
            "Train another with `spanloop run`."
        )
    if champion is None:
        raise InputError("There is no model yet. Train one with `spanloop run`.")
    return Model(models.take_reader(campaign, champion), champion.number, reporter)
