"""What all sections of the campaign file share: their base class, and the types of their values."""

from types import MappingProxyType
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator


def not_a_switch(value: Any) -> Any:
    if isinstance(value, bool):  # YAML reads `no` and `off` so, and Python would count them as 0.
        raise ValueError("must be a number")
    return value


def _keyword(value: Any) -> Any:
    """Letter case matters only in an import path."""
    return value.lower() if isinstance(value, str) and ":" not in value else value


def listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def section_or_switch(value: Any, when_on: Any = MappingProxyType({})) -> Any:
    """Read `on` as a section with its defaults, and `off` as none. YAML gives them as true and false."""
    return when_on if value is True or value == "on" else None if value is False or value == "off" else value


def fraction(value: Any) -> Any:
    return (
        float(value.strip()[:-1]) / 100 if isinstance(value, str) and value.strip().endswith("%") else value
    )


AnyCase = BeforeValidator(_keyword)
Count = Annotated[int, Field(ge=1), BeforeValidator(not_a_switch)]
Amount = Annotated[float, Field(ge=0), BeforeValidator(not_a_switch)]
Positive = Annotated[Amount, Field(gt=0)]
Share = Annotated[Amount, Field(le=1), BeforeValidator(fraction)]
Names = Annotated[tuple[str, ...], Field(min_length=1), BeforeValidator(listed)]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {key: item for key, item in value.items() if item is not None or key not in cls.model_fields}
