"""Keep errors' texts out of Prefect, which stores and logs them. They may quote a passage."""

from collections.abc import Iterator
from contextlib import contextmanager

from spanloop.core.errors import InputError, SpanloopError


class Withheld(SpanloopError):
    """Stands in for an error while it passes through Prefect."""

    def __init__(self, message: str, original: Exception | None = None) -> None:
        super().__init__(message)
        self.original = original

    def __reduce__(self) -> tuple[type["Withheld"], tuple[str]]:
        return Withheld, (str(self),)  # Prefect also pickles errors.


@contextmanager
def withheld() -> Iterator[None]:
    """Let through an error's type and traceback, but its text only if that cannot come from the data."""
    try:
        yield
    except Exception as error:
        if isinstance(error, SpanloopError) and not isinstance(error, InputError):
            raise error from None
        message = (
            f"{type(error).__name__}. Its text may quote your data, and is kept out of Prefect. "
            "`spanloop status` shows it, or the same command when started by hand."
        )
        raise Withheld(message, error).with_traceback(error.__traceback__) from None
