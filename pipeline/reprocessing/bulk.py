"""The base of support's commands that do one thing to many documents."""

from collections import Counter
from datetime import date
from typing import Any
from uuid import UUID

from django.core.management.base import CommandError, CommandParser
from django.db import transaction

from aradus.errors import Refused
from aradus.tenancy.commands import ChangingCommand
from aradus.tenancy.models import Organization
from pipeline.api.results import KEPT_UNREAD, WITH_STATUS, extractions
from pipeline.inbox.models import WorkItem

FILTERS = {
    "ids": "id__in",
    "type": "document_type",
    "counterparty": "counterparty_name__icontains",
    "since": "created_at__date__gte",
    "until": "created_at__date__lte",
}


class BulkCommand(ChangingCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("ids", type=UUID, nargs="*", metavar="ID", help="extraction ids")
        parser.add_argument("--type", help="only documents of this type, such as invoice")
        parser.add_argument("--status", choices=list(WITH_STATUS))
        parser.add_argument("--counterparty", help="part of the name, as printed")
        parser.add_argument("--since", type=date.fromisoformat, help="received on or after, as 2026-03-01")
        parser.add_argument("--until", type=date.fromisoformat, help="received on or before")
        parser.add_argument("--all", action="store_true", help="every document that is not in the trash")

    def run(self, organization: Organization, options: dict[str, Any]) -> None:
        counts = Counter[bool]()
        for item in self._chosen(options):
            try:
                with transaction.atomic():
                    outcome = self.act(item, options)
                    transaction.set_rollback(options["dry_run"])
                said = "would be done" if options["dry_run"] else self.finish(outcome)
                counts[True] += 1
            except Refused as refusal:
                said = f"skipped: {refusal}"
                counts[False] += 1
            self.say(f"{item.id}  {item.title}: {said}")
        verb = "would be done" if options["dry_run"] else "done"
        self.stdout.write(f"{counts[True]} {verb}, {counts[False]} skipped.")

    def act(self, item: WorkItem, options: dict[str, Any]) -> Any:
        """Calls the operation. A dry run does so too and takes it back, so it meets the same refusals."""
        raise NotImplementedError

    def finish(self, outcome: Any) -> str:
        return "queued"

    def _chosen(self, options: dict[str, Any]) -> list[WorkItem]:
        filters = {lookup: options[name] for name, lookup in FILTERS.items() if options[name]}
        if not (filters or options["status"] or options["all"]):
            raise CommandError("Name the documents by id or by a filter, or give --all.")
        items = extractions().select_related(None).select_related("delivery")
        if unknown := set(options["ids"]) - set(
            items.filter(id__in=options["ids"]).values_list("id", flat=True)
        ):
            raise CommandError(f"This organization has no document {min(unknown)}.")
        if options["status"]:
            items = items.filter(WITH_STATUS[options["status"]])
        if not options["ids"]:
            items = items.filter(deleted_at=None, run__isnull=False).exclude(KEPT_UNREAD)
        return list(items.filter(**filters).order_by("id"))
