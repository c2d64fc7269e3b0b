"""The transformers `Trainer` as a baseline, set up as its question-answering example is."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from transformers import (
    DataCollatorWithPadding,
    PrinterCallback,
    Trainer,
    TrainingArguments,
    default_data_collator,
)
from transformers.trainer_pt_utils import get_length_grouped_indices

from spanloop.core.example import Example

MAX_LENGTH = 384
STRIDE = 128
TRAIN_BATCH = 12
MAX_ANSWER = 30
N_BEST = 20

Feature = dict[str, Any]


class GroupingTrainer(Trainer):
    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        """Group as in a large set. Left alone, `Trainer` would hardly group a benchmark's few questions."""
        return GroupedSampler([len(feature["input_ids"]) for feature in self.train_dataset])


@dataclass
class GroupedSampler:
    lengths: list[int]

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Any:
        return iter(get_length_grouped_indices(self.lengths, TRAIN_BATCH, mega_batch_mult=50))


@dataclass
class Baseline:
    model: Any
    tokenizer: Any
    tuned: bool  # Dynamic padding and grouping by length, in place of padding to MAX_LENGTH.
    bf16: bool
    # A batch's windows run one by one, and their gradients add up. On a CPU that saves the padding's time.
    unpadded: bool = False

    def train(self, examples: Sequence[Example], epochs: int, learning_rate: float, seed: int) -> None:
        encoded, features = self._encode(examples)
        for row, feature in enumerate(features):
            answers = examples[encoded["overflow_to_sample_mapping"][row]].answers
            ends = [encoded.char_to_token(row, at, 1) for a in answers[:1] for at in (a.start, a.end - 1)]
            feature["start_positions"], feature["end_positions"] = ends if ends and all(ends) else (0, 0)
        self._trainer(features, num_train_epochs=epochs, learning_rate=learning_rate, seed=seed).train()

    def predict(self, examples: Sequence[Example]) -> list[str]:
        encoded, features = self._encode(examples)
        rows = list(range(len(features)))
        if self.tuned:
            rows.sort(key=lambda row: len(features[row]["input_ids"]))
        # The example's batches of 8 would leave a card idle.
        batch = 256 if self.tuned and self.model.device.type == "cuda" else 8
        trainer = self._trainer(None, per_device_eval_batch_size=batch)
        starts, ends = trainer.predict([features[row] for row in rows]).predictions
        best = [(-np.inf, "")] * len(examples)
        for row, start, end in zip(rows, starts, ends, strict=True):
            number, offsets = encoded["overflow_to_sample_mapping"][row], encoded["offset_mapping"][row]
            score, first, last = _best_span(start, end, encoded.sequence_ids(row))
            text = examples[number].context[offsets[first][0] : offsets[last][1]]
            best[number] = max(best[number], (score, text))
        return [text for _, text in best]

    def _encode(self, examples: Sequence[Example]) -> tuple[Any, list[Feature]]:
        encoded = self.tokenizer(
            [example.question.lstrip() for example in examples],
            [example.context for example in examples],
            truncation="only_second",
            max_length=MAX_LENGTH,
            stride=STRIDE,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
            padding=False if self.tuned or self.unpadded else "max_length",
        )
        names = self.tokenizer.model_input_names
        return encoded, [
            {name: encoded[name][row] for name in names} for row in range(len(encoded.input_ids))
        ]

    def _trainer(self, features: list[Feature] | None, **settings: Any) -> Trainer:
        arguments = TrainingArguments(
            tempfile.gettempdir(),  # Nothing is written.
            per_device_train_batch_size=1 if self.unpadded else TRAIN_BATCH,
            gradient_accumulation_steps=TRAIN_BATCH if self.unpadded else 1,
            bf16=self.bf16,
            use_cpu=self.model.device == torch.device("cpu"),
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
            **settings,
        )
        collator = DataCollatorWithPadding(self.tokenizer, pad_to_multiple_of=8 if self.bf16 else None)
        if not (self.tuned or self.unpadded):
            collator = default_data_collator
        trainer = (GroupingTrainer if self.tuned else Trainer)(self.model, arguments, collator, features)
        trainer.remove_callback(PrinterCallback)
        return trainer


def _best_span(start: np.ndarray, end: np.ndarray, parts: list[int | None]) -> tuple[float, int, int]:
    context = np.flatnonzero(np.array(parts) == 1)
    firsts, lasts = (context[np.argsort(logits[context])[-N_BEST:]] for logits in (start, end))
    lengths = lasts - firsts[:, None]
    scores = np.where((lengths >= 0) & (lengths < MAX_ANSWER), start[firsts, None] + end[lasts], -np.inf)
    row, column = np.unravel_index(scores.argmax(), scores.shape)
    return float(scores[row, column]), firsts[row], lasts[column]
