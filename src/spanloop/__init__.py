"""Active learning for extractive question answering."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spanloop.augment import eda
    from spanloop.data import read_examples
    from spanloop.errors import InputError
    from spanloop.example import Answer, Example, Question
    from spanloop.roi.curve import LearningCurve

__all__ = ["Answer", "Example", "InputError", "LearningCurve", "Question", "eda", "read_examples"]

# Imported on first use, so that `import spanloop` stays quick and works on a bare GPU host.
_MODULES = {
    "Answer": "example",
    "Example": "example",
    "InputError": "errors",
    "LearningCurve": "roi.curve",
    "Question": "example",
    "eda": "augment",
    "read_examples": "data",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'spanloop' has no attribute {name!r}")
    return getattr(import_module(f"spanloop.{_MODULES[name]}"), name)
