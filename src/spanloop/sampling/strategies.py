"""Strategies by name: ours, or a user's own by import path."""

import difflib
from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

from numpy.typing import ArrayLike

from spanloop.core.errors import InputError
from spanloop.sampling import context, difficulty, entropy, learnable, margin, random
from spanloop.sampling.candidates import Candidates


@dataclass(frozen=True)
class Strategy:
    score: Callable[[Candidates], ArrayLike]  # One number a candidate. The highest are asked first.
    spread: bool = False  # Draw the candidates round-robin over contexts, the least asked first.


STRATEGIES = {
    "random": Strategy(random.score),
    "entropy": Strategy(entropy.score),
    "difficulty": Strategy(difficulty.score),
    "context": Strategy(context.score, spread=True),
    "margin": Strategy(margin.score),
    "learnable": Strategy(learnable.score),
}
DEFAULT = "random"  # No other is shown to need fewer labels: see docs/results.md.


def strategy_name(setting: str) -> str:
    return DEFAULT if setting == "default" else setting


def load_strategy(name: str) -> Strategy:
    if ":" in name:
        return _imported(name)
    known = [*STRATEGIES, "default"]
    if name not in known:
        hint = "".join(f" Did you mean {near!r}?" for near in difflib.get_close_matches(name, known, n=1))
        raise InputError(
            f"There is no strategy {name!r}.{hint} Choose from {', '.join(known)}, "
            "or name your own as package.module:function."
        )
    return STRATEGIES[strategy_name(name)]


def _imported(path: str) -> Strategy:
    try:
        found = resolve_name(path)
    except Exception as error:  # Importing runs the user's code, which may raise anything.
        raise InputError(f"Cannot import the strategy {path}: {error}") from error
    if isinstance(found, Strategy):
        return found
    if not callable(found):
        raise InputError(f"The strategy {path} must be a function that scores candidates.")
    return Strategy(found)
