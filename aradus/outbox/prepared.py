"""Lets PostgreSQL keep its plans for the statements that every document repeats, which halves its work.

Only quick jobs use it. No one plan suits every filter of a page, nor a table that a long import is filling.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import psycopg
from django.db import connection

KEPT_PLANS, AFTER_USES = 400, 3
MOST_VALUES = 200
"""A statement with more is seldom repeated, and PostgreSQL binds no more than 65,535."""


class _Cursor(psycopg.Cursor[Any]):
    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        if params and len(params) > MOST_VALUES:
            return super().execute(
                psycopg.ClientCursor(self.connection).mogrify(query, params), prepare=False
            )
        return super().execute(query, params, **options)


@contextmanager
def statements() -> Iterator[None]:
    driver = connection.connection
    driver.prepared_max, driver.prepare_threshold = KEPT_PLANS, AFTER_USES
    usual, driver.cursor_factory = driver.cursor_factory, _Cursor
    try:
        yield
    finally:
        driver.cursor_factory = usual
