"""The section of the campaign file that names a data set."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from spanloop.config.section import AnyCase, Count, Names, Section, listed
from spanloop.core.addresses import relocated
from spanloop.core.source import Source


class Data(Section):
    # An address may hold a secret, so none is shown by `repr`.
    path: Names | None = Field(None, repr=False)
    documents: Names | None = Field(None, repr=False)
    questions: Any = Field(None, repr=False)  # A file, a list, or texts by name.
    answers: str | None = Field(None, repr=False)
    query: str | None = None
    columns: dict[str, str] = Field(default_factory=dict)
    contexts: str | None = Field(None, repr=False)
    no_answer: Annotated[tuple[str, ...], BeforeValidator(listed)] = ()
    on_invalid: Annotated[Literal["refuse", "skip"], AnyCase] = "refuse"
    limit: Count | None = None

    @model_validator(mode="before")
    @classmethod
    def _short_form(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str | list) else value

    @field_validator("questions")
    @classmethod
    def _file_list_or_names(cls, value: Any) -> Any:
        if not isinstance(value, str | list | dict):
            raise ValueError("must be a file, a list of questions, or lines of `name: question`")
        return value

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.documents is None:
            if self.questions is not None or self.answers:
                raise ValueError("`questions` and `answers` go with `documents`, in place of `path`")
            if self.path is None:
                raise ValueError("`path` is required, or else `documents` and `questions`")
        elif self.path or self.contexts:
            raise ValueError("`documents` takes the place of `path` and `contexts`")
        elif self.questions is None:
            raise ValueError("`documents` needs `questions`")
        return self

    def source(self, folder: Path) -> Source:
        """Say where the data is and how to read it, for a campaign file in this folder."""

        def located(name: str) -> str:
            return relocated(name, lambda path: str(folder / os.path.expanduser(path)))

        return Source(
            paths=tuple(map(located, self.documents or self.path or ())),
            columns=self.columns,
            contexts=None if self.contexts is None else located(self.contexts),
            on_invalid=self.on_invalid,
            no_answer=self.no_answer,
            query=self.query,
            questions=located(self.questions) if isinstance(self.questions, str) else self.questions,
            answers=None if self.answers is None else located(self.answers),
        )

    def __str__(self) -> str:
        """Name the data in a message as the campaign file does, but without any secret."""
        return str(Source(self.documents or self.path or ()))
