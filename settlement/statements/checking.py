from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q

from aradus.errors import TooLarge
from aradus.imports.tables import Problem, Table
from identity.models import Party
from settlement import queries
from settlement.models import Bill, Payment
from settlement.statements import matching, reading
from settlement.statements.matching import Finding, Ours, Status

MAX_LINES = 10_000


class Result(NamedTuple):
    findings: list[Finding]
    problems: list[Problem]
    notes: list[str]

    @property
    def counts(self) -> dict[Status, int]:
        found = Counter(each.status for each in self.findings)
        return {status: found[status] for status in Status}


def check(table: Table, *, party: Party, entity: Party | None = None, as_of: date | None = None) -> Result:
    if len(table.lines) > MAX_LINES:
        raise TooLarge(f"The statement has over {MAX_LINES:,} lines. Split it by date.", code="too_large")
    lines, problems, notes = reading.read(table)
    if problems:
        notes.append("A bill on a row that could not be read shows as missing on their side.")
    return Result(matching.check(lines, list(_ours(party, entity)), as_of), problems, notes)


def _ours(party: Party, entity: Party | None) -> Iterator[Ours]:
    documents = queries.documents_of(party).filter(direction=Bill.Direction.PAYABLE)
    if entity:
        documents = documents.filter(Q(entity=entity) | Q(entity=None))
    owed = documents.filter(doc_class__in=(Bill.Class.INVOICE, *queries.NOTES))
    bills = list(owed.select_related(None).select_related("current").order_by("issued_on", "id"))
    adjusted: dict[UUID | None, Decimal] = defaultdict(Decimal)
    for bill in bills:
        adjusted[bill.adjusts_id] += 0 if bill.is_cancelled else bill.signed_total
    for bill in bills:
        yield Ours(
            *(bill.id, bill.number, bill.issued_on, bill.signed_total, bill.currency, bill.balance),
            adjusted=adjusted[bill.id],
            is_cancelled=bill.is_cancelled,
            is_applied=bill.adjusts_id is not None,
        )
    payments = Payment.objects.filter(
        bill__in=documents.values("id"), reverses=None, reversals=None, pair=None
    )
    yield from _transfers(list(payments.select_related("bill")))


def _transfers(payments: list[Payment]) -> Iterator[Ours]:
    """Each payment, and each day's sum: a supplier books a transfer for several bills as one line."""
    days = defaultdict(list)
    for each in payments:
        days[each.paid_on, each.currency].append(each)
    for group in [*([each] for each in payments), *(each for each in days.values() if len(each) > 1)]:
        first, numbers = group[0], ", ".join(each.bill.number for each in group)
        amount = -sum((each.amount for each in group), Decimal(0))
        yield Ours(
            first.bill_id,
            numbers,
            first.paid_on,
            amount,
            first.currency,
            payments=frozenset(each.id for each in group),
        )
