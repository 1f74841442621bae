from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from aradus.runtime.web import DEFAULT_PORT
from aradus.tenancy import credentials, operations
from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.commands import ChangingCommand, rehearsable
from aradus.tenancy.models import Organization, User


class Command(ChangingCommand):
    help = "Prints a URL that signs a member in once, within 15 minutes. A second factor is still asked for."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--port", type=int, help=f"of `aradus serve` (default: ARADUS_URL or {DEFAULT_PORT})"
        )
        parser.add_argument("--email", help="the member (default: the first admin, created if need be)")
        parser.add_argument(
            "--support", metavar="NAME", help="sign in yourself as support, with your --email, under a grant"
        )

    def run(self, organization: Organization, options: dict[str, Any]) -> None:
        with rehearsable(options):
            user = _person(organization, options["email"], options["support"])
            path = credentials.create_link(actor=SUPPORT, user=user, for_support=bool(options["support"]))
        local = f"http://127.0.0.1:{options['port'] or DEFAULT_PORT}"
        address = local if options["port"] else settings.PUBLIC_URL or local
        self.say(f"A link would be made for {user.email}." if options["dry_run"] else address + path)


def _person(organization: Organization, email: str | None, support: str | None) -> User:
    if support is not None:
        if not (support and email):
            raise CommandError("Support signs in with a name and an --email of their own.")
        return operations.account(email, support)
    if not email:
        return operations.first_admin(actor=SUPPORT, organization=organization)
    if user := User.objects.filter(email=email.lower(), memberships__organization=organization).first():
        return user
    raise CommandError(f"{email} is not a member. `aradus add_member` adds one.")
