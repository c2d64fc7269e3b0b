"""Which version of a checkpoint a name stands for."""

import hashlib
import re
from pathlib import Path

from transformers.utils import CONFIG_NAME, cached_file

from spanloop.core.errors import InputError
from spanloop.core.example import digest
from spanloop.reader.model import quiet_transformers

# The files that transformers loads. A note beside them changes no model.
MODEL_FILES = re.compile(
    r"(config|added_tokens|special_tokens_map|tokenizer.*)\.json|vocab\.\w+|merges\.txt|pytorch_model.*\.bin"
    r"|.*\.(safetensors|model)"
)


@quiet_transformers()
def current_revision(checkpoint: str) -> str:
    """Find the commit of a model on the Hub, or digest the files of a model's folder."""
    if Path(checkpoint).is_dir():
        files = sorted(file for file in Path(checkpoint).iterdir() if MODEL_FILES.fullmatch(file.name))
        return digest(*((file.name, _sha256(file)) for file in files))
    if Path(checkpoint).is_absolute() or checkpoint.startswith((".", "~")) or checkpoint.count("/") > 1:
        raise InputError(f"Cannot load the model {checkpoint}: there is no such folder.")
    try:
        config = cached_file(checkpoint, CONFIG_NAME)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot load the model {checkpoint}: {str(error).splitlines()[0]}") from error
    return Path(str(config)).parent.name  # The Hub's cache keeps each commit's files in a folder of its name.


def _sha256(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
