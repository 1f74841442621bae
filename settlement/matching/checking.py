"""Runs every check of a bill and keeps the result. The caller holds the bill's lock."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Q

from aradus import locks
from aradus.outbox import events
from aradus.policies.types import Options
from aradus.records import audit
from aradus.tenancy.actors import WORKER
from commercial.models import Order
from commercial.pairing import MILLIONTH
from settlement.matching import orders, questions
from settlement.matching.checks import Finding, checks
from settlement.matching.models import LineMatch
from settlement.matching.orders import Examined
from settlement.models import Bill

BILLED = "order.billed"
DIFFERED = "bill.differences_changed"
MATCHED = (Bill.Class.INVOICE, Bill.Class.CREDIT_NOTE, Bill.Class.DEBIT_NOTE)
CHECKED = (Bill.Class.INVOICE, Bill.Class.NOTICE)
MOST_NOTES = 5
Match = Bill.Match


class Result(NamedTuple):
    findings: list[Finding]
    examined: Examined | None = None
    has_orders: bool = True
    """Whether the organization has any. Most bills of one that has none pass here, at the cost of one query."""


def examine(bill: Bill, options: Options, *, lock: bool = False) -> Result:
    """A note is examined with its invoice, or alone while it has none."""
    if bill.is_cancelled or bill.adjusts_id:
        return Result([])
    is_invoice, has_orders = bill.doc_class == Bill.Class.INVOICE, Order.objects.exists()
    findings = [found for each in checks if bill.doc_class in CHECKED and (found := each.examine(bill))]
    if named := has_orders and bill.doc_class in MATCHED and orders.of(bill, is_claimed=bool(findings)):
        if lock:
            # The issuer's lock is not enough: another party may bill the same order.
            locks.hold_all("billing of order", sorted(str(each.id) for each in named))
        examined = orders.examine(bill, named, options)
    elif is_invoice and not findings and _lacks_order(bill, options):
        quoted = (
            f"Order {bill.head.order_number} is not recorded"
            if bill.head.order_number
            else "It quotes no order"
        )
        examined = Examined(
            Finding("No order", differences=[f"{quoted}, and this supplier's bills need one."])
        )
    else:
        return Result(findings, has_orders=has_orders)
    return Result([examined.finding, *findings], examined)


def _lacks_order(bill: Bill, options: Options) -> bool:
    return options["needs_order"] and bill.direction == Bill.Direction.PAYABLE


def refresh(bill: Bill, options: Options) -> list[Finding]:
    findings, examined, has_orders = examine(bill, options, lock=True)
    if has_orders:
        keep_matches(bill, examined)
    differences = [said for each in findings for said in each.differences]
    waiting = [said for each in findings for said in each.waiting]
    match = Match.DIFFERS if differences else Match.WAITING if waiting else Match.MATCHED if findings else ""
    notes = _shortened(differences or waiting)
    if Match.DIFFERS in (match, bill.match):
        questions.bring_up_to_date(bill, examined)
    if match != bill.match and match:
        titles = " and ".join(each.title[0].lower() + each.title[1:] for each in findings)
        sentence = f"checked it against {titles}: {' '.join(notes) or 'it matches.'}".removesuffix(".")
        audit.record(WORKER, "bill.checked", sentence, about=bill.id, after=match)
    if (match, notes) != (bill.match, bill.match_notes):
        if Match.DIFFERS in (match, bill.match):
            events.emit(DIFFERED, bill=str(bill.id))
        bill.match, bill.match_notes = match, notes
        bill.save(update_fields=["match", "match_notes"])
    return findings


def _shortened(notes: list[str]) -> list[str]:
    return notes[:MOST_NOTES] + [f"And {len(notes) - MOST_NOTES} more."] * (len(notes) > MOST_NOTES)


def keep_matches(bill: Bill, examined: Examined | None) -> None:
    rows = [
        LineMatch(
            bill=each.billed.bill,
            invoice=bill,
            line=each.billed.line,
            order_line=each.line,
            quantity=each.quantity.quantize(MILLIONTH),
            amount=each.amount.quantize(MILLIONTH),
        )
        for each in (examined.matches if examined else ())
    ]
    stored = LineMatch.objects.filter(Q(invoice=bill) | Q(bill__in=[bill, *bill.adjustments.all()]))
    before = list(stored.select_related("order_line"))
    if Counter(map(_content, before)) != Counter(map(_content, rows)):
        stored.delete()
        LineMatch.objects.bulk_create(rows)
        bill.adjustments.update(match="", match_notes=[])
        tell_others(bill, [*before, *rows], is_last=not before and bill.state == Bill.State.RECORDED)


def tell_others(bill: Bill, matches: Iterable[LineMatch], *, is_last: bool) -> None:
    """The orders' other bills have more or less left. A bill that `is_last` takes nothing from approved ones."""
    for order_id in {each.order_line.order_id for each in matches}:
        events.emit(BILLED, order=str(order_id), bill=str(bill.id), is_last=is_last)


def _content(match: LineMatch) -> tuple[object, ...]:
    return match.bill_id, match.invoice_id, match.line_id, match.order_line_id, match.quantity, match.amount
