from typing import Any

from django.core.management.base import CommandParser

from aradus.tenancy import operations
from aradus.tenancy.actors import SUPPORT, Role
from aradus.tenancy.commands import ChangingCommand, rehearsable
from aradus.tenancy.models import Organization


class Command(ChangingCommand):
    help = "Adds a person to an organization, or changes their role."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("email", help="the address with which they sign in")
        parser.add_argument("--name", default="", help="shown in history (default: the address)")
        parser.add_argument("--role", choices=Role.values, default=Role.REVIEWER, help="default: reviewer")

    def run(self, organization: Organization, options: dict[str, Any]) -> None:
        email, role = options["email"], options["role"]
        with rehearsable(options):
            operations.add_member(
                actor=SUPPORT, organization=organization, email=email, name=options["name"], role=role
            )
        self.report(options, email, f"given the {role} role")
        self.say(f"`aradus login_link {organization.slug} --email {email}` signs a member in.")
