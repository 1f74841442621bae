import csv
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from aradus.errors import Refused
from aradus.records import audit
from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.commands import add_dry_run, rehearsable
from aradus.tenancy.context import tenant
from aradus.tenancy.models import Organization
from identity.reference import locodes


class Command(BaseCommand):
    help = "Adds the seaports in UNECE's UN/LOCODE CSV files, for all organizations."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, help="the CodeListPart files")
        add_dry_run(parser)

    def handle(self, *args: Any, files: list[Path], **options: Any) -> None:
        names: dict[str, str | None] = {}
        for file in files:
            try:
                # Only columns that UNECE keeps in ASCII are read, so the file's encoding does not matter.
                with file.open(encoding="latin-1", newline="") as lines:
                    names |= locodes.seaports(lines)
            except (OSError, csv.Error, Refused) as error:
                raise CommandError(f"{file}: {error}") from error
        with rehearsable(options):
            count = locodes.store(names)
        for organization in () if options["dry_run"] else Organization.objects.all():
            with tenant(organization.id):
                audit.record(SUPPORT, "ports.imported", f"imported {count} seaports for all organizations")
        self.stdout.write(f"{'Would import' if options['dry_run'] else 'Imported'} {count} seaports.")
