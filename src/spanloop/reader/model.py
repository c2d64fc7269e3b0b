"""A checkpoint with its tokenizer, on a device."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModelForQuestionAnswering, AutoTokenizer
from transformers.utils import logging as transformers_logging

from spanloop.core.errors import InputError
from spanloop.core.recipe import SURE_ODDS
from spanloop.core.reporting import muted_logs
from spanloop.reader import kernels, layouts
from spanloop.reader.device import choose_device, half_precision, release_memory
from spanloop.reader.limits import Limits
from spanloop.reader.windows import Window, Windower

DEFAULT_MAX_LENGTH = 384
# Packed batches are filled up to a multiple of this, so that a few CPU kernels or CUDA graphs serve them all.
TOKEN_MULTIPLE = {"cpu": 64, "cuda": 256}


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Keep transformers from printing, and leave it as the user had set it."""
    had_bars = transformers_logging.is_progress_bar_enabled()
    transformers_logging.disable_progress_bar()
    try:
        with muted_logs("transformers", "huggingface_hub"):
            yield
    finally:
        if had_bars:
            transformers_logging.enable_progress_bar()


def answers_questions(config: Any) -> bool:
    return any(name.endswith("ForQuestionAnswering") for name in config.architectures or ())


class Reader:
    def __init__(self, model: Any, tokenizer: Any, device: torch.device, max_length: int | None = None):
        config = model.config
        saved = dict(getattr(config, "spanloop", {}))
        saved_length = saved.pop("max_length", DEFAULT_MAX_LENGTH)
        # RoBERTa and its kin count positions from just after the padding id.
        padding_position = getattr(getattr(model.base_model, "embeddings", None), "padding_idx", None)
        self._first_position = 0 if padding_position is None else padding_position + 1
        self._longest = getattr(config, "max_position_embeddings", 512) - self._first_position
        self.check_max_length(max_length)

        self.model = model.to(device).eval()
        self.device = device
        self.answers_questions = answers_questions(config)
        self.has_saved_limits = bool(saved)
        if self.answers_questions and not saved:
            self.limits = Limits(abstains=True, no_answer_odds=SURE_ODDS)
        else:
            self.limits = Limits(**saved)
        self.tokenizer = tokenizer
        self.windower = Windower(tokenizer.backend_tokenizer, max_length or min(saved_length, self._longest))
        self._padded_attention = config._attn_implementation

    @classmethod
    @quiet_transformers()
    def load(
        cls,
        name: str | Path,
        device: str = "auto",
        max_length: int | None = None,
        seed: int = 0,
        revision: str | None = None,
    ) -> "Reader":
        """Load a folder, or a `revision` of a model on the Hub. `seed` draws the span head if it has none."""
        chosen = choose_device(device)
        try:
            config = AutoConfig.from_pretrained(name, revision=revision, num_labels=2)
            tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
            with torch.random.fork_rng(devices=[]):
                torch.default_generator.manual_seed(seed)
                model = AutoModelForQuestionAnswering.from_pretrained(
                    name, revision=revision, config=config, dtype=torch.float32
                )
        except (OSError, ValueError, SafetensorError) as error:
            raise InputError(f"Cannot load the model {name}: {str(error).splitlines()[0]}") from error
        if not tokenizer.is_fast:
            raise InputError(f"The model {name} has no fast tokenizer, which answer offsets need.")
        if len(tokenizer) <= len(tokenizer.all_special_ids):  # transformers makes up an empty one.
            raise InputError(f"The model {name} has no tokenizer files.")
        return cls(model, tokenizer, chosen, max_length)

    def check_max_length(self, max_length: int | None) -> None:
        if max_length is not None and max_length > self._longest:
            raise InputError(
                f"model.max_length is {max_length}, but this model reads at most {self._longest} tokens."
            )

    def copy(self, device: str, max_length: int | None) -> "Reader":
        """Copy a reader that is as it was loaded, so that training can change the copy's weights."""
        return Reader(deepcopy(self.model), self.tokenizer, choose_device(device), max_length)

    @quiet_transformers()
    def save(self, folder: Path) -> None:
        self.model.config.spanloop = {**asdict(self.limits), "max_length": self.windower.max_length}
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def __enter__(self) -> "Reader":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Give the model's memory back."""
        del self.model
        release_memory(self.device)

    @contextmanager
    def computing(self, exact: bool) -> Iterator["Forward"]:
        """Set the model up for fp32, or for the fastest precision that the device has."""
        half = None if exact else half_precision(self.device)
        packs = self.model.config.model_type in layouts.PACKABLE and (
            self.device.type == "cpu" or half == torch.bfloat16  # Flash attention has no fp32.
        )
        self.model.set_attn_implementation(kernels.PACKED_ATTENTION if packs else self._padded_attention)
        if self.device.type == "cuda":  # TF32 is 16-bit arithmetic in all but range.
            torch.backends.cuda.matmul.allow_tf32 = not exact
        with torch.cuda.device(self.device if self.device.type == "cuda" else -1), muted_logs("transformers"):
            yield Forward(self, half, packs, self._first_position)


@dataclass(frozen=True)
class Forward:
    """A forward pass in one precision and layout."""

    reader: Reader
    half: torch.dtype | None
    packs: bool
    first_position: int

    def batch(self, windows: Sequence[Window]) -> layouts.ModelInput:
        windower = self.reader.windower
        if self.packs:
            multiple = min(TOKEN_MULTIPLE[self.reader.device.type], windower.max_length)
            batch = layouts.packed(windows, windower.context_type, self.first_position, multiple)
        else:
            batch = layouts.padded(windows, windower.context_type, self.reader.tokenizer.pad_token_id or 0)
        if getattr(self.reader.model.config, "type_vocab_size", 0) < 2:  # DistilBERT takes none.
            del batch.inputs["token_type_ids"]
        return batch

    def __call__(self, inputs: Mapping[str, torch.Tensor]) -> torch.Tensor:
        """Start and end logits, [tokens, 2]."""
        longest = {"longest": self.reader.windower.max_length} if self.packs else {}
        # Cached casts of the weights would go stale inside a CUDA graph.
        with torch.autocast(self.reader.device.type, self.half, self.half is not None, cache_enabled=False):
            output = self.reader.model(**inputs, **longest)
        return torch.stack([output.start_logits, output.end_logits], dim=-1).flatten(0, 1).float()
