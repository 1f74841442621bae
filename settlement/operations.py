"""Writes to bills. Each runs in the caller's transaction, under its lock on the issuer's bills."""

from django.db.models import Max

from aradus import money
from aradus.records import audit
from aradus.records import operations as records
from aradus.tenancy.actors import Actor
from identity.models import Party
from pipeline.records.models import Materialization
from settlement.chain import ChainKey
from settlement.drafts import Draft
from settlement.models import Bill, Line, Revision


def open_bill(*, key: ChainKey, counterparty: Party) -> Bill:
    chain = Bill.objects.filter(**key._asdict()).exclude(state=Bill.State.WITHDRAWN)
    series = (chain.aggregate(last=Max("series"))["last"] or 0) + 1
    return records.insert(Bill(**key._asdict(), series=series, counterparty=counterparty))


def revise(
    *, actor: Actor, bill: Bill, draft: Draft, materialization: Materialization, as_current: bool
) -> None:
    revision = draft.revision
    last = bill.revisions.aggregate(last=Max("revision_no"))["last"] if bill.current_id else 0
    if last and as_current:
        bill.revisions.filter(is_current=True).update(is_current=False)
    revision.bill, revision.materialization = bill, materialization
    revision.revision_no, revision.is_current = last + 1, as_current
    revision.save(force_insert=True)
    Line.objects.bulk_create(draft.lines)
    if as_current:
        bill.current = revision
        bill.save(update_fields=["current"])
    what = f"revision {revision.revision_no}" if last else "the bill"
    sentence = f"recorded {what} for {money.display(revision.total, revision.currency)}"
    audit.record(actor, "bill.revised", sentence, about=bill.id, after=str(revision.id))


def withdraw(*, actor: Actor, revision: Revision, replaced: bool) -> None:
    """For a revision whose document was corrected. If it was `replaced`, another is about to take its place."""
    bill = revision.bill
    bill.revisions.filter(id=revision.id).update(is_withdrawn=True)
    if replaced or not revision.is_current:
        return
    if previous := bill.revisions.filter(is_withdrawn=False).order_by("revision_no").last():
        bill.revisions.filter(id=revision.id).update(is_current=False)
        bill.revisions.filter(id=previous.id).update(is_current=True)
        bill.current = previous
    else:
        bill.state = Bill.State.WITHDRAWN
    bill.save(update_fields=["current", "state"])
    sentence = (
        f"withdrew revision {revision.revision_no}, because its document turned out to be something else"
    )
    audit.record(actor, "bill.withdrawn", sentence, about=bill.id, before=str(revision.id))
