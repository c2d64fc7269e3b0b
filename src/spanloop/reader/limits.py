"""How a model reads and answers. Training sets this from the labels, and it is saved with the model."""

from dataclasses import dataclass, field

from spanloop.core.recipe import Recipe
from spanloop.reader.sieve import Sieve


@dataclass(frozen=True)
class Limits:
    max_answer: int = Recipe.answer_tokens  # Tokens.
    overlap: int = Recipe.overlap_tokens  # Tokens that neighbouring windows share.
    abstains: bool = False  # May it say that the context has no answer?
    no_answer_odds: float = 1  # It does where that is so many times as likely as its best span.
    sieves: dict[str, Sieve] = field(default_factory=dict)  # By question. See `sieve_key`.

    def widened_by(self, other: "Limits") -> "Limits":
        """The limits that allow all that either of the two allows."""
        return Limits(
            max(self.max_answer, other.max_answer),
            max(self.overlap, other.overlap),
            self.abstains or other.abstains,
            min((one.no_answer_odds for one in (self, other) if one.abstains), default=1),
            other.sieves | self.sieves,
        )
