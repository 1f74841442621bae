from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from aradus.records import audit
from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.commands import ChangingCommand
from aradus.tenancy.models import Organization
from pipeline.learning import cases
from pipeline.reading.evaluation.labels import CannotEvaluate, load_cases
from pipeline.reading.results import Unreadable


class Command(ChangingCommand):
    help = "Counts a folder of labelled cases into an organization's calibration. A file counts once."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("folder", type=Path, help="in the format of `aradus evaluate`")

    def run(self, organization: Organization, options: dict[str, Any]) -> None:
        try:
            gold = load_cases(options["folder"])
        except CannotEvaluate as error:
            raise CommandError(error) from error
        counted = 0
        for case in gold:
            try:
                counted += cases.calibrate(case, dry_run=options["dry_run"])
            except Unreadable as fault:
                self.stderr.write(f"{case.path.name}: {fault}")
        if not options["dry_run"]:
            audit.record(
                SUPPORT, "calibration.counted", f"counted {counted} labelled cases into the calibration"
            )
        self.say(f"{'Would count' if options['dry_run'] else 'Counted'} {counted} of {len(gold)} cases.")
