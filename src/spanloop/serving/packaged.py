"""A packaged model: a folder that ONNX Runtime answers from. docs/serving.md describes its files."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from spanloop.core.errors import InputError
from spanloop.core.example import Question
from spanloop.core.prediction import TOP_SPANS, Prediction
from spanloop.core.review import Thresholds
from spanloop.reader.answering import answer_chunk, chunks
from spanloop.reader.limits import Limits
from spanloop.reader.windows import Window, Windower
from spanloop.serving.model import Model

FORMAT = 1
CARD, GRAPH, TOKENIZER = "spanloop.json", "model.onnx", "tokenizer.json"
CHUNK_TOKENS = 4096

Arithmetic = Literal["int8", "fp32"]


@dataclass(frozen=True)
class PackageCard:
    """All that a package says of itself."""

    campaign: str
    round: int
    refitted: bool  # It has learned from the test labels, so the scores and thresholds are its twin's.
    arithmetic: Arithmetic
    f1: float  # On the campaign's test set, as packaged.
    int8_loss: float  # The points that int8 cost there.
    test_questions: int
    precision: float
    thresholds: Thresholds
    limits: Limits
    max_length: int
    source: str  # A digest of all that it was made from.
    student: bool = False  # It is the student of that round.

    @property
    def title(self) -> str:
        return f"the student of round {self.round}" if self.student else f"round {self.round}"

    def write(self, folder: Path) -> None:
        (folder / CARD).write_text(json.dumps({"format": FORMAT} | asdict(self), indent=2) + "\n", "utf-8")

    @classmethod
    def read(cls, folder: Path) -> "PackageCard":
        try:
            stored = json.loads((folder / CARD).read_bytes())
            if stored.pop("format") > FORMAT:
                raise InputError(f"{folder} was packaged by a later release. Upgrade spanloop.")
            parts = {"thresholds": Thresholds(**stored["thresholds"]), "limits": Limits(**stored["limits"])}
            return cls(**stored | parts)
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            raise InputError(f"{folder} holds no model that `spanloop package` wrote.") from None


class OnnxReader:
    """Runs each window on its own, so that no answer depends on which questions came with it."""

    def __init__(self, folder: Path, limits: Limits, max_length: int, threads: int | None = None) -> None:
        self._threads = threads or _cores()
        try:
            self._windower = Windower(Tokenizer.from_file(str(folder / TOKENIZER)), max_length)
            self._shared = _session(folder / GRAPH, self._threads)
        except Exception as error:  # Both libraries raise errors of their own, or plain ones.
            raise InputError(f"The model in {folder} is damaged. Package it again.") from error
        self._limits = limits
        self._inputs = {one.name for one in self._shared.get_inputs()}
        # Cores that take a window each get more done than cores that share one.
        self._single = self._shared if self._threads == 1 else _session(folder / GRAPH, 1)
        self._pool = ThreadPoolExecutor(self._threads)

    def predict(self, questions: Sequence[Question], top: int = TOP_SPANS) -> list[Prediction]:
        predictions: dict[int, Prediction] = {}
        for chunk in chunks(questions, CHUNK_TOKENS):
            answered = answer_chunk(
                self._run, self._windower, self._limits, [questions[i] for i in chunk], top
            )
            predictions.update(zip(chunk, answered, strict=True))
        return [predictions[i] for i in range(len(questions))]

    def _run(self, windows: list[Window]) -> tuple[np.ndarray, np.ndarray]:
        if len(windows) < 2 * self._threads:
            logits = [self._logits(self._shared, window) for window in windows]
        else:  # The longest first, so that the cores finish together.
            order = sorted(range(len(windows)), key=lambda i: -len(windows[i].ids))
            futures = {i: self._pool.submit(self._logits, self._single, windows[i]) for i in order}
            logits = [futures[i].result() for i in range(len(windows))]
        return np.concatenate(logits), np.cumsum([0, *map(len, logits)])[:-1]

    def _logits(self, session: onnxruntime.InferenceSession, window: Window) -> np.ndarray:
        types = (np.arange(len(window.ids)) >= window.context_at) * self._windower.context_type
        inputs = {"input_ids": window.ids[None], "token_type_ids": types[None].astype(np.int64)}
        logits: np.ndarray = session.run(None, {name: inputs[name] for name in self._inputs})[0]
        return logits


def load_model(folder: str | os.PathLike[str], threads: int | None = None) -> Model:
    """Load what `spanloop package` wrote. It uses so many `threads`, by default one for each core."""
    card, reader = open_package(Path(folder).expanduser(), threads)
    return Model(reader.predict, card.round, card.thresholds)


def open_package(folder: Path, threads: int | None = None) -> tuple[PackageCard, OnnxReader]:
    if threads is not None and threads < 1:
        raise InputError("The number of threads must be 1 or more.")
    card = PackageCard.read(folder)
    reader = OnnxReader(folder, card.limits, card.max_length, threads)
    if PackageCard.read(folder) != card:
        raise InputError(f"{folder} was replaced while it was loaded. Load it again.")
    return card, reader


def _session(graph: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    options.add_session_config_entry("session.force_spinning_stop", "1")  # An idle server takes no CPU time.
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
