"""The check of a bill against its orders. It only reads."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from aradus.policies.types import Options
from commercial import pairing, terms
from commercial import queries as commercial
from commercial.models import Order, OrderLine, Received, Revision
from identity.models import PartyRole
from pipeline.linking import queries as linking
from settlement.matching import billed, queries
from settlement.matching.checks import Finding, Ground, Tolerance, about_tax, tax_rate
from settlement.matching.comparing import ORDERED, Billed, Comparison, Match
from settlement.matching.models import LineMatch, Rematch
from settlement.models import ZERO, Bill, Line


class Examined(NamedTuple):
    finding: Finding
    orders: Sequence[Order] = ()
    matches: Sequence[Match] = ()


def side_of(bill: Bill) -> str:
    return Order.Side.PURCHASE if bill.direction == Bill.Direction.PAYABLE else Order.Side.SALE


def rematch_of(bill: Bill) -> Rematch | None:
    latest = bill.rematches.order_by("id").last()
    return latest if latest and latest.quoted == bill.head.order_number else None


def of(bill: Bill, *, is_claimed: bool = False) -> list[Order]:
    """`is_claimed` says that it bills something else, as a forwarder does who quotes our order's number."""
    orders = commercial.orders().filter(side=side_of(bill)).order_by("issued_on", "number_key")
    if rematch := rematch_of(bill):
        return list(orders.filter(id__in=rematch.orders))
    item_id = bill.head.printings.values_list("item", flat=True).first()
    pins = linking.pins(item_id) if item_id else {}
    found = [each for each in orders.filter(id__in=pins) if pins[each.id]]
    for number in billed.quoted(bill, list(bill.head.lines.all())):
        named = [
            each for each in orders.filter(number_key__in=commercial.spellings(number)) if each.id not in pins
        ]
        theirs = [each for each in named if each.counterparty_id == bill.counterparty_id]
        if named and not theirs and (is_claimed or not _may_pass_for_the_seller(bill)):
            continue
        ours = [each for each in theirs if each.entity_id == bill.entity_id]
        found += [commercial.nearest(ours or theirs or named, bill.issued_on)] if named else []
    return list(dict.fromkeys(found))


def _may_pass_for_the_seller(bill: Bill) -> bool:
    is_forwarder = bill.counterparty.roles.filter(role=PartyRole.Role.FORWARDER).exists()
    return bill.direction == Bill.Direction.PAYABLE and not is_forwarder


def examine(bill: Bill, orders: list[Order], options: Options) -> Examined:
    lines = commercial.lines_of(orders)
    comparison = Comparison(queries.standings(bill, lines), bill.currency, Tolerance.of(bill, options))
    notes = [each for each in bill.adjustments.order_by("issued_on", "number_key") if _counts(each)]
    for each in (bill, *notes):
        if rows := _billed(each, comparison, lines):
            comparison.take(rows)
    is_purchase = bill.direction == Bill.Direction.PAYABLE and bill.doc_class == Bill.Class.INVOICE
    charges = {each.id: terms.number(each.head.values["charges"]) or ZERO for each in orders}
    finding = comparison.conclude(options["match_against"] if is_purchase else ORDERED, charges)
    finding.title = f"Order{'s' * (len(orders) > 1)} {', '.join(each.number for each in orders)}"
    finding.url = orders[0].get_absolute_url()
    finding.differences[:0] = [said for each in orders for said in _about_the_order(bill, each)]
    taxes = {each: terms.number(each.head.values["tax"]) for each in orders}
    agreed = None if None in taxes.values() else max(tax_rate(tax, each.total) for each, tax in taxes.items())
    finding.differences += about_tax([bill, *notes], agreed)
    finding.grounds = list(map(_ground, orders))
    return Examined(finding, orders, [each for matches in comparison.matches.values() for each in matches])


def _counts(note: Bill) -> bool:
    return note.doc_class != Bill.Class.RECEIPT and not note.is_cancelled


def _billed(bill: Bill, comparison: Comparison, order_lines: list[OrderLine]) -> list[Billed]:
    lines: list[Line] = list(bill.head.lines.select_related("product"))
    if not any(each.amount for each in lines) and (whole := _all_of_it(bill, comparison)):
        return billed.whole(bill, whole)
    rematch = rematch_of(bill)
    earlier = dict(LineMatch.objects.filter(bill=bill, quantity__gt=0).values_list("line", "order_line"))
    # What has been approved keeps its line even if the order is reworded, or its goods could be billed again.
    kept = earlier if bill.state != Bill.State.RECORDED else {}
    return billed.of(bill, lines, order_lines, rematch.lines if rematch else {}, kept)


def _all_of_it(bill: Bill, comparison: Comparison) -> dict[OrderLine, tuple[Decimal, Decimal]]:
    """With no lines, a bill can only be for all that is left, and a credit note for all of its invoice."""
    if bill.doc_class == Bill.Class.INVOICE:
        left = {line: pairing.ordered(line) - each.taken for line, each in comparison.standings.items()}
        whole = {line: (count, count * (line.net_price or 0)) for line, count in left.items() if count > 0}
    elif bill.doc_class == Bill.Class.CREDIT_NOTE:
        whole = {line: (comparison.quantity(line), comparison.amount(line)) for line in comparison.matches}
    else:
        return {}
    net, worth = bill.head.total - (bill.head.tax or 0), sum(amount for _, amount in whole.values())
    is_reversal = bill.adjusts is not None and bill.adjusts.total == bill.total
    return whole if is_reversal or abs(net - worth) <= comparison.tolerance.rounding else {}


def strangers(bill: Bill, orders: Sequence[Order]) -> list[Order]:
    return [each for each in orders if each.counterparty_id != bill.counterparty_id]


def _about_the_order(bill: Bill, order: Order) -> list[str]:
    faults = {
        f"was placed with {order.counterparty}, not {bill.counterparty}": strangers(bill, [order]),
        f"is {order.entity}'s, and the bill {bill.entity}'s": len({order.entity_id, bill.entity_id} - {None})
        > 1,
        "is cancelled": order.state == Order.State.CANCELLED,
    }
    return [f"Order {order.number} {said}." for said, is_so in faults.items() if is_so]


def _ground(order: Order) -> Ground:
    brought = Received.objects.filter(order_line__order=order).values("source__order__current")
    return Revision.objects.filter(id=order.head.id), Revision.objects.filter(id__in=brought)
