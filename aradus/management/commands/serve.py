import os
from contextlib import nullcontext
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from aradus import demo, locks
from aradus.outbox.models import Queue
from aradus.runtime import web
from aradus.runtime.supervisor import Supervisor
from aradus.tenancy import credentials, operations
from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.context import tenant
from aradus.tenancy.models import Organization, User

FIRST_ORGANIZATION = "default"
ROLES = ["web", *Queue.values]


class Command(BaseCommand):
    help = "Runs the web server, the workers and the database until Ctrl-C or SIGTERM."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--role",
            nargs="+",
            action="extend",
            choices=ROLES,
            help="run only these: the web server, or a queue's workers. No sign-in link is printed",
        )
        parser.add_argument("--host", default="127.0.0.1", help="the address to bind (default: 127.0.0.1)")
        parser.add_argument("--port", type=int, default=web.DEFAULT_PORT, help="default: %(default)s")
        parser.add_argument(
            "--demo",
            nargs="?",
            const="always",
            choices=["always", "first-start"],
            help="add a separate organization with sample documents; with first-start, only on an empty home",
        )
        parser.add_argument(
            "--workers",
            type=int,
            default=min(os.cpu_count() or 1, 4),
            help="processes for each role (default: one for each core, up to 4)",
        )

    def handle(self, *args: Any, host: str, port: int, workers: int, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be at least 1.")
        roles = options["role"] or ROLES
        with web.listen(host, port) if "web" in roles else nullcontext() as listener:
            shown = _set_up(options["demo"])
            address = listener and (settings.PUBLIC_URL or f"http://127.0.0.1:{listener.getsockname()[1]}")
            running = f"Aradus is running at {address}" if address else "Aradus is running"
            Supervisor(listener, [each for each in Queue if each in roles], workers).run(
                # A service's output is kept in a log, where a link that signs in must not lie.
                on_ready=partial(self._say, f"{running} as {', '.join(roles)}. Ctrl-C stops it.")
                if options["role"]
                else partial(self._announce, str(address), shown)
            )

    def _say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()

    def _announce(self, address: str, organizations: list[Organization]) -> None:
        self.stdout.write(f"Aradus is running at {address}, with its data in {settings.HOME.path}.\n\n")
        for organization in organizations:
            with tenant(organization.id):
                path = credentials.create_link(actor=SUPPORT, user=_admin(organization))
            invitation = "Look around the demo" if organization.slug == demo.SLUG else "Sign in"
            self.stdout.write(f"{invitation}:\n  {address}{path}\n\n")
        slug = organizations[0].slug if organizations else "SLUG"
        self._say(f"A link works once; `aradus login_link {slug}` prints a new one. Ctrl-C stops Aradus.")


def _set_up(wants_demo: str | None) -> list[Organization]:
    """Returns the organizations to print a link for."""
    with locks.waiting("first start"):
        is_first_start = not Organization.objects.exists()
        if is_first_start:
            operations.create_organization(slug=FIRST_ORGANIZATION, name="My organization")
        shown = list(Organization.objects.filter(slug=FIRST_ORGANIZATION))
        if wants_demo == "always" or (wants_demo and is_first_start):
            shown.append(demo.ensure(visitor=_admin(shown[0]) if shown else None))
    return shown


def _admin(organization: Organization) -> User:
    with tenant(organization.id):
        return operations.first_admin(actor=SUPPORT, organization=organization)
