"""Fills an organization quickly: the rows that real documents left behind are copied, with new ids.

Over a quarter are copies of the demo, each with its own parties, orders and shipments. The rest are unpaid
invoices of one supplier, half of them approved. The copies share their text and their files.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import UUID

import httpx
import psycopg
from psycopg import sql
from uuid_utils.compat import uuid7

from aradus.runtime.home import Home
from benchmarks.throughput import SUPPLIERS, client, introduce, invoice, send
from tests.support.server import Server, eventually

# Copies are ten minutes apart, going back in time, and so are their ids.
COPY_ID = """
CREATE OR REPLACE FUNCTION pg_temp.copy_id(id uuid, n int) RETURNS uuid IMMUTABLE LANGUAGE sql AS $$
    SELECT (lpad(to_hex(('x' || left(replace(id::text, '-', ''), 12))::bit(48)::bigint - n * 600000::bigint), 12, '0')
            || right(replace(id::text, '-', ''), 20))::uuid
$$
"""
COLUMNS = """
SELECT table_name, array_agg(ARRAY[column_name::text, udt_name::text]) FROM information_schema.columns
WHERE table_schema = 'public' AND is_generated = 'NEVER'
  AND table_name IN (SELECT relname FROM pg_class WHERE relrowsecurity) GROUP BY table_name
"""
OURS = """
WITH own AS (SELECT id FROM identity_party WHERE is_own)
SELECT id FROM own UNION SELECT id FROM identity_identifier WHERE party_id IN (TABLE own)
UNION SELECT id FROM identity_bankaccount WHERE party_id IN (TABLE own)
UNION SELECT id FROM identity_partyrole WHERE party_id IN (TABLE own)
"""
NOT_COPIED = {
    *("aradus_apitoken", "aradus_policy", "aradus_policysnapshot", "aradus_signinlink", "intake_rendition"),
    *("erp_exportbatch", "erp_legacyrow", "erp_migration", "pipeline_layout", "pipeline_tally"),
    *("settlement_budget", "settlement_budgetline", "settlement_code", "settlement_codingrule"),
    *("settlement_split", "logistics_exchangerate"),
}
MADE_UNIQUE = {
    *("number_key", "chain_key", "idempotency_key", "name_key", "settlement_bill.number"),
    *("identity_party.name", "identity_identifier.key", "intake_message.key", "settlement_payment.key"),
    *("logistics_compliancerecord.key", "logistics_number.key", "pipeline_citation.key"),
}


@contextmanager
def furnished(home: str) -> Iterator[tuple[Server, httpx.Client]]:
    """A server whose organization `default` is the demo, and knows the benchmarks' suppliers."""
    is_new = not Path(home, "postgres").exists()
    with Server("--demo=first-start", ARADUS_HOME=home) as server, as_superuser(home) as superuser:
        if is_new:
            superuser.execute("UPDATE aradus_organization SET slug = 'empty' WHERE slug = 'default'")
            superuser.execute("UPDATE aradus_organization SET slug = 'default' WHERE slug = 'demo'")
            _settle(superuser)
            Path(home, "demo-ends").write_text(str(uuid7()))
        api = client(server, home)
        if is_new:
            introduce(api, SUPPLIERS)
        yield server, api


def size(home: str) -> int:
    with as_superuser(home) as superuser:
        return superuser.execute("SELECT count(*) FROM pipeline_document").fetchone()[0]


def fill(api: httpx.Client, home: str, documents: int) -> None:
    with as_superuser(home) as superuser:
        _multiply(superuser, (UUID(int=0), UUID(Path(home, "demo-ends").read_text())), documents // 100)
        copies = (documents - size(home)) // 2
        for serial in (-1, -9):
            start = uuid7()
            send(api, invoice(0, serial))
            _settle(superuser)
            if serial == -1:
                bill = api.get("/v1/bills?limit=1").json()["results"][0]
                api.post(f"/v1/bills/{bill['id']}/approve", json={}).raise_for_status()
                _settle(superuser)
            _multiply(superuser, (start, uuid7()), copies)
        superuser.execute("VACUUM ANALYZE")
        superuser.execute("CHECKPOINT")


def as_superuser(home: str) -> psycopg.Connection:
    address = str(Home(Path(home).resolve()).socket_folder)
    return psycopg.connect(host=address, user="postgres", dbname="aradus", autocommit=True)


def _settle(superuser: psycopg.Connection) -> None:
    queued = (
        "SELECT FROM aradus_dispatch WHERE status = 'held' OR status = 'pending' AND next_attempt_at < %s"
    )
    soon = time.strftime("%FT%TZ", time.gmtime(time.time() + 600))
    eventually(lambda: superuser.execute(queued, [soon]).rowcount == 0, seconds=900)


def _multiply(superuser: psycopg.Connection, between: tuple[UUID, UUID], copies: int) -> None:
    """Copies the rows whose ids lie `between` two ids, which is to say those made between two moments."""
    superuser.execute("SET session_replication_role = replica")
    superuser.execute(COPY_ID)
    tables = dict(superuser.execute(COLUMNS).fetchall())
    made = sql.SQL("SELECT id FROM {} WHERE id BETWEEN %s AND %s")
    ids = {table: set(superuser.execute(made.format(sql.Identifier(table)), between)) for table in tables}
    kept = set(superuser.execute(OURS)).union(*(ids[table] for table in NOT_COPIED))
    copied = sql.Literal([each for (each,) in set().union(*ids.values()) - kept])
    for table, columns in tables.items():
        if ids[table] - kept:
            superuser.execute(
                sql.SQL(
                    "INSERT INTO {0} ({1}) SELECT {2} FROM generate_series({3}, 1, -1) n, {0} WHERE id = ANY({4})"
                ).format(
                    sql.Identifier(table),
                    sql.SQL(", ").join(sql.Identifier(name) for name, _ in columns),
                    sql.SQL(", ").join(_copied(table, name, kind, copied) for name, kind in columns),
                    copies,
                    copied,
                )
            )


def _copied(table: str, name: str, kind: str, copied: sql.Composable) -> sql.Composable:
    template = {
        "uuid": "CASE WHEN {0} = ANY({1}) THEN pg_temp.copy_id({0}, n) ELSE {0} END",
        "_uuid": "ARRAY(SELECT pg_temp.copy_id(one, n) FROM unnest({0}) one)",
        "timestamptz": "{0} - n * interval '10 minutes'",
        "date": "{0} - n % 365",
    }.get(kind, "{0}")
    if name == "content_hash":
        template = "md5({0} || n)"
    elif MADE_UNIQUE & {name, f"{table}.{name}"}:
        template = "CASE WHEN {0} <> '' THEN {0} || '-' || n ELSE {0} END"
    return sql.SQL(template).format(sql.Identifier(name), copied)
