"""The options that every task has."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from prefect import Task, task
from prefect.cache_policies import NO_CACHE

from spanloop.tasks.withholding import withheld

P = ParamSpec("P")
R = TypeVar("R")


def step(function: Callable[P, R]) -> Task[P, R]:
    """Make a task of a function. The text of its errors is kept out of Prefect."""

    @wraps(function)
    def discreet(*args: P.args, **kwargs: P.kwargs) -> R:
        with withheld():
            return function(*args, **kwargs)

    # The ledger says what is done already, so Prefect need neither cache nor store a result, and the next
    # run is the retry. These options override a team's defaults.
    return task(cache_policy=NO_CACHE, persist_result=False, retries=0, log_prints=False)(discreet)
