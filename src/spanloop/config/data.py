"""The section of the campaign file that names a data set."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from spanloop.config.section import AnyCase, Count, Names, Section
from spanloop.core.source import Source


class Data(Section):
    path: Names
    columns: dict[str, str] = Field(default_factory=dict)
    contexts: str | None = None
    on_invalid: Annotated[Literal["refuse", "skip"], AnyCase] = "refuse"
    limit: Count | None = None

    @model_validator(mode="before")
    @classmethod
    def _short_form(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str | list) else value

    def source(self, folder: Path) -> Source:
        """Say where the data is and how to read it, for a campaign file in this folder."""

        def located(name: str) -> str:
            return name if name.startswith("hf://") else str(folder / os.path.expanduser(name))

        contexts = None if self.contexts is None else located(self.contexts)
        return Source(tuple(map(located, self.path)), self.columns, contexts, self.on_invalid)
