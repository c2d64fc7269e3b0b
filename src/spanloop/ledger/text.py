"""A text column that holds any character, on PostgreSQL too, which has no NUL."""

import sqlalchemy
from sqlalchemy import Dialect

ESCAPE = "\uffff"  # Unicode keeps it for such uses.


class Text(sqlalchemy.TypeDecorator[str]):
    impl = sqlalchemy.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace(ESCAPE, f"{ESCAPE}1").replace("\0", f"{ESCAPE}0")

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace(f"{ESCAPE}0", "\0").replace(f"{ESCAPE}1", ESCAPE)
