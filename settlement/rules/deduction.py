"""How prepayments are shared out among the invoices that follow them."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple
from uuid import UUID


class Side(NamedTuple):
    """A proforma with what was prepaid on it, or an invoice with the most that it can take."""

    id: UUID
    issued_on: date
    total: Decimal
    amount: Decimal
    order: str = ""
    numbers: frozenset[str] = frozenset()
    prints_a_deposit: bool = False


def follows(invoice: Side, proforma: Side) -> bool:
    other_order = invoice.order and proforma.order and invoice.order != proforma.order
    return _names(invoice, proforma) or (invoice.issued_on >= proforma.issued_on and not other_order)


def belongs(invoice: Side, proforma: Side) -> bool:
    """More than coming after it."""
    return _names(invoice, proforma) or (follows(invoice, proforma) and invoice.total == proforma.total)


def share_out(proformas: Sequence[Side], invoices: Sequence[Side]) -> dict[UUID, Decimal]:
    """What each invoice takes and each proforma gives. The closest pairs go first, then the oldest."""
    shares = {each.id: Decimal(0) for each in (*proformas, *invoices)}
    pairs = [
        (invoice, proforma) for proforma in proformas for invoice in invoices if follows(invoice, proforma)
    ]
    for pair in sorted(pairs, key=lambda pair: _closeness(*pair)):
        share = max(min(each.amount - shares[each.id] for each in pair), Decimal(0))
        for each in pair:
            shares[each.id] += share
    return shares


def _names(invoice: Side, proforma: Side) -> bool:
    return bool(invoice.numbers & proforma.numbers or (invoice.order and invoice.order == proforma.order))


def _closeness(invoice: Side, proforma: Side) -> tuple[Any, ...]:
    unlike = (not _names(invoice, proforma), not invoice.prints_a_deposit, not belongs(invoice, proforma))
    return (*unlike, invoice.issued_on, proforma.issued_on, sorted(invoice.numbers), invoice.id, proforma.id)
