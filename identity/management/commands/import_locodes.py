import csv
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from aradus.errors import Refused
from identity.reference import locodes


class Command(BaseCommand):
    help = "Adds the seaports in UNECE's UN/LOCODE CSV files, for all organizations."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path)

    def handle(self, *args: Any, files: list[Path], **options: Any) -> None:
        names: dict[str, str | None] = {}
        for file in files:
            try:
                # Only columns that UNECE keeps in ASCII are read, so the file's encoding does not matter.
                with file.open(encoding="latin-1", newline="") as lines:
                    names |= locodes.seaports(lines)
            except (OSError, csv.Error, Refused) as error:
                raise CommandError(f"{file}: {error}") from error
        self.stdout.write(f"Imported {locodes.store(names)} seaports.")
