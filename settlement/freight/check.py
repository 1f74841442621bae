"""A forwarder's bill against the quote that was booked for its shipment."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from django.urls import reverse

from aradus import money
from logistics.freight import comparison, rates
from logistics.freight import queries as freight
from logistics.freight.exchange import Exchange
from logistics.freight.models import QuoteRevision
from settlement.freight import pairing, queries
from settlement.freight.pairing import Billed, Pair
from settlement.matching.checks import Finding, Row, Tolerance, about_tax
from settlement.models import Bill


def examine(bill: Bill) -> Finding | None:
    if bill.direction != Bill.Direction.PAYABLE or not (shipments := list(queries.shipments_of(bill))):
        return None
    booked = freight.booked().filter(shipment__in=shipments, revision__quote__forwarder=bill.counterparty_id)
    if not (bookings := list(booked)):
        return None
    day, exchange, tolerance = _day(bill), rates.exchange(), Tolerance.of(bill)
    others = queries.bills_on(each.shipment_id for each in bookings if each.shipment_id)
    charges = pairing.pair(
        [charge for each in bookings for charge in each.agreed], list(_billed(bill, others, exchange))
    )
    rows, differences = [], []
    for charge in charges:
        # A charge that is not on this bill needs no rate.
        quoted = [each for each in charge.quoted if charge.here or each.currency == bill.currency]
        amounts = [comparison.converted(each, bill.currency, day, exchange) for each in quoted]
        agreed = comparison.total(amounts) if quoted == charge.quoted else None
        sentence = pairing.difference(charge, agreed, bill.currency, tolerance.agrees)
        rows.append(_row(charge, agreed, bill.currency, differs=bool(sentence)))
        differences += [sentence] if sentence else []
    if not bill.head.lines.exists():
        differences = ["It lists no charges, so it cannot be checked against the quote."]
    quotes = ", ".join(dict.fromkeys(each.revision.quote.number for each in bookings))
    return Finding(
        f"Freight quote {quotes}" + (f", at {'; '.join(exchange.stated)}" if exchange.stated else ""),
        reverse("admin:logistics_freightquote_change", args=[bookings[0].revision.quote_id]),
        rows,
        differences
        + about_tax([bill, *(each for each in others if each.adjusts_id == bill.id)])
        + exchange.lacking,
        grounds=[[QuoteRevision.objects.filter(id=each.revision_id)] for each in bookings],
    )


def _day(bill: Bill) -> date:
    return bill.issued_on or bill.created_at.date()


def _billed(bill: Bill, on_shipment: list[Bill], exchange: Exchange) -> Iterator[Billed]:
    """Of two bills for one charge, both are marked: either may have been paid before the other came."""
    theirs = {each.id: each for each in (*on_shipment, bill) if each.counterparty_id == bill.counterparty_id}
    for each in theirs.values():
        invoice = theirs.get(each.adjusts_id or each.id, each)
        name = (
            "" if invoice == bill else f"{invoice.get_doc_class_display().lower()} {invoice.number}".strip()
        )
        for part, amount in queries.charged(each):
            if converted := exchange.convert(amount, each.currency, bill.currency, _day(bill)):
                yield Billed(part.title, converted, name)


def _row(charge: Pair, agreed: Decimal | None, currency: str, *, differs: bool) -> Row:
    foreign = [
        money.display(each.amount, each.currency)
        for each in charge.quoted
        if each.currency != currency and each.amount is not None
    ]
    remarks = [f"Quoted as {' and '.join(foreign)}"] if foreign else []
    remarks += [f"Billed on {each}" for each in charge.elsewhere]
    remarks += (
        ["After credit"] if any(each.amount < 0 and not each.elsewhere for each in charge.billed) else []
    )
    return Row(
        charge.title,
        money.display(charge.here, currency) if charge.here else "",
        money.display(agreed, currency) if agreed is not None and charge.quoted else "",
        ". ".join(remarks),
        differs,
    )
