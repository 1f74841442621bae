from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from aradus.outbox import maintenance
from aradus.outbox.models import Dispatch
from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.commands import add_dry_run, organization_named
from aradus.tenancy.context import tenant
from aradus.tenancy.models import Organization


class Command(BaseCommand):
    help = (
        "Pauses or resumes all background work: reading, mailboxes, tracking, ERPs, webhooks and notices. "
        "Mail and uploads are still stored, and are read afterwards. `on` returns once the running jobs have "
        "ended. `off` commits a migration from an older system, which can then no longer be rolled back."
    )
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("state", choices=("on", "off", "status"))
        parser.add_argument("slug", nargs="?", help="only this organization, and not every one")
        add_dry_run(parser)

    def handle(self, *args: Any, state: str, slug: str | None, dry_run: bool, **options: Any) -> None:
        chosen = [organization_named(slug)] if slug else list(Organization.objects.order_by("slug"))
        is_switching = state != "status" and not dry_run
        for organization in chosen if is_switching else ():
            with tenant(organization.id):
                maintenance.switch(actor=SUPPORT, organization=organization, on=state == "on")
        for organization in chosen:
            is_paused = bool(organization.paused_at) if state == "status" else state == "on"
            with tenant(organization.id):
                if is_switching and is_paused:
                    maintenance.wait_for_running_jobs()
                waiting = Dispatch.objects.filter(status__in=(Dispatch.Status.PENDING, Dispatch.Status.HELD))
                self.stdout.write(
                    f"{organization.slug} {'would be' if dry_run and state != 'status' else 'is'} "
                    f"{'paused' if is_paused else 'running'}. Jobs that wait: {waiting.count():,}."
                )
