import os
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from aradus.runtime import web
from aradus.runtime.supervisor import Supervisor
from aradus.tenancy import credentials, operations
from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.context import tenant
from aradus.tenancy.models import Organization

FIRST_ORGANIZATION = "default"


class Command(BaseCommand):
    help = "Runs the web server, the workers and the database until Ctrl-C or SIGTERM."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to bind (default: 127.0.0.1)")
        parser.add_argument("--port", type=int, default=web.DEFAULT_PORT, help="default: %(default)s")
        parser.add_argument(
            "--workers",
            type=int,
            default=min(os.cpu_count() or 1, 4),
            help="processes for each queue (default: one for each core, up to 4)",
        )

    def handle(self, *args: Any, host: str, port: int, workers: int, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be at least 1.")
        with web.listen(host, port) as listener:
            if not Organization.objects.exists():
                operations.create_organization(slug=FIRST_ORGANIZATION, name="My organization")
            address = settings.PUBLIC_URL or f"http://127.0.0.1:{listener.getsockname()[1]}"
            Supervisor(listener, workers).run(on_ready=lambda: self._announce(address))

    def _announce(self, address: str) -> None:
        self.stdout.write(f"Aradus is running at {address}, with its data in {settings.HOME.path}.")
        if organization := Organization.objects.filter(slug=FIRST_ORGANIZATION).first():
            with tenant(organization.id):
                admin = operations.first_admin(actor=SUPPORT, organization=organization)
                path = credentials.create_link(actor=SUPPORT, user=admin)
            self.stdout.write(f"Sign in with this link, which works once:\n\n  {address}{path}\n")
        slug = organization.slug if organization else "SLUG"
        self.stdout.write(f"\n`aradus login_link {slug}` prints a new sign-in link. Ctrl-C stops Aradus.")
        self.stdout.flush()
