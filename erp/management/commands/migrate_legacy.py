from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from aradus.imports import arguments
from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.commands import ChangingCommand, rehearsable
from aradus.tenancy.models import Organization
from erp.legacy import operations, queries, tally
from erp.legacy.folder import NAMES, Folder

SHOWN = 20


class Command(ChangingCommand):
    help = (
        f"Takes over an older system's records from a folder of CSV or Excel tables ({', '.join(NAMES)}) and "
        "files; docs/migrating.md has their columns. Maintenance must be on, except for a dry run. Running it "
        "again adds only what is missing. The exit status is 1 while an exception waits or a sum differs."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("folder", type=Path, nargs="?", help="without it, only the tally is printed")
        arguments.add(parser)

    def run(self, organization: Organization, options: dict[str, Any]) -> None:
        with rehearsable(options) if options["dry_run"] else nullcontext():
            if options["folder"]:
                folder = Folder(options["folder"], arguments.options(options))
                said = operations.migrate(
                    actor=SUPPORT, organization=organization, folder=folder, dry_run=options["dry_run"]
                )
                self.say("\n".join([*folder.notes, *said]))
            waiting, differing = self._exceptions(), self._tally()
        if options["dry_run"]:
            self.say("This was a dry run: nothing is changed.")
        if waiting or differing:
            raise CommandError(
                f"Exceptions: {waiting:,}. Figures that differ: {differing}. "
                "Mend the folder and run this again, or decide the exceptions under Settings › Migration."
            )

    def _exceptions(self) -> int:
        for row in queries.exceptions()[:SHOWN]:
            self.say(f"{row.place}: {row.cause}")
        return queries.exceptions().count()

    def _tally(self) -> int:
        lines = tally.lines()
        rows = [("", tally.HEADINGS, []), *((each.title, each.shown, each.faults) for each in lines)]
        for title, figures, faults in rows:
            self.say(f"{title:28}{''.join(f'{each:>19}' for each in figures)}  {' '.join(faults)}".rstrip())
        return sum(bool(each.faults) for each in lines)
