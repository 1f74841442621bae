"""Which revision of a bill is current. The caller holds the bill's lock, and refreshes it afterwards."""

from collections.abc import Mapping

from django.db import transaction

from aradus import money
from aradus.errors import Refused
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from pipeline.documents import families, ordering
from pipeline.documents.ordering import Marks
from settlement import ledger, queries
from settlement.approvals import accounts, approving
from settlement.budgets import itemising
from settlement.coding import operations as coding
from settlement.models import Bill, Printing, Revision
from settlement.payments import adjustments
from settlement.rules import materiality

Versions = Mapping[Revision, list[Printing]]


def marks(versions: Versions, pinned: Revision | None = None) -> dict[Revision, Marks]:
    return {
        revision: ordering.of_copies(
            Marks(
                revision == pinned,
                *ordering.read_marker(each.marker),
                each.generated_at,
                revision.issued_on,
                each.received_at,
            )
            for each in printings
        )
        for revision, printings in versions.items()
    }


def latest(versions: Versions) -> Revision:
    """For when nobody can be asked: failing the ladder, the one that was received last."""
    return ordering.winner(marks(versions)) or list(versions)[-1]


def crown(actor: Actor, bill: Bill, revision: Revision, *, pinned: bool = False, why: str = "") -> None:
    """`why` is given when another version takes over, as opposed to the first one or a correction."""
    bill.is_pinned = pinned
    if bill.current_id == revision.id:
        return
    _make_current(bill, revision)
    if why:
        if bill.stop == Bill.State.REJECTED:
            bill.stop = bill.stop_reason = ""
        total = money.display(revision.total, revision.currency)
        sentence = f"made revision {revision.revision_no} current, for {total}, {why}"
        rules = {"materiality": materiality.VERSION, "ordering": ordering.VERSION}
        audit.record(
            actor, "bill.head_changed", sentence, about=bill.id, after={"revision": str(revision.id), **rules}
        )
        if revision.materialization:
            families.make_head(revision.materialization.document)


def _make_current(bill: Bill, revision: Revision) -> None:
    earlier = bill.current
    if earlier:
        bill.revisions.filter(is_current=True).update(is_current=False)
    if bill.current_id or not revision.is_current:
        Revision.objects.filter(id=revision.id).update(is_current=True)
    revision.is_current, bill.current = True, revision
    bill.counterparty = revision.counterparty.survivor
    bill.entity = revision.entity and revision.entity.survivor
    coding.follow(bill, earlier)
    if earlier:
        itemising.follow(bill, earlier)


def settle(actor: Actor, bill: Bill, *, match: bool = True) -> None:
    """Everything that follows from a change of what the bill says. A caller with more to do may `match` it later."""
    paid_in = bill.currency != bill.head.currency and queries.paid_in_another_currency(bill)
    if paid_in and not bill.stop:
        bill.stop = Bill.State.ON_HOLD
        bill.stop_reason = f"Its payments were recorded in {paid_in}. Reverse them and record them again."
    ledger.refresh(bill)
    adjustments.link(actor, bill)
    accounts.ask_if_unverified(bill)
    if match:
        approving.by_policy(bill)


@transaction.atomic
def pin(*, actor: Actor, bill: Bill, revision_no: int | None) -> Bill:
    """With no revision, the ladder decides again."""
    actor.require(Right.REVIEW)
    bill = ledger.lock(bill)
    versions = queries.versions(bill)
    chosen = next((each for each in versions if each.revision_no == revision_no), None)
    if not versions or (revision_no is not None and chosen is None):
        raise Refused("The bill has no such revision standing.", code="unknown_revision")
    sentence = f"pinned revision {revision_no}" if chosen else "removed the pin"
    audit.record(actor, "bill.pinned", sentence, about=bill.id)
    why = "by pinning it" if chosen else "as the latest version"
    crown(actor, bill, chosen or latest(versions), pinned=bool(chosen), why=why)
    settle(actor, bill)
    return bill
