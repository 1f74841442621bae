from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from aradus.records import audit
from aradus.runtime import database, installation
from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.context import tenant
from aradus.tenancy.models import Organization


class Command(BaseCommand):
    help = (
        "Makes this machine's secret key and file storage the ones that every machine must have. Stop Aradus "
        "first. With a new key, everyone signs in again and each connection's credentials must be entered "
        "again. No file is moved."
    )
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="say what differs, and change nothing")

    def handle(self, *args: Any, dry_run: bool, **options: Any) -> None:
        database.migrate_if_behind()
        found = list(installation.differences())
        self.stdout.write("\n".join(found) or "This machine has the database's key and files already.")
        if found and not dry_run:
            installation.adopt()
            for organization in list(Organization.objects.all()):
                with tenant(organization.id):
                    audit.record(
                        SUPPORT, "installation.adopted", "changed the secret key or the file storage"
                    )
            self.stdout.write(
                "Adopted. `aradus doctor` lists the credentials and files that are now lacking."
            )
