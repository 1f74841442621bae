import json
from collections.abc import Sequence

from django.db import connection

from aradus.tenancy.tables import TenantModel


def insert_rows(rows: Sequence[TenantModel]) -> None:
    """`bulk_create` for the dozens of rows that every document leaves, only cheaper.

    The rows travel as one JSON value, so Django compiles no expression for each cell. `created_at` gets its
    default, and is read when first asked for.
    """
    if not rows:
        return
    options = rows[0]._meta
    given = [field for field in options.concrete_fields if field.name != "created_at"]
    columns = ", ".join(f'"{field.column}"' for field in given)
    values = [{field.column: getattr(row, field.attname) for field in given} for row in rows]
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {options.db_table} ({columns}) "
            f"SELECT {columns} FROM jsonb_populate_recordset(NULL::{options.db_table}, %s)",
            [json.dumps(values, default=str)],
        )
    for row in rows:
        row._state.adding, row._state.db = False, connection.alias
        del row.created_at
