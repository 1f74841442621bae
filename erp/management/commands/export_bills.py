from datetime import date
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from aradus.exports.files import WRITERS
from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.commands import ChangingCommand, rehearsable
from aradus.tenancy.models import Organization
from erp.exporting import operations
from erp.exporting.models import ExportBatch
from identity import queries as identity


class Command(ChangingCommand):
    help = "Writes the approved bills that wait into a batch file, and marks them as posted."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("folder", type=Path, help="where the file goes")
        add("--format", choices=WRITERS, default="csv")
        add("--company", metavar="NAME", help="only the bills of this company of ours")
        add("--until", type=date.fromisoformat, metavar="YYYY-MM-DD", help="only bills dated by then")
        add("--again", type=int, metavar="NUMBER", help="write an earlier batch, and make no new one")

    def run(self, organization: Organization, options: dict[str, Any]) -> None:
        if not options["folder"].is_dir():
            raise CommandError(f"There is no folder {options['folder']}.")
        with rehearsable(options):
            batch = _new(options) if options["again"] is None else _earlier(options["again"])
        path = options["folder"] / batch.file_name
        if options["dry_run"]:
            self.say(f"{path} would be written. Bills: {batch.bills}.")
            return
        try:
            path.write_bytes(batch.content)
        except OSError as error:
            advice = f"The batch is kept: use --again {batch.number}."
            raise CommandError(f"Cannot write {path}: {error.strerror}. {advice}") from error
        self.stdout.write(f"Wrote {path}. Bills: {batch.bills}.")


def _new(options: dict[str, Any]) -> ExportBatch:
    name = options["company"]
    entity = identity.parties().filter(is_own=True, name__iexact=name).first() if name else None
    if name and not entity:
        raise CommandError(f"None of our companies is called “{name}”.")
    return operations.export(actor=SUPPORT, suffix=options["format"], entity=entity, until=options["until"])


def _earlier(number: int) -> ExportBatch:
    if batch := ExportBatch.objects.filter(number=number).first():
        return batch
    raise CommandError(f"There is no batch {number}.")
