from typing import Any
from uuid import UUID

from django.core.management.base import CommandError, CommandParser

from aradus.tenancy.actors import SUPPORT
from aradus.tenancy.commands import TenantCommand
from aradus.tenancy.models import Organization
from pipeline.inbox import triage
from pipeline.inbox.models import WorkItem


class Command(TenantCommand):
    help = "Takes a work item out of the trash, however long ago it was deleted. With no id, lists the trash."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("id", type=UUID, nargs="?", help="its extraction id")

    def run(self, organization: Organization, options: dict[str, Any]) -> None:
        trash = WorkItem.objects.filter(deleted_at__isnull=False).select_related("delivery")
        if options["id"] is None:
            for each in trash.order_by("deleted_at").iterator():
                self.stdout.write(f"{each.id}  {each.deleted_at:%Y-%m-%d}  {each.title}")
            return
        if (item := trash.filter(id=options["id"]).first()) is None:
            raise CommandError("There is no such item in this organization's trash.")
        triage.restore(actor=SUPPORT, item_ids=[item.id])
        self.stdout.write(f"Restored {item.title}.")
