from collections.abc import Iterable
from itertools import islice
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from aradus.runtime import database
from aradus.tenancy.commands import organization_named
from aradus.tenancy.context import tenant
from aradus.tenancy.models import Organization
from aradus.upkeep import checks
from aradus.upkeep.kinds import Invariant, invariants

SHOWN = 10


class Command(BaseCommand):
    help = (
        "Checks the set-up, the schema, the stored files and each organization's data, and says how to mend "
        "what is wrong. It may run while Aradus does. The exit status is 0 when everything holds."
    )
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", nargs="?", help="check only this organization")
        parser.add_argument("--quick", action="store_true", help="do not read every file to check its hash")

    def handle(self, *args: Any, slug: str | None, quick: bool, **options: Any) -> None:
        if not database.powers():
            database.migrate_if_behind()
        if self._broken("Installation", checks.INSTALLATION) or self._broken("This machine", checks.MACHINE):
            raise CommandError("The installation has faults, so no organization was checked.")
        chosen, broken = [each for each in invariants if not (quick and each.is_slow)], 0
        for organization in [organization_named(slug)] if slug else Organization.objects.order_by("slug"):
            with tenant(organization.id):
                broken += self._broken(f"Organization {organization.slug}", chosen)
        if broken:
            raise CommandError(f"Checks that failed: {broken}.")
        self.stdout.write("Everything holds.")

    def _broken(self, heading: str, chosen: Iterable[Invariant]) -> int:
        self.stdout.write(heading)
        return sum(map(self._is_broken, chosen))

    def _is_broken(self, invariant: Invariant) -> bool:
        found = iter(invariant.find())
        lines = list(islice(found, SHOWN))
        if more := sum(1 for _ in found):
            lines.append(f"and {more} more")
        is_broken = bool(lines and invariant.remedy)
        if lines or invariant.remedy:
            self.stdout.write(f"  {'FAILED' if is_broken else 'note' if lines else 'ok':8}{invariant.name}")
        for line in [*lines, invariant.remedy] if is_broken else lines:
            self.stdout.write(f"            {line}")
        return is_broken
