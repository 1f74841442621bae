from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from aradus.signin import accounts
from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.commands import add_dry_run
from aradus.tenancy.models import User


class Command(BaseCommand):
    help = "Removes a person's lost second factor or password, and signs them out everywhere."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", help="the address with which they sign in")
        parser.add_argument("--two-factor", action="store_true", help="their app and recovery codes")
        parser.add_argument("--password", action="store_true", help="`login_link` then lets them set one")
        parser.add_argument("--reason", required=True, help="goes into each of their organizations' history")
        add_dry_run(parser)

    def handle(self, *args: Any, email: str, reason: str, dry_run: bool, **options: Any) -> None:
        lost = {name: options[name] for name in ("password", "two_factor")}
        if not any(lost.values()) or not reason.strip():
            raise CommandError("Give --two-factor, --password or both, and a reason.")
        if (user := User.objects.filter(email=email.lower()).first()) is None:
            raise CommandError(f"Nobody signs in as {email}.")
        if not dry_run:
            accounts.reset(actor=SUPPORT, user=user, reason=reason, **lost)
        self.stdout.write(f"The sign-in of {user.email} {'would be' if dry_run else 'is'} reset.")
