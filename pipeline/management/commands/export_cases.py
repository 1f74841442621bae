from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from aradus.records import audit
from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.commands import TenantCommand
from aradus.tenancy.models import Organization
from pipeline.learning import cases


class Command(TenantCommand):
    help = "Writes an organization's reviewed documents as labelled cases for `aradus evaluate`."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("folder", type=Path, help="is made if need be")

    def run(self, organization: Organization, options: dict[str, Any]) -> None:
        folder = options["folder"]
        try:
            written = cases.export(folder)
        except OSError as error:
            raise CommandError(f"Cannot write to {folder}: {error.strerror}.") from error
        audit.record(
            SUPPORT, "cases.exported", f"exported {sum(written.values())} documents as labelled cases"
        )
        self.stdout.write(f"Evaluation cases: {written['']}, in {folder}")
        self.stdout.write(
            f"Examples that templates learned from: {written[cases.EXAMPLES]}, in {folder / cases.EXAMPLES}"
        )
