from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from aradus.errors import Refused
from aradus.tenancy.context import tenant
from aradus.tenancy.models import Organization


class TenantCommand(BaseCommand):
    """A command whose first argument is an organization, and which runs inside that tenant."""

    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="the organization's short name")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        organization = Organization.objects.filter(slug=slug).first()
        if organization is None:
            raise CommandError(f"There is no organization “{slug}”. `aradus create_organization` makes one.")
        try:
            with tenant(organization.id):
                self.run(organization, options)
        except Refused as refusal:
            raise CommandError(refusal) from refusal

    def run(self, organization: Organization, options: dict[str, Any]) -> None:
        raise NotImplementedError
