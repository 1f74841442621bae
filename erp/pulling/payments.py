"""A connected ERP alone says what is paid."""

from decimal import Decimal
from uuid import UUID, uuid4

from django.db.models import Q, QuerySet
from django.utils import timezone

from aradus.tenancy.actors import Actor
from erp import queries
from erp.books import ZERO, Document
from erp.models import Integration, Link
from settlement import ledger
from settlement.models import Bill, Payment
from settlement.payments import operations


def _standing() -> QuerySet[Payment]:
    return Payment.objects.filter(reverses=None, reversals=None)


def by_hand(bill: Bill) -> Decimal:
    """What was recorded before the ERP had the bill, on it or on the arrival notice that it replaced."""
    notices = bill.adjustments.filter(doc_class=Bill.Class.NOTICE).values_list("id", flat=True)
    paid = _standing().filter(bill__in=[bill.id, *notices]).exclude(key__startswith=operations.KEPT_KEY)
    return sum((each.amount for each in paid), ZERO)


def follow(link: Link, bill: Bill, posted: Document | None) -> None:
    """A credit that the ERP sets against a bill comes as a payment of the one and a refund of the other."""
    actor, key = (
        link.integration.actor,
        f"{operations.KEPT_KEY}{link.company.remote_id}:{link.kind}:{link.remote_id}:",
    )
    # A note's payments are kept on its invoice.
    recorded = list(_standing().filter(bill__in=[bill.id, bill.adjusts_id], key__startswith=key))
    sign = -1 if bill.doc_class == Bill.Class.CREDIT_NOTE else 1
    had, wanted = sign * sum((each.amount for each in recorded), ZERO), ZERO
    if posted and posted.paid and posted.currency == bill.currency:
        # The ERP counts the deposit, the tax withheld and what was recorded by hand too, sooner or later.
        apart = ledger.account(bill).deposit + bill.head.withholding
        paid = ZERO if posted.paid == apart else min(posted.paid, posted.total - apart)
        wanted = max(paid - sign * by_hand(bill), ZERO)
    if wanted < had:
        for payment in recorded:
            operations.reverse_payment(actor=actor, payment=payment, reason="it no longer stands there")
        had = ZERO
    if posted and wanted > had:
        operations.record_payment(
            actor=actor,
            bill=bill,
            amount=sign * (wanted - had),
            paid_on=min(posted.paid_on or timezone.localdate(), timezone.localdate()),
            reference=posted.name,
            key=key + uuid4().hex,
            allow_overpayment=True,
        )


def kept(actor: Actor, bill_ids: list[UUID]) -> dict[UUID, str]:
    """The bills that an ERP has, or will be sent once they are approved."""
    found: dict[UUID, str] = {}
    for company in queries.companies().select_related("integration__connection").defer("codes"):
        if actor == (erp := company.integration).actor:
            continue
        there = company.links.filter(~Q(remote_id=""), record__in=bill_ids).exclude(status=Link.Status.GONE)
        found |= dict.fromkeys(there.values_list("record", flat=True), str(erp))
        if erp.mode != Integration.Mode.DRY_RUN:
            going = queries.unbooked_bills().filter(queries.to_send(company), id__in=bill_ids)
            found |= dict.fromkeys(going.values_list("id", flat=True), str(erp))
    return found
