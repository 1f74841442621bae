"""Payments, and how and when a bill is to be settled."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID, uuid4

from babel.numbers import get_currency_precision
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from aradus import locks, money
from aradus.errors import Conflict, Refused, invalid
from aradus.records import audit
from aradus.registry import Registry
from aradus.tenancy.actors import Actor
from settlement import ledger, queries
from settlement.approvals import accounts, approving, people
from settlement.models import ZERO, Bill, Payment, Settlement

KEPT_KEY = "erp:"
"""Starts the key of a payment that a `Keeper` reported."""
FORM_KEY = "form:"
"""Starts a key that only tells one showing of a form from another."""


class Keeper(NamedTuple):
    """Another system that may be the only one to say what is paid."""

    name: str
    kept: Callable[[Actor, list[UUID]], dict[UUID, str]]
    """Those of these bills whose payments it keeps from this actor, with its name."""


keepers = Registry[Keeper]()


def kept_elsewhere(actor: Actor, bills: Iterable[Bill]) -> dict[UUID, str]:
    ids = [each.id for each in bills]
    return {key: name for keeper in keepers for key, name in keeper.kept(actor, ids).items()}


def _require_unkept(actor: Actor, bill: Bill) -> None:
    if system := kept_elsewhere(actor, [bill]).get(bill.id):
        message = f"{system} keeps the payments of {bill}. Record it there, and it will appear here."
        raise Conflict(message, code="payments_kept_elsewhere")


@transaction.atomic
def record_payment(
    *,
    actor: Actor,
    bill: Bill,
    amount: Decimal,
    paid_on: date,
    method: str = Payment.Method.TRANSFER,
    reference: str = "",
    key: str = "",
    allow_overpayment: bool = False,
) -> Payment:
    """Records money that has moved, whatever the bill's state. A repeat answers with the first payment."""
    people.require_bookkeeper(actor)
    bill = ledger.lock(bill)
    bill = ledger.lock(bill.adjusts) if bill.adjusts else bill
    if earlier := _repeated(bill, amount, paid_on, reference, key):
        return earlier
    _require_unkept(actor, bill)
    _require_money(amount, bill)
    if method not in Payment.Method.values or method == Payment.Method.OFFSET:
        raise Refused("That is not a way of paying.", code="invalid", fields={"method": "Unknown."})
    if paid_on > timezone.localdate() + timedelta(days=366):
        raise Refused("That day is more than a year ahead.", code="invalid", fields={"paid_on": "Too late."})
    if not allow_overpayment:
        _require_owed(bill, amount)
    payment = _enter(actor, bill, amount, paid_on=paid_on, method=method, reference=reference, key=key)
    what = f"{'a payment' if amount > 0 else 'a refund'} of {money.display(abs(amount), bill.currency)}"
    audit.record(actor, "payment.recorded", f"recorded {what}", about=bill.id, after=str(payment.id))
    return payment


def _repeated(bill: Bill, amount: Decimal, paid_on: date, reference: str, key: str) -> Payment | None:
    if key:
        locks.hold("payment", key)
        if earlier := Payment.objects.filter(key=key).first():
            if (earlier.bill_id, earlier.amount) != (bill.id, amount):
                raise Conflict("That key was used for another payment.", code="idempotency_key_reused")
            return earlier
    same = bill.payments.filter(
        amount=amount, paid_on=paid_on, reference=reference, reverses=None, reversals=None
    )
    if key and not key.startswith(FORM_KEY):
        # A program's two keys say that there were two payments.
        same = same.filter(Q(key="") | Q(key__startswith=FORM_KEY))
    return same.first() if reference else None


def _require_money(amount: Decimal, bill: Bill) -> None:
    places = get_currency_precision(bill.currency)
    if not amount or (amount != round(amount, places) and amount != bill.balance):
        fault = f"Give an amount other than zero, with at most {places} decimals."
        raise invalid("amount", fault)


def _require_owed(bill: Bill, amount: Decimal) -> None:
    sums = ledger.account(bill)
    if bill.doc_class == Bill.Class.PROFORMA:
        most, least = bill.prepayment - sums.paid, -sums.paid
    else:
        most, least = bill.balance + sums.paid_elsewhere, min(bill.balance, -sums.paid)
    if amount > max(most, ZERO) or amount < min(least, ZERO):
        owed = money.display(bill.balance, bill.currency)
        raise Conflict(f"The balance of {bill} is {owed}. Confirm that it was overpaid.", code="overpayment")


def _enter(actor: Actor, bill: Bill, amount: Decimal, **details: object) -> Payment:
    payment = Payment.objects.create(
        **{"bill": bill, "amount": amount, "currency": bill.currency, **details, **actor.signature}
    )
    ledger.refresh_all({bill.id})
    bill.refresh_from_db()
    return payment


