from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction

from aradus.errors import Refused
from aradus.tenancy.context import tenant
from aradus.tenancy.models import Organization


def organization_named(slug: str) -> Organization:
    if organization := Organization.objects.filter(slug=slug).first():
        return organization
    raise CommandError(f"There is no organization “{slug}”. `aradus create_organization` makes one.")


def add_dry_run(parser: CommandParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="say what would be done, and change nothing")


@contextmanager
def rehearsable(options: dict[str, Any]) -> Iterator[None]:
    """One transaction. A dry run takes it back, and so meets the same refusals as a real one."""
    with transaction.atomic():
        yield
        transaction.set_rollback(options["dry_run"])


class TenantCommand(BaseCommand):
    """A command whose first argument is an organization, and which runs inside that tenant."""

    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="the organization's short name")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        organization = organization_named(slug)
        try:
            with tenant(organization.id):
                self.run(organization, options)
        except Refused as refusal:
            raise CommandError(refusal) from refusal

    def run(self, organization: Organization, options: dict[str, Any]) -> None:
        raise NotImplementedError

    def say(self, line: str) -> None:
        """For a line that quotes a document, which must not be able to drive the terminal."""
        self.stdout.write("".join(each for each in line if each.isprintable() or each == "\n"))


class ChangingCommand(TenantCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add_dry_run(parser)

    def report(self, options: dict[str, Any], subject: object, done: str) -> None:
        self.say(f"{subject} {'would be ' if options['dry_run'] else ''}{done}.")
