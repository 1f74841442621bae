from typing import Any

from django.core.management.commands import migrate
from django.db import connection

from aradus import locks
from aradus.errors import StartupError
from aradus.runtime import schema


class Command(migrate.Command):
    help = "Updates the schema as the owner role, then installs the tenancy guards. Other commands call it."

    def get_check_kwargs(self, options: dict[str, Any]) -> Any:
        return {"databases": [options["database"]], "tags": ["models", "database"]}

    def handle(self, *args: Any, **options: Any) -> None:
        if options["plan"] or options["check_unapplied"]:
            super().handle(*args, **options)
            return
        with connection.cursor() as cursor:
            cursor.execute("SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user")
            if not cursor.fetchone()[0]:
                raise StartupError("The role in DATABASE_OWNER_URL needs BYPASSRLS to migrate every row.")
        locks.hold_until_exit("migrations")
        schema.void_stamp()
        super().handle(*args, **options)
        if not options["migration_name"]:
            schema.complete()
