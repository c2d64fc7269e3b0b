"""What `mlflow models serve` runs. It is copied into each model, beside the reader."""

import threading
from typing import Any

import pandas as pd
from mlflow import MlflowException

from spanloop.core.example import Question
from spanloop.reader.inference import predict
from spanloop.reader.model import Reader


class Answerer:
    def __init__(self, checkpoint: str) -> None:
        self._reader = Reader.load(checkpoint)
        self._turn = threading.Lock()  # The server's threads share one tokenizer and one model.

    def predict(self, rows: pd.DataFrame, params: dict[str, Any] | None = None) -> pd.DataFrame:
        """Answer each row. An empty answer, at -1, says that the context has none."""
        pairs = list(zip(rows["question"], rows["context"], strict=True))
        for row, pair in enumerate(pairs):
            if not all(isinstance(text, str) and text.strip() for text in pair):
                raise MlflowException.invalid_parameter_value(f"Row {row} lacks its question or its context.")
        with self._turn:
            predictions = predict(self._reader, [Question(str(i), *pair) for i, pair in enumerate(pairs)])
        best = [prediction.spans[0] for prediction in predictions]
        return pd.DataFrame(
            [(span.text, span.start if span.text else -1, span.probability) for span in best],
            columns=["answer", "answer_start", "confidence"],
        )


def _load_pyfunc(checkpoint: str) -> Answerer:
    """MLflow calls it by this name."""
    return Answerer(checkpoint)
