"""Fills a database quickly: every row that one real document left behind is copied, with new ids."""

import psycopg
from psycopg import sql

# Copies are a minute apart, going back in time, and so are their ids.
COPY_ID = """
CREATE OR REPLACE FUNCTION pg_temp.copy_id(id uuid, n int) RETURNS uuid IMMUTABLE LANGUAGE sql AS $$
    SELECT (lpad(to_hex(('x' || left(replace(id::text, '-', ''), 12))::bit(48)::bigint - n * 60000::bigint), 12, '0')
            || right(replace(id::text, '-', ''), 20))::uuid
$$
"""
COLUMNS = """
SELECT table_name, array_agg(ARRAY[column_name::text, udt_name::text]) FROM information_schema.columns
WHERE table_schema = 'public' AND is_generated = 'NEVER'
  AND table_name IN (SELECT relname FROM pg_class WHERE relrowsecurity) GROUP BY table_name
"""
MADE_UNIQUE = {"number", "number_key", "chain_key"}


def multiply(superuser: psycopg.Connection, *, between: tuple[str, str], copies: int) -> None:
    """Copies the rows whose ids lie `between` two ids, which is to say those made between two moments."""
    superuser.execute("SET session_replication_role = replica")
    superuser.execute(COPY_ID)
    made = sql.SQL("BETWEEN {} AND {}").format(*between)
    for table, columns in superuser.execute(COLUMNS).fetchall():
        superuser.execute(
            sql.SQL(
                "INSERT INTO {0} ({1}) SELECT {2} FROM generate_series({3}, 1, -1) n, {0} WHERE id {4}"
            ).format(
                sql.Identifier(table),
                sql.SQL(", ").join(sql.Identifier(name) for name, _ in columns),
                sql.SQL(", ").join(_copied(name, kind, made) for name, kind in columns),
                copies,
                made,
            )
        )


def _copied(name: str, kind: str, made: sql.Composable) -> sql.Composable:
    template = {
        "uuid": "CASE WHEN {0} {1} THEN pg_temp.copy_id({0}, n) ELSE {0} END",
        "_uuid": "ARRAY(SELECT pg_temp.copy_id(one, n) FROM unnest({0}) one)",
        "timestamptz": "{0} - n * interval '1 minute'",
        "date": "{0} + n % 365" if name in ("due_on", "issued_on") else "{0}",
        "varchar": "{0} || '-' || n" if name in MADE_UNIQUE else "{0}",
    }.get(kind, "{0}")
    if name == "content_hash":
        template = "md5({0} || n)"
    return sql.SQL(template).format(sql.Identifier(name), made)
