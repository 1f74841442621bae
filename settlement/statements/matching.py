"""The rule that pairs a statement's lines with what we have recorded."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from django.db.models import TextChoices

from aradus.money import display
from settlement.rules import chain

CLEARING = timedelta(days=14)
"""How far the day on which they book a payment may be from ours."""


class Status(TextChoices):
    DIFFERING = "differing"
    MISSING_HERE = "missing_here", "Missing on our side"
    MISSING_THERE = "missing_there", "Missing on their side"
    MATCHED = "matched"


class Theirs(NamedTuple):
    row: int
    number: str
    day: date | None = None
    amount: Decimal | None = None
    """What raises our debt is positive."""
    outstanding: Decimal | None = None
    currency: str = ""
    kind: str = ""
    """`invoice`, `credit` or `payment`, where the statement says."""


@dataclass(frozen=True, eq=False)
class Ours:
    bill_id: UUID
    number: str
    day: date | None
    amount: Decimal
    currency: str
    balance: Decimal = Decimal(0)
    adjusted: Decimal = Decimal(0)
    """What notes have added to the balance. A supplier may not have netted them yet."""
    payments: frozenset[UUID] = frozenset()
    """Those that it is the sum of; empty for a bill or a note."""
    is_cancelled: bool = False
    is_applied: bool = False
    """A note whose amount is in its invoice's balance."""

    @property
    def is_payment(self) -> bool:
        return bool(self.payments)


class Finding(NamedTuple):
    status: Status
    theirs: Theirs | None
    ours: Ours | None
    remark: str = ""


def check(lines: Sequence[Theirs], ours: Sequence[Ours], as_of: date | None = None) -> list[Finding]:
    """A finding for each line, then for each open bill of ours that no line stands for."""
    pairs = _pair(lines, ours)
    first_rows: dict[tuple[str, Decimal | None], int] = {}
    for line in sorted(lines, key=lambda each: each.row not in pairs):
        first_rows.setdefault((chain.folded(line.number), line.amount), line.row)
    findings = []
    for line in lines:
        first = first_rows[chain.folded(line.number), line.amount]
        if line.row in pairs:
            findings.append(_compare(line, pairs[line.row]))
        elif line.number and first != line.row and first in pairs:
            findings.append(Finding(Status.DIFFERING, line, None, f"They list it twice: see row {first}."))
        else:
            remark = "We have recorded no such payment." if line.kind == "payment" else ""
            findings.append(Finding(Status.MISSING_HERE, line, None, remark))
    taken = set(pairs.values())
    return findings + [
        Finding(Status.MISSING_THERE, None, each)
        for each in ours
        if each.balance and each not in taken and not (as_of and each.day and each.day > as_of)
    ]


def _pair(lines: Sequence[Theirs], ours: Sequence[Ours]) -> dict[int, Ours]:
    """The surest evidence goes first over all lines, so that a weaker line cannot take another's bill."""
    bills, payments = (
        [each for each in ours if not each.is_payment],
        [each for each in ours if each.is_payment],
    )
    documents = [each for each in lines if each.kind != "payment"]
    paid = [each for each in lines if each.kind == "payment" or (not each.kind and (each.amount or 0) < 0)]
    pairs: dict[int, Ours] = {}
    spent: set[UUID] = set()

    def by(key: Callable[[Theirs | Ours], Hashable], theirs: Iterable[Theirs], among: Iterable[Ours]) -> None:
        free, taken = defaultdict(list), set(pairs.values())
        for each in among:
            if each not in taken and key(each):
                free[key(each)].append(each)
        for line in theirs:
            alike = [] if line.row in pairs else free[key(line)]
            if found := [each for each in alike if spent.isdisjoint(each.payments) and _may_be(line, each)]:
                pairs[line.row] = min(found, key=lambda each: (each.is_cancelled, _apart(line, each)))
                free[key(line)].remove(pairs[line.row])
                spent.update(pairs[line.row].payments)

    by(lambda each: each.number and (chain.folded(each.number), each.amount), documents, bills)
    by(lambda each: each.day and (each.day, each.amount), paid, payments)
    by(lambda each: each.amount, paid, payments)
    by(lambda each: chain.folded(each.number), documents, bills)
    by(lambda each: _digits(each.number) and (_digits(each.number), each.amount), documents, bills)
    by(lambda each: each.day and (each.day, each.amount), documents, bills)
    return pairs


def _digits(number: str) -> str:
    return re.sub(r"\D", "", number).lstrip("0")


def _apart(line: Theirs, ours: Ours) -> timedelta:
    return abs(line.day - ours.day) if line.day and ours.day else timedelta()


def _may_be(line: Theirs, ours: Ours) -> bool:
    if ours.is_payment:
        return _apart(line, ours) <= CLEARING and line.currency in ("", ours.currency)
    # A credit or a payment often carries the number of the invoice that it is for.
    credits_it = (line.amount or 0) < 0 < ours.amount
    return not credits_it and not chain.may_be_a_new_series(line.day, ours.day)


def _compare(line: Theirs, ours: Ours) -> Finding:
    if ours.is_payment:
        return Finding(Status.MATCHED, line, ours, f"Our payment on {ours.number}.")
    if difference := _difference(line, ours):
        return Finding(Status.DIFFERING, line, ours, difference)
    if chain.folded(line.number) != chain.folded(ours.number):
        return Finding(Status.MATCHED, line, ours, f"We have it as {ours.number}.")
    return Finding(
        Status.MATCHED, line, ours, "" if ours.balance or ours.amount < 0 else "We show it as paid."
    )


def _difference(line: Theirs, ours: Ours) -> str:
    def shown(amount: Decimal) -> str:
        return display(amount, ours.currency)

    open_amounts = (ours.balance, ours.balance - ours.adjusted, *([ours.amount] if ours.is_applied else []))
    # Some statements print a credit note without a sign, and some list only what is still open.
    sign = -1 if ours.amount < 0 and line.kind != "invoice" else 1
    if line.currency not in ("", ours.currency):
        return f"They have it in {line.currency}, we in {ours.currency}."
    if ours.is_cancelled:
        return "We have rejected or voided it."
    if _digits(line.number) != _digits(ours.number):
        return f"Same date and amount, but we have it as {ours.number or 'a bill with no number'}."
    if line.amount is not None:
        amount = sign * abs(line.amount)
        if amount != ours.amount and not (amount and amount in open_amounts and line.outstanding is None):
            return (
                f"They have {shown(abs(amount - ours.amount))} {'more' if amount > ours.amount else 'less'}."
            )
    if line.outstanding is not None and {line.outstanding, sign * line.outstanding}.isdisjoint(open_amounts):
        return f"They show {shown(line.outstanding)} as open, we {shown(ours.balance)}."
    return ""
