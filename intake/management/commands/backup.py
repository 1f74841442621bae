from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from aradus.errors import Refused
from aradus.runtime import database, installation
from intake import bundles
from intake.backups import saving


class Command(BaseCommand):
    help = (
        "Saves the database and the stored files in one file, as they stand at one moment, while Aradus runs. "
        "The file is not encrypted and holds the secret key, so guard it as you do the server."
    )
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a ZIP file; an older one is replaced once this is whole")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        database.migrate_if_behind()
        installation.require_same()  # Or it would save a key that opens nothing.
        try:
            self.stdout.write(bundles.outcome(saving.save(file), file))
        except Refused as refusal:
            raise CommandError(refusal) from refusal
