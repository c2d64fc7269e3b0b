"""The campaign file. docs/configuration.md describes every key."""

from spanloop.config.data import Data
from spanloop.config.file import FILE_NAME, checked_config, load_config, merged
from spanloop.config.settings import (
    DEFAULT_MODEL,
    Config,
    Holdout,
    Labels,
    Ray,
    Sampling,
    Stop,
    Tracking,
    current_defaults,
)
from spanloop.config.teachers import AssistantSection, Distil

__all__ = [
    "DEFAULT_MODEL",
    "FILE_NAME",
    "AssistantSection",
    "Config",
    "Data",
    "Distil",
    "Holdout",
    "Labels",
    "Ray",
    "Sampling",
    "Stop",
    "Tracking",
    "checked_config",
    "current_defaults",
    "load_config",
    "merged",
]
