from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from aradus.errors import Refused
from aradus.records import audit
from aradus.tenancy import operations
from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.commands import add_dry_run, rehearsable
from aradus.tenancy.context import tenant


class Command(BaseCommand):
    help = "Makes an organization that follows the default policies."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="a short name of letters, digits and hyphens")
        parser.add_argument("--name", help="the name shown in the console (default: the slug)")
        add_dry_run(parser)

    def handle(self, *args: Any, slug: str, name: str | None, **options: Any) -> None:
        try:
            with rehearsable(options):
                organization = operations.create_organization(slug=slug, name=name or slug)
        except Refused as refusal:
            raise CommandError(refusal) from refusal
        if options["dry_run"]:
            self.stdout.write(f"{slug} would be created.")
            return
        with tenant(organization.id):
            audit.record(SUPPORT, "organization.created", "created the organization")
        self.stdout.write(f"Created {slug}. Sign in with `aradus login_link {slug}`.")
