"""Near-duplicates: two documents of one issuer under different chain keys, for one amount or with one number."""

import re
from datetime import date
from enum import Enum
from typing import NamedTuple

from settlement.rules import chain, materiality
from settlement.rules.materiality import Facts

RECEIPT_DAYS = range(-7, 91)
"""How long after its invoice a receipt may be dated."""


class Likeness(Enum):
    NONE = 0
    POSSIBLE = 1
    LIKELY = 2


class Look(NamedTuple):
    number: str
    issued_on: date | None
    facts: Facts


def of_duplicates(one: Look, other: Look, *, close_days: int) -> Likeness:
    if chain.may_be_a_new_series(one.issued_on, other.issued_on):
        return Likeness.NONE
    days = abs((one.issued_on - other.issued_on).days) if one.issued_on and other.issued_on else None
    same = same_number(one.number, other.number)
    if not same and one.facts["total"] != other.facts["total"]:
        return Likeness.NONE
    if materiality.other_references(one.facts, other.facts) and not (same and days == 0):
        return Likeness.NONE
    close = _close_numbers(one.number, other.number)
    numberless = not (one.number and other.number)
    if same or ((close or numberless) and days == 0):
        changed = set(materiality.changes(one.facts, other.facts)) - {"date", "due date"}
        return Likeness.POSSIBLE if changed or (days or 0) > 20 else Likeness.LIKELY
    near = numberless if days is None else days <= close_days
    return Likeness.POSSIBLE if close or near else Likeness.NONE


def of_receipt(receipt: Look, invoice: Look) -> Likeness:
    """Whether the receipt is for the invoice."""
    if materiality.other_references(receipt.facts, invoice.facts):
        return Likeness.NONE
    if same_number(receipt.number, invoice.number):
        return Likeness.LIKELY
    if not (receipt.issued_on and invoice.issued_on):
        return Likeness.POSSIBLE
    days = (receipt.issued_on - invoice.issued_on).days
    return Likeness.LIKELY if days == 0 else Likeness.POSSIBLE if days in RECEIPT_DAYS else Likeness.NONE


def same_number(one: str, other: str) -> bool:
    """But for leading zeros, or characters that look alike."""
    return bool(one) and (_unpadded(one) == _unpadded(other) or chain.as_seen(one) == chain.as_seen(other))


def _close_numbers(one: str, other: str) -> bool:
    """The same figures with other letters, or with a suffix. The next number of a sequence is not close."""
    short, long = sorted((_figures(one), _figures(other)), key=len)
    return bool(short) and (short == long or (len("".join(short)) > 2 and short in (long[:-1], long[1:])))


def _figures(number: str) -> list[str]:
    return [each.lstrip("0") for each in re.findall(r"\d+", number)]


def _unpadded(number: str) -> str:
    return chain.folded(re.sub(r"(?<!\d)0+(?=\d)", "", number))
