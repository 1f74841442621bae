"""All of one organization's data, in forms that need no Aradus to read."""

import json
from collections.abc import Iterator
from pathlib import Path

from django.apps import apps
from django.db import connection, transaction

from aradus.connectors.models import Connection
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from aradus.tenancy.models import Organization
from aradus.tenancy.tables import TenantModel
from intake import bundles, files

CREDENTIALS = {"sealed", "digest"}
MEMBER = ("user_id", "user__name", "user__email", "role")
ROWS_AT_ONCE = 500


def export(*, actor: Actor, organization: Organization, path: Path) -> bundles.Writer:
    actor.require(Right.ADMINISTER)
    with bundles.writing_to(path) as bundle, transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        bundle.add("tables/members.jsonl", _members(organization))
        for model in apps.get_models():
            if issubclass(model, TenantModel) and not model._meta.proxy:
                bundle.add(f"tables/{model._meta.db_table}.jsonl", _table(model))
        for rows in files.irreplaceable():
            for row in rows.iterator():
                bundle.add_stored(row.storage_key, getattr(row, "content_hash", None))
    audit.record(actor, "organization.exported", "exported all of the organization's data")
    return bundle


def _members(organization: Organization) -> Iterator[bytes]:
    for row in organization.memberships.values(*MEMBER):
        yield json.dumps(row, default=str, ensure_ascii=False).encode() + b"\n"


def _table(model: type[TenantModel]) -> Iterator[bytes]:
    """PostgreSQL writes the JSON, several times faster than Python. Amounts are strings, as in the API."""
    # A connector may note a session in its state.
    hidden = CREDENTIALS | ({"state"} if model is Connection else set())
    columns = ", ".join(
        f'"{each.column}"::text' if each.db_type(connection).startswith("numeric") else f'"{each.column}"'
        for each in model._meta.concrete_fields
        if each.name not in hidden
    )
    rows = f'SELECT {columns} FROM "{model._meta.db_table}" ORDER BY id'
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT row_to_json(r)::text FROM ({rows}) r")
        while some := cursor.fetchmany(ROWS_AT_ONCE):
            yield "".join(f"{row}\n" for (row,) in some).encode()
