"""Start quickly."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """Imports make a million objects that stay. The collector need not go through them again and again."""
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        gc.enable()
