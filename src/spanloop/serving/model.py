"""A model that answers new questions."""

from collections.abc import Callable, Sequence

from spanloop.core.example import Question
from spanloop.core.prediction import Prediction
from spanloop.core.reporting import Reporter, reporting_to
from spanloop.core.review import ModelAnswer, Thresholds
from spanloop.data import Readable, read_questions


class Model:
    """One round's model. It stays as it is when the campaign goes on. Use it from one thread at a time."""

    def __init__(
        self,
        predict: Callable[[Sequence[Question]], list[Prediction]],
        round_number: int,
        thresholds: Thresholds,
        reporter: Reporter | None = None,
    ) -> None:
        self._predict, self._reporter = predict, reporter or Reporter()
        self.round = round_number
        self.thresholds = thresholds

    def __repr__(self) -> str:
        return f"<Model of round {self.round}>"

    def answer(self, question: str, context: str) -> ModelAnswer:
        """Answer one question about a passage."""
        return self.predict([(question, context)])[0]

    def predict(self, questions: Readable) -> list[ModelAnswer]:
        """Answer each row of a file, a frame, a data set or a list, in order."""
        with reporting_to(self._reporter):
            predictions = self._predict(read_questions(questions))
        return [ModelAnswer.of(prediction.spans[0], self.thresholds) for prediction in predictions]
