from typing import Any

from django.core.management.base import CommandParser

from aradus.tenancy import credentials
from aradus.tenancy.actors import SUPPORT, Role
from aradus.tenancy.commands import TenantCommand
from aradus.tenancy.models import Organization


class Command(TenantCommand):
    help = "Prints a new API token. Only its hash is stored, so it cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--name", default="API", help="shown in history as the actor (default: API)")
        parser.add_argument("--role", choices=Role.values, default=Role.ADMIN, help="default: admin")

    def run(self, organization: Organization, options: dict[str, Any]) -> None:
        self.stdout.write(credentials.create_token(actor=SUPPORT, name=options["name"], role=options["role"]))
