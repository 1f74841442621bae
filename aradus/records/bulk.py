"""Rows that travel as one JSON value, so that Django compiles no expression for each cell."""

import json
from collections.abc import Sequence
from typing import Any

from django.db import connection

from aradus.tenancy.tables import TenantModel

AT_ONCE = 5000
Values = dict[str, Any]
Model = type[TenantModel]


def insert_rows(rows: Sequence[TenantModel]) -> None:
    """A cheaper `bulk_create`. `created_at` gets its default, and is read when first asked for."""
    if not rows:
        return
    given = [field.attname for field in rows[0]._meta.concrete_fields if field.name != "created_at"]
    insert(type(rows[0]), [{name: getattr(row, name) for name in given} for row in rows])
    for row in rows:
        row._state.adding, row._state.db = False, connection.alias
        del row.created_at


def insert(model: Model, rows: list[Values]) -> None:
    """Every row has the same columns."""
    if rows:
        columns = ", ".join(f'"{name}"' for name in rows[0])
        _send(f"INSERT INTO {model._meta.db_table} ({columns}) SELECT {columns} FROM {_rows_of(model)}", rows)


def update(model: Model, column: str, by_id: dict[Any, Any]) -> None:
    statement = (
        f'UPDATE {model._meta.db_table} old SET "{column}" = new."{column}" '
        f"FROM {_rows_of(model)} new WHERE old.id = new.id"
    )
    _send(statement, [{"id": row_id, column: value} for row_id, value in by_id.items()])


def _rows_of(model: Model) -> str:
    return f"json_populate_recordset(NULL::{model._meta.db_table}, %s)"


def _send(statement: str, rows: list[Values]) -> None:
    with connection.cursor() as cursor:
        for start in range(0, len(rows), AT_ONCE):
            cursor.execute(statement, [json.dumps(rows[start : start + AT_ONCE], default=str)])
