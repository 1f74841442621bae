from contextlib import suppress
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from intake.models import Delivery
from pipeline.inbox.models import WorkItem
from pipeline.linking.linkables import citation_key, linkables
from pipeline.linking.models import Citation, Pin
from pipeline.proposals.models import Proposal


def waiting_for(record_id: UUID) -> QuerySet[WorkItem]:
    """The documents that will be linked to a record once they are reviewed."""
    citing = Citation.objects.filter(key=citation_key(record_id)).values("item")
    return WorkItem.objects.filter(id__in=citing, status=WorkItem.Status.AWAITING_REVIEW, deleted_at=None)


def pins(item_id: UUID) -> dict[UUID, bool]:
    return dict(Pin.objects.filter(item=item_id).order_by("id").values_list("record", "is_linked"))


def pinned_to(record_id: UUID) -> set[UUID]:
    """The items that a person has linked to a record."""
    said = dict(Pin.objects.filter(record=record_id).order_by("id").values_list("item", "is_linked"))
    return set(filter(said.get, said))


def hint(delivery: Delivery | None, name: str) -> UUID | None:
    """The record that its sender said it is for."""
    with suppress(ValueError):
        return UUID(str(delivery and delivery.requested.get(name)))
    return None


def headline(item: WorkItem) -> dict[str, Any]:
    """For the inbox row of a later task about a document."""
    return {
        name: getattr(item, name) for name in ("counterparty_name", "number", "document_type", "goods_on")
    }


def links_of(item: WorkItem) -> list[dict[str, str]]:
    """As last ranked, so a document that is still being reviewed shows where it will go."""
    passes = Proposal.objects.filter(run=item.run_id, proposal_type=Proposal.Type.LINK).order_by("pass_no")
    return [
        {"kind": kind, "view": linkables[kind].view, **each}
        for kind, proposal in sorted({each.subject: each for each in passes}.items())
        for each in proposal.features["candidates"]
        if each["record"] in proposal.proposed and linkables[kind].takes(item.document_type)
    ]