@transaction.atomic
def reverse_payment(*, actor: Actor, payment: Payment, reason: str) -> None:
    """Both halves of a set-off are reversed together."""
    people.require_bookkeeper(actor)
    approving.require_reason(reason)
    halves = Payment.objects.filter(**({"pair": payment.pair} if payment.pair else {"id": payment.id}))
    ledger.lock_issuers(*halves.values_list("bill__issuer", flat=True))
    if payment.key.startswith(KEPT_KEY):
        _require_unkept(actor, payment.bill)
    if payment.reverses_id or payment.reversals.exists():
        raise Conflict("This payment is already reversed, or is itself a reversal.", code="reversed")
    for each in halves.select_related("bill"):
        today = timezone.localdate()
        _enter(
            actor,
            each.bill,
            -each.amount,
            currency=each.currency,
            paid_on=today,
            method=each.method,
            reverses=each,
        )
        sentence = f"reversed the payment of {money.display(each.amount, each.currency)}: {reason}"
        audit.record(actor, "payment.reversed", sentence, about=each.bill_id, before=str(each.id))


@transaction.atomic
def set_off(*, actor: Actor, bill: Bill, other: Bill) -> Bill:
    """Uses what one bill is in credit to settle another, as far as both allow."""
    people.require_bookkeeper(actor)
    source = ledger.lock(bill)
    target = queries.peers(source).filter(id=other.id).first()
    amount = min(-source.balance, target.balance) if target else ZERO
    if target is None or amount <= 0:
        raise Refused(
            "A set-off takes a bill in credit and an unpaid one of the same companies.", code="unrelated"
        )
    for each in (source, target):
        _require_unkept(actor, each)
    details = {"paid_on": timezone.localdate(), "method": Payment.Method.OFFSET, "pair": uuid4()}
    for each, against, sign in ((source, target, -1), (target, source, 1)):
        _enter(actor, each, sign * amount, reference=against.number, **details)
        sentence = f"set off {money.display(amount, each.currency)} against {against}"
        audit.record(actor, "payment.set_off", sentence, about=each.id)
    return source


@transaction.atomic
def set_schedule(*, actor: Actor, bill: Bill, instalments: Sequence[tuple[date, Decimal]]) -> Bill:
    """The instalments add up to the balance. With none, it is due at once again."""
    people.require_bookkeeper(actor)
    bill = ledger.lock(bill)
    for _, amount in instalments:
        _require_money(max(amount, ZERO), bill)
    if instalments and sum(amount for _, amount in instalments) != bill.balance:
        owed = money.display(bill.balance, bill.currency)
        raise Refused(f"The instalments must add up to the balance, {owed}.", code="invalid")
    bill.schedule = [
        [day.isoformat(), money.plain(amount, bill.currency)] for day, amount in sorted(instalments)
    ]
    sentence = f"scheduled it in {len(instalments)} instalments" if instalments else "removed its schedule"
    audit.record(actor, "bill.scheduled", sentence, about=bill.id, after=bill.schedule)
    ledger.refresh(bill)
    return bill


@transaction.atomic
def set_settlement(*, actor: Actor, bill: Bill, settlement: str) -> Bill:
    """It outlasts revisions. A bill that thereby becomes one to transfer needs approval again."""
    people.require_bookkeeper(actor)
    bill = ledger.lock(bill)
    if bill.doc_class == Bill.Class.RECEIPT:
        raise Refused(
            "A receipt is always already paid. Change its type if it is an invoice.", code="invalid"
        )
    if settlement == Settlement.TRANSFER != bill.settlement:
        bill.head.approvals.update(is_revoked=True)
    bill.chosen_settlement = settlement
    sentence = f"set how it is settled: {Settlement(settlement).label.lower()}"
    audit.record(actor, "bill.settlement_set", sentence, about=bill.id)
    ledger.refresh(bill)
    accounts.ask_if_unverified(bill)
    return bill


@transaction.atomic
def raise_prepayment(*, actor: Actor, bill: Bill, amount: Decimal) -> Bill:
    """Sets how much of a proforma is to be paid in advance. It then needs approval, like any bill."""
    people.require_bookkeeper(actor)
    bill = ledger.lock(bill)
    if bill.doc_class != Bill.Class.PROFORMA:
        raise Refused("Only a proforma can raise a prepayment.", code="not_a_proforma")
    if not 0 <= amount <= bill.total:
        fault = f"A prepayment is at most the proforma's total, {money.display(bill.total, bill.currency)}."
        raise invalid("amount", fault)
    if amount:
        _require_money(amount, bill)
        approving.require_not_invoiced(bill)
    bill.prepayment = amount
    sentence = (
        f"raised a prepayment of {money.display(amount, bill.currency)}"
        if amount
        else "dropped the prepayment"
    )
    audit.record(actor, "bill.prepayment_raised", sentence, about=bill.id)
    ledger.refresh(bill)
    accounts.ask_if_unverified(bill)
    return bill
