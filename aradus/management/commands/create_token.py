from typing import Any

from django.core.management.base import CommandParser

from aradus.api.scopes import SCOPES
from aradus.tenancy import credentials
from aradus.tenancy.actors import SUPPORT, Role
from aradus.tenancy.commands import ChangingCommand, rehearsable
from aradus.tenancy.models import CALLS_A_MINUTE, Organization


class Command(ChangingCommand):
    help = "Prints a new API token. Only its hash is stored, so it cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--name", default="API", help="shown in history as the actor (default: API)")
        parser.add_argument("--role", choices=Role.values, default=Role.ADMIN, help="default: admin")
        parser.add_argument(
            "--scope",
            dest="scopes",
            action="append",
            default=[],
            choices=SCOPES,
            help="a part of the API to keep it to; may be repeated (default: all)",
        )
        parser.add_argument("--days", type=int, help="after which it expires (default: never)")
        parser.add_argument("--calls-a-minute", type=int, default=CALLS_A_MINUTE, help="default: %(default)s")

    def run(self, organization: Organization, options: dict[str, Any]) -> None:
        asked = {name: options[name] for name in ("name", "role", "scopes", "days", "calls_a_minute")}
        with rehearsable(options):
            secret = credentials.create_token(actor=SUPPORT, **asked)
        self.say("A token would be made." if options["dry_run"] else secret)
