"""An extractive checkpoint as an assistant."""

from collections.abc import Sequence

from spanloop.assistants.interface import NoReply, Said
from spanloop.core.errors import SpanloopError
from spanloop.core.example import Answer, Question
from spanloop.reader.inference import predict
from spanloop.reader.model import Reader


class ReaderAssistant:
    group_size, concurrency, is_remote = 64, 1, False

    def __init__(self, checkpoint: str, device: str, cost_per_question: float) -> None:
        self._cost = cost_per_question
        try:
            self._reader = Reader.load(checkpoint, device)
        except SpanloopError as error:
            raise NoReply(f"cannot be loaded. {str(error).rstrip('.')}") from error
        if not self._reader.answers_questions:
            raise NoReply("is not trained to answer questions. For a chat model, give its server's `url`")

    def most_cost(self, question: Question) -> float:
        return self._cost

    def answer(self, questions: Sequence[Question]) -> list[Said]:
        try:
            predictions = predict(self._reader, questions)
        except (SpanloopError, RuntimeError) as error:
            raise NoReply(f"fails with {type(error).__name__}") from error
        return [Said(Answer(one.text, one.spans[0].start), self._cost) for one in predictions]

    def close(self) -> None:
        self._reader.close()
