"""The database and its two roles: an owner that migrates, and a runtime role that every policy binds."""

from typing import Any

import psycopg
from psycopg.sql import SQL, Identifier, Literal

# A machine that loses power keeps its locks until the server notices: in a minute, and not in two hours.
KEEP_ALIVE = ("tcp_keepalives_idle = 30", "tcp_keepalives_interval = 10", "tcp_keepalives_count = 3")


def prepare(connection: psycopg.Connection[Any], name: str, passwords: dict[str, str] | None = None) -> bool:
    """Creates NAME, NAME_owner and NAME_runtime. False if the database was already there."""
    if connection.execute("SELECT FROM pg_database WHERE datname = %s", [name]).fetchone() is not None:
        return False
    # Forced row-level security binds a table's owner too, so without BYPASSRLS a migration would see no rows.
    for kind, attribute in (("owner", SQL("BYPASSRLS")), ("runtime", SQL("NOBYPASSRLS"))):
        role = f"{name}_{kind}"
        exists = connection.execute("SELECT FROM pg_roles WHERE rolname = %s", [role]).fetchone() is not None
        connection.execute(
            SQL("{} ROLE {} LOGIN {} PASSWORD {}").format(
                SQL("ALTER" if exists else "CREATE"),
                Identifier(role),
                attribute,
                Literal((passwords or {}).get(kind)),
            )
        )
        for setting in KEEP_ALIVE:
            connection.execute(SQL("ALTER ROLE {} SET {}").format(Identifier(role), SQL(setting)))
    connection.execute(
        SQL("CREATE DATABASE {} OWNER {} ENCODING 'UTF8' TEMPLATE template0").format(
            Identifier(name), Identifier(f"{name}_owner")
        )
    )
    return True
