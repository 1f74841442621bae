"""Whether a bill has reached the accounts. The mark is on its revision, so a changed bill is unposted again."""

from datetime import date

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from aradus.records import audit
from aradus.tenancy.actors import Actor
from settlement import ledger, queries
from settlement.approvals import people
from settlement.models import Bill, Revision


def unposted(day: date) -> QuerySet[Bill]:
    """Dated by that day and not in the accounts by then. A receipt or notice on an invoice is that invoice."""
    bills = queries.live().filter(dated(day), Q(adjusts=None) | Q(doc_class__in=queries.NOTES))
    bills = bills.filter(~Exists(Revision.objects.filter(id=OuterRef("current"), posted_on__lte=day)))
    return bills.exclude(stop__in=(Bill.State.REJECTED, Bill.State.VOID)).exclude(
        doc_class=Bill.Class.PROFORMA
    )


def dated(day: date, via: str = "") -> Q:
    return Q((f"{via}issued_on__lte", day)) | Q(
        (f"{via}issued_on", None), (f"{via}created_at__date__lte", day)
    )


@transaction.atomic
def mark_posted(*, actor: Actor, bill: Bill, posted_on: date | None) -> Bill:
    people.require_bookkeeper(actor)
    bill = ledger.lock(bill)
    bill.head.posted_on = posted_on
    bill.head.save(update_fields=["posted_on"])
    sentence = f"marked revision {bill.head.revision_no} as " + (
        f"posted on {posted_on}" if posted_on else "not posted"
    )
    audit.record(actor, "bill.posted", sentence, about=bill.id)
    return bill
