"""The sections of the campaign file in which one model teaches another: `distil` and `assistant`."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from spanloop.config.section import Amount, Count, Positive, Section, not_a_switch
from spanloop.core.servers import plain_address

STUDENT = "cross-encoder/ms-marco-MiniLM-L6-v2"
MULTILINGUAL_STUDENT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ASSUMED_CALL_COST = 0.01  # Where `max_cost` is set without a price. Most servers charge less.


class Distil(Section):
    model: str | None = None  # None: a MiniLM that suits the teacher's languages.
    questions: Count = 5000  # Of the pool, which the teacher answers.


class AssistantSection(Section):
    model: str
    name: str | None = None  # Its answers are kept under this, or else under `model`.
    url: str | None = None  # Of a chat server. None: `model` is a reader, which runs here.
    questions: Annotated[int, Field(ge=0), BeforeValidator(not_a_switch)] = 1000  # Of the pool, for training.
    max_cost: Amount | None = None
    cost_per_question: Amount | None = None
    cost_per_million_input_tokens: Amount | None = None
    cost_per_million_output_tokens: Amount | None = None
    concurrency: Annotated[Count, Field(le=64)] = 4
    timeout: Positive = 120  # Seconds for one call.
    max_tokens: Count = 400  # Of a reply.
    passage_bytes: Annotated[int, Field(ge=500)] = 6000  # A longer passage is sent in parts.

    @model_validator(mode="before")
    @classmethod
    def _short_form(cls, value: Any) -> Any:
        if isinstance(value, dict) and (keys := {"key", "api_key", "token"} & value.keys()):
            raise ValueError(f"takes no `{min(keys)}`; set SPANLOOP_ASSISTANT_KEY in the environment")
        return {"model": value} if isinstance(value, str) else value

    @field_validator("url")
    @classmethod
    def _plain_url(cls, url: str) -> str:
        if (address := plain_address(url)) is None:
            raise ValueError("must look like http://127.0.0.1:8000/v1, with no user or query in it")
        return address.removesuffix("/chat/completions")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.url is None and self.prices_tokens:
            raise ValueError("only a chat server counts tokens; give a `url`, or use `cost_per_question`")
        return self

    @property
    def identity(self) -> str:
        return self.name or self.model

    @property
    def prices_tokens(self) -> bool:
        return (self.cost_per_million_input_tokens, self.cost_per_million_output_tokens) != (None, None)

    @property
    def assumes_price(self) -> bool:
        """Is there a limit on a server's cost, but no price to keep it by?"""
        is_priced = self.prices_tokens or self.cost_per_question is not None
        return self.url is not None and self.max_cost is not None and not is_priced

    @property
    def is_free(self) -> bool:
        return not (self.cost_per_question or self.call_cost(1, 1))

    def call_cost(self, input_tokens: int, output_tokens: int) -> float:
        """Price one call of a chat server, without `cost_per_question`."""
        if self.assumes_price:
            return ASSUMED_CALL_COST
        sent = input_tokens * (self.cost_per_million_input_tokens or 0)
        return (sent + output_tokens * (self.cost_per_million_output_tokens or 0)) / 1e6
