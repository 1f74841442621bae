"""The last day of a discount for early payment, from a document's terms."""

import re
from datetime import date, timedelta

SHORTHAND = re.compile(
    r"\b\d(?:\.\d+)?\s*%?\s*/\s*(\d{1,2})\s*,?\s*(?:net|n/)|\b\d(?:\.\d+)?%\s+(\d{1,2})\s*,?\s*net"
)
DISCOUNT = re.compile(r"discount|skonto|escompte|descuento|sconto|korting|desconto|slev")
DAYS = re.compile(r"\b(\d{1,3})\s*(?:day|tag|jour|d[ií]a|giorn|dag|dn)")


def discount_until(terms: str | None, issued_on: str | None) -> date | None:
    terms = (terms or "").casefold()
    if short := SHORTHAND.search(terms):
        days = [short[1] or short[2]]
    else:
        days = DAYS.findall(terms) if "%" in terms and DISCOUNT.search(terms) else []
    return date.fromisoformat(issued_on) + timedelta(days=min(map(int, days))) if days and issued_on else None
