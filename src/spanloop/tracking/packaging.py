"""A checkpoint as an MLflow model that runs where spanloop is not installed."""

import json
import tempfile
import warnings
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import mlflow.pyfunc
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, Schema

from spanloop.core.example import digest
from spanloop.core.review import THRESHOLDS_FILE, Thresholds

MARK = "MLmodel"  # Uploaded last: a folder that has it is whole.
PARTS = ("core", "reader")  # The packages that answering needs.
REQUIREMENTS = ("mlflow", "numpy", "pandas", "torch", "transformers")
SIGNATURE = ModelSignature(
    Schema([ColSpec("string", "question"), ColSpec("string", "context")]),
    Schema(
        [
            ColSpec("string", "answer"),
            ColSpec("long", "answer_start"),
            ColSpec("double", "confidence"),
            ColSpec("boolean", "needs_review"),
        ]
    ),
)


def upload(checkpoint: Path, thresholds: Thresholds, target: Any) -> None:
    """Write the model to `target`, which `client.files_at` gives."""
    # MLflow warns that there is no input example, which would have to be a passage.
    with tempfile.TemporaryDirectory() as name, warnings.catch_warnings(action="ignore"):
        scratch = Path(name)
        code, model, stand_in = _copy_code(scratch), scratch / "model", scratch / "checkpoint"
        stand_in.mkdir()  # The weights go straight to the store, and not through two more copies.
        (stand_in / THRESHOLDS_FILE).write_text(json.dumps(asdict(thresholds)))
        mlflow.pyfunc.save_model(
            str(model),
            loader_module=f"{code.name}.pyfunc",
            data_path=str(stand_in),
            code_paths=[str(code)],
            signature=SIGNATURE,
            # Without a local label such as +cpu, which PyPI does not have.
            pip_requirements=[f"{name}=={version(name).partition('+')[0]}" for name in REQUIREMENTS],
        )
        mark = (model / MARK).rename(scratch / MARK)
        target.log_artifacts(str(model))
        target.log_artifacts(str(checkpoint), "data/checkpoint")
        target.log_artifact(str(mark))


def _copy_code(folder: Path) -> Path:
    """Copy the reader under a name of its own, which neither hides an installed spanloop nor yields to it."""
    root = Path(__file__).parents[1]
    files = [file for part in PARTS for file in sorted((root / part).glob("*.py"))]
    sources = {str(file.relative_to(root)): file.read_text("utf-8") for file in files}
    sources |= {"__init__.py": "", "pyfunc.py": (root / "tracking" / "pyfunc.py").read_text("utf-8")}
    package = folder / f"spanloop_{digest(*sources.values())[:8]}"
    for part in PARTS:
        (package / part).mkdir(parents=True)
    for name, source in sources.items():
        (package / name).write_text(source.replace("from spanloop.", f"from {package.name}."), "utf-8")
    return package
