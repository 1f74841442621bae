"""Gets the database ready for a command: running, migrated, and reached through a role that isolates tenants."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

from django.conf import settings
from django.db import OperationalError, ProgrammingError, connection

from aradus import locks
from aradus.errors import StartupError
from aradus.runtime import catalog, installation, schema
from aradus.runtime.postgres import PrivatePostgres

POWERS = """
SELECT bool_or(rolsuper), bool_or(rolbypassrls),
       bool_or(EXISTS (SELECT FROM pg_class WHERE relowner = pg_roles.oid AND relrowsecurity))
FROM pg_roles WHERE pg_has_role(oid, 'MEMBER')
"""
RESTRICT = "`aradus prepare_database URL` creates a restricted role and prints the settings to use."
MEND = "`aradus migrate` puts back missing guards, policies and functions. Undo any other change by hand."


@contextmanager
def running(*, checked: bool = True) -> Iterator[None]:
    with PrivatePostgres(settings.HOME).joined() if settings.PRIVATE_DATABASE else nullcontext():
        try:
            connection.ensure_connection()
        except OperationalError as error:
            raise StartupError(f"The database does not answer: {error}") from error
        if checked:
            _require_restricted_role()
            migrate_if_behind()
            _require_matching_schema()
            installation.require_same()
        try:
            yield
        finally:
            connection.close()


def powers() -> list[str]:
    with connection.cursor() as cursor:
        cursor.execute(POWERS)
        faults = zip(("is a superuser", "has BYPASSRLS", "owns the tables"), cursor.fetchone(), strict=True)
    return [f"The role in DATABASE_URL {name}" for name, found in faults if found]


def _require_restricted_role() -> None:
    if found := powers():
        raise StartupError(
            f"{found[0]}, so row-level security would not keep organizations apart. {RESTRICT}"
        )


def _require_matching_schema() -> None:
    if found := [*catalog.drift(), *catalog.unguarded()]:
        raise StartupError(
            f"The database's schema does not match this Aradus: {found[0]}. `aradus doctor` lists the "
            f"differences. {MEND}"
        )


def migrate_if_behind() -> None:
    # Of machines that start together, one migrates and the others then find nothing to do.
    with locks.waiting("start-up"):
        with suppress(ProgrammingError):  # A first migration was cut short before this role got its grants.
            if schema.is_current():
                return
        command = [sys.executable, "-P", "-m", "aradus", "migrate", "--verbosity=0"]
        if subprocess.call(command, stdout=sys.stderr):
            raise StartupError("The database could not be migrated.")
