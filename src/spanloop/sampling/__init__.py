"""Which questions to label next. Needs only numpy. docs/methods.md describes the strategies."""

from spanloop.sampling.candidates import Candidates, Predict
from spanloop.sampling.pool import Pool
from spanloop.sampling.selection import Pick, select
from spanloop.sampling.strategies import DEFAULT, STRATEGIES, Strategy, load_strategy, strategy_name

__all__ = [
    "DEFAULT",
    "STRATEGIES",
    "Candidates",
    "Pick",
    "Pool",
    "Predict",
    "Strategy",
    "load_strategy",
    "select",
    "strategy_name",
]
