"""What `mlflow models serve` runs. It is copied into each model, beside the reader."""

import json
import threading
from dataclasses import astuple
from pathlib import Path
from typing import Any

import pandas as pd
from mlflow import MlflowException

from spanloop.core.example import Question
from spanloop.core.review import THRESHOLDS_FILE, ModelAnswer, Thresholds
from spanloop.reader.inference import predict
from spanloop.reader.model import Reader


class Answerer:
    def __init__(self, checkpoint: str) -> None:
        self._reader = Reader.load(checkpoint)
        self._thresholds = Thresholds(**json.loads(Path(checkpoint, THRESHOLDS_FILE).read_bytes()))
        self._turn = threading.Lock()  # The server's threads share one tokenizer and one model.

    def predict(self, rows: pd.DataFrame, params: dict[str, Any] | None = None) -> pd.DataFrame:
        """Answer each row. An empty answer, at -1, says that the context has none."""
        pairs = list(zip(rows["question"], rows["context"], strict=True))
        for row, pair in enumerate(pairs):
            if not all(isinstance(text, str) and text.strip() for text in pair):
                raise MlflowException.invalid_parameter_value(f"Row {row} lacks its question or its context.")
        with self._turn:
            predictions = predict(self._reader, [Question(str(i), *pair) for i, pair in enumerate(pairs)])
        return pd.DataFrame(
            [astuple(ModelAnswer.of(prediction.spans[0], self._thresholds)) for prediction in predictions],
            columns=["answer", "answer_start", "confidence", "needs_review"],
        )


def _load_pyfunc(checkpoint: str) -> Answerer:
    """MLflow calls it by this name."""
    return Answerer(checkpoint)
