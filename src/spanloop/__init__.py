"""Active learning for extractive question answering."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from spanloop.core.environment import NO_TELEMETRY, set_defaults

if TYPE_CHECKING:
    from spanloop.api import Campaign
    from spanloop.augment import eda
    from spanloop.campaign.status import Status
    from spanloop.core.errors import Busy, InputError, SpanloopError
    from spanloop.core.example import Answer, Example, Question
    from spanloop.core.reporting import ConsoleReporter, Reporter
    from spanloop.core.review import ModelAnswer
    from spanloop.data import read_examples
    from spanloop.forecast.curve import LearningCurve
    from spanloop.serving.model import Model
    from spanloop.serving.packaged import load_model

__all__ = [
    "Answer",
    "Busy",
    "Campaign",
    "ConsoleReporter",
    "Example",
    "InputError",
    "LearningCurve",
    "Model",
    "ModelAnswer",
    "Question",
    "Reporter",
    "SpanloopError",
    "Status",
    "eda",
    "load_model",
    "read_examples",
]

set_defaults(NO_TELEMETRY)  # Before any library is imported that reads them.

# Imported on first use, so that `import spanloop` stays quick and works on a bare GPU host.
_MODULES = {
    "Answer": "core.example",
    "Busy": "core.errors",
    "Campaign": "api",
    "ConsoleReporter": "core.reporting",
    "Example": "core.example",
    "InputError": "core.errors",
    "LearningCurve": "forecast.curve",
    "Model": "serving.model",
    "ModelAnswer": "core.review",
    "Question": "core.example",
    "Reporter": "core.reporting",
    "SpanloopError": "core.errors",
    "Status": "campaign.status",
    "eda": "augment",
    "load_model": "serving.packaged",
    "read_examples": "data",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'spanloop' has no attribute {name!r}")
    return getattr(import_module(f"spanloop.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
