from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from rich.console import Console
from rich.progress import track

from aradus.digests import digest
from aradus.errors import Refused
from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.commands import ChangingCommand
from aradus.tenancy.models import Organization
from intake import files
from intake.models import Delivery
from intake.operations import Arrival
from intake.parcels.archives import LITTER
from pipeline.channels import hints, messages
from pipeline.runs import receiving


class Command(ChangingCommand):
    help = (
        "Takes in every file in a folder and its subfolders, for `aradus serve` to read. Safe to run again."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("folder", type=Path)
        parser.add_argument("--type", default="", help="what every document is, such as invoice")
        parser.add_argument("--shipment", default="", help="a number of the shipment that they belong to")

    def run(self, organization: Organization, options: dict[str, Any]) -> None:
        folder, tally = options["folder"], Counter[str]()
        if not folder.is_dir():
            raise CommandError(f"{folder} is not a folder.")
        requested = hints.requested(options["type"], options["shipment"])
        paths = sorted(each for each in folder.rglob("*") if _is_wanted(each, folder))
        if options["dry_run"]:
            self.report(options, f"Files: {len(paths)}", "offered")
            return
        console = Console(file=self.stderr._out)
        for path in track(paths, "Taking in", console=console, disable=not console.is_terminal):
            try:
                tally[_take(path, requested)] += 1
            except (Refused, OSError) as error:
                console.out(f"{path}: {error}", highlight=False)
                tally["refused"] += 1
        self.stdout.write(
            f"{tally['new']} new, {tally['known']} received before, {tally['refused']} refused."
        )
        if tally["refused"]:
            raise SystemExit(1)


def _is_wanted(path: Path, folder: Path) -> bool:
    inner = path.relative_to(folder)
    is_hidden = any(part.startswith(".") for part in inner.parts)
    return path.is_file() and not is_hidden and not LITTER.search(inner.as_posix())


def _take(path: Path, requested: dict[str, Any]) -> str:
    receiving.check_size(path.stat().st_size)
    content = path.read_bytes()
    key = digest([path.name, files.content_hash(content), requested])
    arrival = Arrival(content, path.name, Delivery.Channel.UPLOAD, key, requested)
    return "new" if messages.take(actor=SUPPORT, arrival=arrival).is_new else "known"
