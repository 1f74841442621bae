"""Writes every organization's rows and files as they stood at one moment. It runs as the owner role."""

import json
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from psycopg.sql import SQL, Composed, Identifier

from aradus import __version__, locks
from intake import bundles, files
from intake.models import Rendition

FORMAT = 1
MANIFEST, KEY, TABLES = "backup.json", "secret_key", "database/"
# The sweep queues again whatever was waiting, and people sign in again.
LEFT_OUT = {"django_q_ormq", "django_session", "aradus_heartbeat", "aradus_throttle"}
COLUMNS = """
SELECT table_name::text, array_agg(column_name::text ORDER BY ordinal_position) FROM information_schema.columns
WHERE table_schema = 'public' AND is_generated = 'NEVER' AND table_name = ANY(%s) GROUP BY 1
"""


def save(path: Path) -> bundles.Writer:
    # A file is stored before its row commits, and none is erased while this lock is held.
    with locks.waiting(files.BACKING_UP), bundles.writing_to(path) as bundle, transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            # Makes a query fail, where a role without BYPASSRLS would silently save no rows.
            cursor.execute("SET LOCAL row_security = off")
            cursor.execute(COLUMNS, [list({*connection.introspection.django_table_names()} - LEFT_OUT)])
            tables = dict(cursor.fetchall())
        manifest = {
            "format": FORMAT,
            "version": __version__,
            "made_at": timezone.now().isoformat(timespec="seconds"),
            "migrations": sorted(MigrationRecorder(connection).applied_migrations()),
            "tables": tables,
        }
        bundle.add(MANIFEST, [json.dumps(manifest, indent=1).encode()])
        bundle.add(KEY, [settings.SECRET_KEY.encode()])
        for table, columns in tables.items():
            bundle.add(TABLES + table, _rows(table, columns))
        for key, content_hash in _files(tables):
            bundle.add_stored(key, content_hash)
    return bundle


def copying(table: str, columns: list[str], direction: str) -> Composed:
    named = SQL(", ").join(map(Identifier, columns))
    return SQL("COPY {} ({}) {}").format(Identifier(table), named, SQL(direction))


def _rows(table: str, columns: list[str]) -> Iterator[bytes]:
    with connection.cursor() as cursor, cursor.copy(copying(table, columns, "TO STDOUT")) as copy:
        chunk = bytearray()
        for row in copy:
            chunk += row
            if len(chunk) > bundles.CHUNK:
                yield bytes(chunk)
                chunk.clear()
        yield bytes(chunk)


def _files(tables: dict[str, list[str]]) -> Iterator[tuple[str, str | None]]:
    for table, columns in tables.items():
        if "storage_key" in columns:
            hashed = "content_hash" if "content_hash" in columns else "NULL"
            only = f"kind = '{Rendition.Kind.READING_COPY}'" if table == Rendition._meta.db_table else "true"
            with connection.cursor() as cursor:
                cursor.execute(f"SELECT storage_key, {hashed} FROM {table} WHERE {only}")
                yield from cursor
