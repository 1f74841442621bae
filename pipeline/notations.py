"""The reader's numbers and dates, for the cells of an imported file."""

import re
from datetime import date
from decimal import Decimal
from typing import Any
from unicodedata import normalize

from aradus.imports.columns import Column, Notation
from pipeline.reading import typed
from pipeline.reading.values import currencies, dates, numbers
from pipeline.reading.values.folding import fold

DAY_FIRST = {"day-first": True, "month-first": False}
LAST_MARK = re.compile(r"([.,])(\d+)\D*$")
EXPONENT = re.compile(r"[-+]?\d(?:\.\d+)?e[-+]?0?\d", re.IGNORECASE)
DAY_COUNT = re.compile(r"\d{5}(?:[.,]\d+)?")
COMPACT_DATE = re.compile(r"(20\d\d)(\d\d)(\d\d)")


class Marked(Decimal):
    __slots__ = ("currencies",)
    currencies: tuple[str, ...]
    """What the sign or code beside it can mean; empty if it has none."""


def _only_number(text: str, decimal_mark: str = "") -> numbers.Number | None:
    """None unless the text is one number, with at most a sign and a currency."""
    found = numbers.find(text, numbers.Style(decimal_mark or None))
    if len(found) != 1 or found[0].percent or (text[: found[0].start] + text[found[0].end :]).strip("+ "):
        return None
    return found[0]


def _decimal_mark(text: str) -> str:
    number, last = _only_number(text), LAST_MARK.search(text)
    if number is None or number.ambiguous or last is None:
        return ""
    return last[1] if number.decimals else ".,"[last[1] == "."]


def _number(cell: Any, decimal_mark: str) -> Marked:
    if isinstance(cell, Decimal) or EXPONENT.fullmatch(
        text := " ".join(normalize("NFKC", str(cell)).split())
    ):
        text, decimal_mark = f"{round(Decimal(cell), 6) if abs(Decimal(cell)) < 1e15 else cell:f}", "."
    number = _only_number(text, decimal_mark)
    if number is None:
        raise ValueError(f"“{cell}” is not a number. Write it like 1234.50.")
    if number.ambiguous:
        raise ValueError(
            f"“{cell}” could be {number.value} or {number.value / 1000}. "
            "Write it with two or four decimals, or say which decimal mark the file uses."
        )
    # The reader takes "(5)" for a footnote; in a column of numbers it is negative.
    marked = Marked(numbers.plain(-abs(number.value) if "(" in text else number.value))
    marked.currencies = currencies.meanings(number.currency)
    return marked


def _date_order(text: str) -> str:
    for written in dates.find(fold(text)):
        if not written.month_first:
            return "day-first"
        if not written.day_first:
            return "month-first"
    return ""


def _date(cell: Any, order: str) -> date:
    if isinstance(cell, date) and cell.year in dates.YEARS:
        return cell
    if DAY_COUNT.fullmatch(str(cell)):
        raise ValueError(
            f"“{cell}” is a spreadsheet's count of days. Format the column as dates and save again."
        )
    text = "-".join(compact.groups()) if (compact := COMPACT_DATE.fullmatch(str(cell))) else str(cell)
    if order == "month-first":
        # With nothing else to go by, dots mean that the day leads.
        text = text.replace(".", "/")
    return date.fromisoformat(typed.parse("date", text, day_first=DAY_FIRST.get(order)))


NUMBER = Notation("number", _decimal_mark, _number)
DATE = Notation("date", _date_order, _date)


CURRENCY = Column("currency", "ccy,curr,wahrung,devise", lambda cell: typed.parse("currency", str(cell)))
