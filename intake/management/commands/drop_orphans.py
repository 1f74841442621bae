from typing import Any

from aradus.records import audit
from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.commands import ChangingCommand
from aradus.tenancy.models import Organization
from intake import erasing
from intake.models import Discard


class Command(ChangingCommand):
    help = (
        "Deletes stored files that are over a day old and belong to nothing. If the database was put back to "
        "an earlier state, they are what has arrived since: take them in again first."
    )

    def run(self, organization: Organization, options: dict[str, Any]) -> None:
        keys = list(erasing.orphans())
        if not options["dry_run"]:
            audit.record(SUPPORT, "orphans.dropped", f"deleted {len(keys)} files that belonged to nothing")
            Discard.objects.bulk_create(Discard(key=key) for key in keys)
            erasing.erase()
        self.report(options, f"{len(keys)} files", "deleted")
