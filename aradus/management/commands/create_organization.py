from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from aradus.errors import Refused
from aradus.tenancy import operations


class Command(BaseCommand):
    help = "Makes an organization that follows the default policies."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="a short name of letters, digits and hyphens")
        parser.add_argument("--name", help="the name shown in the console (default: the slug)")

    def handle(self, *args: Any, slug: str, name: str | None, **options: Any) -> None:
        try:
            operations.create_organization(slug=slug, name=name or slug)
        except Refused as refusal:
            raise CommandError(refusal) from refusal
        self.stdout.write(f"Created {slug}. Sign in with `aradus login_link {slug}`.")
