"""What a person types or clicks, turned into the form that the schemas ask for."""

import re
from decimal import Decimal
from unicodedata import normalize

from pipeline.reading.values import currencies, dates, numbers
from pipeline.reading.values.folding import fold


def parse(kind: str, text: str, *, day_first: bool | None = None) -> str:
    """Raises ValueError, in words for that person, when the text is not of this kind or is ambiguous."""
    text = " ".join(text.split())
    if kind == "date":
        return _date(text, day_first)
    if kind == "currency":
        return _currency(text)
    if kind in ("amount", "number"):
        return f"{_number(text, kind) + 0:f}"
    return text


def containers(text: str) -> list[str]:
    """Container numbers are printed with spaces and dashes inside them, and between them."""
    compact = re.sub(r"[\W_]", "", text).upper()
    return re.findall(r"[A-Z]{4}\d+", compact) if re.fullmatch(r"([A-Z]{4}\d+)+", compact) else [compact]


def _date(text: str, day_first: bool | None) -> str:
    written = dates.find(fold(text))
    if len(written) != 1:
        raise ValueError(f"“{text}” is not a date. Write it like 2026-03-04 or 4 March 2026.")
    (only,) = written
    if only.mark == ".":
        return only.read(True).isoformat()
    if only.ambiguous and day_first is None:
        one, other = (f"{day.day} {day:%B %Y}" for day in (only.read(True), only.read(False)))
        raise ValueError(f"“{text}” could be {one} or {other}. Write the month as a word.")
    return only.read(day_first is not False).isoformat()


def _currency(text: str) -> str:
    codes = currencies.meanings(text) or currencies.meanings(normalize("NFKC", text).upper())
    if not codes:
        raise ValueError(f"“{text}” is not a currency. Write its three-letter code, like EUR.")
    if len(codes) > 1:
        raise ValueError(f"“{text}” could be {' or '.join(codes[:3])}. Write the three-letter code.")
    return codes[0]


def _number(text: str, kind: str) -> Decimal:
    found = numbers.find(text, numbers.Style())
    only = found[0] if len(found) == 1 else None
    rest = text[: only.start] + text[only.end :] if only else ""
    # A click brings a neighbouring word along, but letters that touch the digits are a slip of the hand.
    touching = only and any(each.isalpha() for each in text[max(only.start - 1, 0) : only.end + 1])
    if not only or any(map(str.isdigit, rest)) or (touching and kind == "amount" and not only.currency):
        raise ValueError(
            f"“{text}” is not {'an amount' if kind == 'amount' else 'a number'}. Write it like 1234.50."
        )
    if only.ambiguous:
        fraction = only.value / 1000
        raise ValueError(
            f"“{text}” could be {only.value} or {fraction}. Write {only.value} or {fraction:.4f}."
        )
    return only.value
