"""Work items as the API's extraction results."""

from collections import defaultdict
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from rest_framework.request import Request

from aradus.api.paging import absolute
from pipeline.inbox.models import WorkItem
from pipeline.proposals import standing
from pipeline.proposals.standing import Standings
from pipeline.reading import publishing, schemas
from pipeline.reading.results import Reading
from pipeline.records import queries as records
from pipeline.splitting import queries as splitting

Json = dict[str, Any]

KEPT_UNREAD = Q(status=WorkItem.Status.SUBMITTED, flagged=None)
"""The files that came from an older system."""
WITH_STATUS = {
    "failed": Q(failure__gt=""),
    "queued": Q(failure="", flagged=None) & ~KEPT_UNREAD,
    "needs_review": Q(failure="", flagged__gt=0),
    "done": Q(failure="", flagged=0) | KEPT_UNREAD,
}


def extractions() -> QuerySet[WorkItem]:
    return WorkItem.objects.filter(delivery__isnull=False).select_related("delivery", "document")


def status(item: WorkItem) -> str:
    if item.failure:
        return "failed"
    if item.flagged is None and item.status != WorkItem.Status.SUBMITTED:
        return "queued"
    return "needs_review" if item.flagged else "done"


def describe(request: Request | None, items: list[WorkItem]) -> list[Json]:
    read = [item for item in items if item.flagged is not None]
    runs = standing.of_runs(item.run_id for item in read if item.run_id)
    bound: dict[UUID, list[Json]] = defaultdict(list)
    for binding in records.of_items(item.id for item in items if status(item) != "queued"):
        record = {"type": binding.object_type.partition(".")[2], "id": binding.business_object_id}
        bound[binding.item_id].append(record | {"binding": binding.kind})
    parts = splitting.of_files(item for item in items if item.is_part)
    return [
        {
            "extraction_id": item.id,
            **_result(item, runs.get(item.run_id) if item.run_id else None),
            "review_url": absolute(request, item.get_absolute_url()),
            "records": bound[item.id],
            "other_documents": [each.id for each in parts[item.delivery_id] if each != item],
        }
        for item in items
    ]


def _result(item: WorkItem, standings: Standings | None) -> Json:
    name = item.delivery.file_name if item.delivery else ""
    if item.failure:
        return publishing.failure(name, item.failure_code, item.failure)
    if item.awaits_split:
        return publishing.without_reading(name, "needs_review")
    if standings is None or item.document is None:
        return publishing.without_reading(name, status(item))
    found, document = standing.fields(standings), item.document
    # The schema that it was read by names the organization's added fields, unless the caller asked for another.
    built_in = schemas.properties_for(document.document_type)
    as_asked = bool(item.schema_id) and document.document_type in schemas.INVOICE_TYPES
    names = built_in if as_asked else built_in | found
    fields = {each: found[each].as_reading() for each in names if each in found}
    if fields["document_type"].value != document.document_type:
        return publishing.without_reading(name, "queued")
    result = publishing.result(
        name, Reading((document.first_page, document.last_page), fields, sheet=document.sheet), item.schema_id
    )
    if not as_asked:
        result["schema_id"] = found["document_type"].proposal.produced_by["schema"]
    for each, published in result["fields"].items():
        decision = found[each].decision
        published["decided_by"] = decision and {"type": decision.actor_type, "name": decision.actor_name}
        # A value that the schema asked for cannot hold stays null, but a person has now seen that.
        published["flagged"] &= not found[each].by_person
    return result | {"status": status(item)}
