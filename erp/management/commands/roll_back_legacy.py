from typing import Any

from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.commands import ChangingCommand
from aradus.tenancy.models import Organization
from erp.legacy import rollback
from intake import erasing


class Command(ChangingCommand):
    help = (
        "Removes all that `migrate_legacy` has brought in during this maintenance, or nothing. It is refused "
        "against a legal hold, and past the commitment point: the end of the maintenance, or the first work "
        "that anyone does on a migrated record."
    )

    def run(self, organization: Organization, options: dict[str, Any]) -> None:
        removed = rollback.roll_back(actor=SUPPORT, organization=organization, dry_run=options["dry_run"])
        self.report(options, f"The migration ({removed})", "rolled back")
        if not options["dry_run"] and not erasing.erase():
            self.say(
                "A backup is running, so its files will be erased within a day of the maintenance's end."
            )
