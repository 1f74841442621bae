from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from aradus.runtime.web import DEFAULT_PORT
from aradus.tenancy import credentials, operations
from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.commands import TenantCommand
from aradus.tenancy.models import Organization, User


class Command(TenantCommand):
    help = "Prints a URL that signs a member in once, within 15 minutes."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--port", type=int, help=f"of `aradus serve` (default: ARADUS_URL or {DEFAULT_PORT})"
        )
        parser.add_argument("--email", help="the member (default: the first admin, created if need be)")

    def run(self, organization: Organization, options: dict[str, Any]) -> None:
        if email := options["email"]:
            user = User.objects.filter(email=email.lower(), memberships__organization=organization).first()
            if user is None:
                raise CommandError(f"{email} is not a member. `aradus add_member` adds one.")
        else:
            user = operations.first_admin(actor=SUPPORT, organization=organization)
        local = f"http://127.0.0.1:{options['port'] or DEFAULT_PORT}"
        address = local if options["port"] else settings.PUBLIC_URL or local
        self.stdout.write(address + credentials.create_link(actor=SUPPORT, user=user))
