from typing import Any

from django.core.management.base import CommandParser

from aradus.tenancy import support
from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.commands import ChangingCommand, rehearsable
from aradus.tenancy.models import Organization


class Command(ChangingCommand):
    help = (
        "Lets support into an organization's console for a time. `login_link --support` then signs them in."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("--reason", default="", help="required; shown to the organization's admins")
        add("--hours", type=int, default=4, help=f"up to {support.MOST_HOURS} (default: %(default)s)")
        add(
            "--role", choices=[each.value for each in support.ROLES], default="viewer", help="default: viewer"
        )
        add("--end", action="store_true", help="end the access now")

    def run(self, organization: Organization, options: dict[str, Any]) -> None:
        with rehearsable(options):
            if options["end"]:
                support.end(actor=SUPPORT, organization=organization)
            else:
                asked = {name: options[name] for name in ("role", "hours", "reason")}
                support.grant(actor=SUPPORT, organization=organization, **asked)
        self.report(
            options, "Support's access", "ended" if options["end"] else f"granted for {options['hours']} h"
        )
