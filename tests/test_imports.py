"""The floors of docs/development.md: imports go only downwards, and each library stays where it belongs."""

import ast
import os
import sys
from collections import Counter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "src" / "spanloop"
FLOORS = [
    {"core"},
    {"reader", "sampling", "augment", "forecast", "data", "ledger", "config", "demo"},
    {"campaign", "learner", "serving", "assistants"},
    {"steps", "labels", "tracking", "study"},
    {"tasks"},
    {"flows"},
    {"api"},
    {"cli"},
    {"__init__", "__main__"},
]
FLOOR_OF = {part: floor for floor, parts in enumerate(FLOORS) for part in parts}
MODULES = {
    Path(folder, name).relative_to(PACKAGE).with_suffix("").as_posix(): ast.parse(
        Path(folder, name).read_bytes()
    )
    for folder, _, names in os.walk(PACKAGE, followlinks=True)
    for name in names
    if name.endswith(".py")
}


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "Imports are absolute."
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def importers(*prefixes):
    """The modules that import any of these."""
    dotted = tuple(f"{prefix}." for prefix in prefixes)
    return {
        module for module, tree in MODULES.items() for name in imports(tree) if f"{name}.".startswith(dotted)
    }


def part_of(module):
    return module.split("/")[0]


def test_every_part_has_a_floor():
    assert {part_of(module) for module in MODULES} == FLOOR_OF.keys()


def test_imports_go_only_downwards():
    wrong = [
        (module, name)
        for module, tree in MODULES.items()
        for name in imports(tree)
        if name.split(".")[0] == "spanloop"
        and (target := name.split(".")[1]) != part_of(module)
        and FLOOR_OF[target] >= FLOOR_OF[part_of(module)]
    ]
    assert not wrong


def test_the_reader_and_the_core_need_only_torch_transformers_and_numpy():
    libraries = {
        (module, name.split(".")[0])
        for module, tree in MODULES.items()
        if part_of(module) in ("reader", "core")
        for name in imports(tree)
    }
    allowed = {"spanloop", "torch", "transformers", "safetensors", "numpy", *sys.stdlib_module_names}
    # Only a progress bar on a console imports it.
    assert {pair for pair in libraries if pair[1] not in allowed} == {("core/reporting", "rich")}


@pytest.mark.parametrize(
    ("library", "parts"),
    [
        ("prefect", {"flows", "tasks"}),
        ("ray", {"tasks"}),
        ("mlflow", {"tracking"}),
        ("torch", {"reader"}),
        ("spanloop.ledger.schema", {"ledger"}),
        ("sqlalchemy", {"ledger", "tracking", "data"}),  # Also MLflow's store, and users' own queries.
    ],
)
def test_a_library_is_used_in_its_own_parts(library, parts):
    assert {part_of(module) for module in importers(library)} == parts


def test_private_modules_of_prefect_and_mlflow_are_imported_in_one_place_each():
    prefect = ("prefect.server", "prefect._internal", "prefect.events.worker", "prefect.logging")
    assert importers(*prefect) == {"flows/prefect_private"}
    assert importers("mlflow.server", "mlflow.store", "mlflow.utils") == {"tracking/mlflow_private"}


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name
        for tree in MODULES.values()
        for node in tree.body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert [name for name, count in names.items() if count > 1] == []
