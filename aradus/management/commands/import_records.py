from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from aradus.imports import arguments, operations, sheets
from aradus.imports.kinds import import_kinds
from aradus.imports.models import Import
from aradus.imports.tables import Options, Table
from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.commands import TenantCommand
from aradus.tenancy.models import Organization


class Command(TenantCommand):
    help = "Imports records from CSV or Excel. Bad rows are named and left out, and make the exit status 1."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("kind", help=", ".join(sorted(each.name for each in import_kinds)))
        add("file", type=Path)
        add("--dry-run", action="store_true", help="say what would happen, and write nothing")
        add("--column", action="append", default=[], metavar="NAME=HEADER", help="where a column is")
        add("--sheet", default="", help="the workbook's sheet")
        add("--header-row", type=int, metavar="N")
        arguments.add(parser)

    def run(self, organization: Organization, options: dict[str, Any]) -> None:
        kind, file = operations.kind_named(options["kind"]), options["file"]
        content = sheets.content_of(file)
        table = Table(content, kind.columns, _options(options))
        if options["dry_run"]:
            batch = operations.preview(actor=SUPPORT, record=Import(kind=kind.name), table=table)
        else:
            table.check()
            record = operations.keep(actor=SUPPORT, kind=kind, file_name=file.name, content=content)
            batch = operations.run(actor=SUPPORT, record=record, table=table)
        for note in batch.notes:
            self.stdout.write(note)
        for problem in batch.problems:
            self.stderr.write(str(problem))
        self.stdout.write(f"{'Dry run of' if batch.dry_run else 'Imported'} {kind.name}: {batch.summary}.")
        if batch.problems:
            raise CommandError("Bad rows are left out. Mend them and import the whole file again.")


def _options(given: dict[str, Any]) -> Options:
    pairs = (each.partition("=") for each in given["column"])
    mapping = {name.strip(): header for name, _, header in pairs}
    return arguments.options(given, sheet=given["sheet"], header_row=given["header_row"], mapping=mapping)
