"""The options that every task of a campaign has."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from prefect import Task, task
from prefect.cache_policies import NO_CACHE

P = ParamSpec("P")
R = TypeVar("R")


def step(function: Callable[P, R]) -> Task[P, R]:
    # The ledger says what is done already, so Prefect need neither cache nor store a result.
    return task(function, cache_policy=NO_CACHE, persist_result=False)
