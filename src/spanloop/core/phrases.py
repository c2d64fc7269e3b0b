"""Numbers in words that users read."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    """Such as "1 label" or "1,200 labels"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str]) -> str:
    """Such as "2, 3 and 4"."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def money(amount: float | None, currency: str) -> str:
    if amount is None:
        return "not priced"
    return f"{amount:,.2f}".removesuffix(".00") + f" {currency}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return counted(round(seconds), "second")
    if seconds < 90 * 60:
        return counted(round(seconds / 60), "minute")
    hours = seconds / 3600
    return f"{hours:.1f} hours" if hours < 10 else f"{hours:,.0f} hours"
