"""The user's own columns."""

from collections.abc import Mapping


def cell_named(columns: Mapping[str, object] | None, name: str) -> str | None:
    """Give a column's value as text. Neither the name's letter case nor the value's matters."""
    wanted = name.strip().casefold()
    value = next((value for key, value in (columns or {}).items() if key.strip().casefold() == wanted), None)
    if isinstance(value, float) and value.is_integer():  # As a spreadsheet stores 7.
        value = int(value)
    return None if value is None else str(value).strip().casefold() or None
