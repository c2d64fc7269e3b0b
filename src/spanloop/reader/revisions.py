"""Which version of a checkpoint a name stands for."""

import hashlib
from pathlib import Path

from transformers.utils import CONFIG_NAME, cached_file

from spanloop.core.errors import InputError
from spanloop.core.example import digest
from spanloop.reader.model import quiet_transformers

MODEL_FILES = (".json", ".safetensors", ".bin", ".txt", ".model")


@quiet_transformers()
def current_revision(checkpoint: str) -> str:
    """Find the commit of a model on the Hub, or digest the files of a model's folder."""
    if Path(checkpoint).is_dir():
        files = sorted(file for file in Path(checkpoint).iterdir() if file.suffix in MODEL_FILES)
        return digest(*((file.name, _sha256(file)) for file in files))
    try:
        config = cached_file(checkpoint, CONFIG_NAME)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot load the model {checkpoint}: {str(error).splitlines()[0]}") from error
    return Path(str(config)).parent.name  # The Hub's cache keeps each commit's files in a folder of its name.


def _sha256(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
