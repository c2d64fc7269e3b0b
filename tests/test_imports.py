"""Imports run one way: cli -> flows -> tasks -> library."""

import ast
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "src" / "spanloop"


def imports(*folders):
    files = [
        file for folder in folders for file in ([folder] if folder.is_file() else folder.glob("**/*.py"))
    ]
    assert files
    for file in files:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((file.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((file.name, f"{node.module}.{alias.name}") for alias in node.names)


LAYERS = ("cli", "flows", "tasks", "__main__.py", "__pycache__", "py.typed")
LIBRARY = [path for path in PACKAGE.iterdir() if path.name not in LAYERS]


@pytest.mark.parametrize(
    ("folders", "banned"),
    [
        (LIBRARY, ("prefect", "spanloop.cli", "spanloop.flows", "spanloop.tasks")),
        ([PACKAGE / "tasks"], ("spanloop.cli", "spanloop.flows")),
        ([PACKAGE / "flows"], ("spanloop.cli",)),
    ],
)
def test_no_layer_imports_one_above_it(folders, banned):
    assert not [(file, name) for file, name in imports(*folders) if name.startswith(banned)]


def test_the_reader_needs_only_torch_transformers_and_numpy():
    allowed = (
        "torch",
        "transformers",
        "safetensors",
        "numpy",
        "spanloop.reader",
        "spanloop.errors",
        "spanloop.example",
    )
    found = {name for _, name in imports(PACKAGE / "reader") if not name.startswith(allowed)}
    assert {name.split(".")[0] for name in found} <= sys.stdlib_module_names
