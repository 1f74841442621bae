"""What the words beside an amount say that it is. They are read by their parts, so new captions work too."""

import re
from functools import lru_cache

from pipeline.reading import vocabulary
from pipeline.reading.values import currencies

Roles = dict[str, float]
"""How strongly a caption speaks for each role, from 0 to 3."""

WORD = re.compile(r"[^\W\d_]{3,}")
ASIDE = re.compile(r"\([^()]*\d[.,]\d\d[^()%]*\)")
"""A bracket that holds an amount of its own: "VAT 21% (base 85.20)"."""
SUMMING = frozenset({"total", "grand_total", "subtotal", "amount", "net", "gross", "due", "paid"})
TOTALLING = frozenset({"total", "grand_total"})
ALONE = ("carried", "previous", "change", "early_payment", "withholding")
"""Concepts that decide the role, whatever else the caption says."""
ENDS_TABLE = ("total", "net", "tax", "due", "previous", "tendered", "change", "rounding", "withholding")


@lru_cache(maxsize=5_000)
def roles_of(folded: str, ocr: bool = False) -> Roles:
    lexicon = vocabulary.lexicon("sums")
    folded = ASIDE.sub("", lexicon.mended(folded) if ocr else folded)
    matches = lexicon.scan(folded)
    unknown = unknown_words(folded, matches)
    trust = (1.0, 0.8, 0.6, 0.45)[unknown] if unknown < 4 else 0.3
    roles = _roles(
        [concept for each in matches for concept in sorted(each.concepts - {"filler"})], "%" in folded
    )
    return {role: strength * trust for role, strength in roles.items()}


def unknown_words(folded: str, matches: list[vocabulary.Match] | None = None) -> int:
    known = vocabulary.lexicon("sums").scan(folded) if matches is None else matches
    return sum(
        not any(each.start < word.end() and word.start() < each.end for each in known)
        and word[0].upper() not in currencies.CODES
        for word in WORD.finditer(folded)
    )


def ends_table(roles: Roles) -> bool:
    return any(roles.get(role, 0.0) >= 1.5 for role in ENDS_TABLE)


def _roles(concepts: list[str], has_rate: bool) -> Roles:
    said = set(concepts)
    if "count" in said and not said & {"tax", "amount", "grand_total", "due"}:
        return {"count": 2.0}
    if role := next((each for each in ALONE if each in said), None):
        return {role: 3.0}
    if "rounding" in said and "grand_total" not in said:
        return {"total": 3.0} if "total" in said else {"rounding": 3.0}
    if "tax" in said:
        return _with_tax(concepts, has_rate)
    if "paid" in said and not said & {"due", "tendered"}:
        return {"paid": 2.5, "total": 1.6 if said & TOTALLING else 0.7}
    for role in ("discount", "charge"):
        if role in said and not said & {"excluding", "including", "net", "due", "subtotal"}:
            return {role: 2.5}
        if role in said and "net" in said and concepts[0] == role:
            return {role: 2.5}
    return _plain(said)


def _plain(said: set[str]) -> Roles:
    if "due" in said:
        return {"due": 3.0, "total": 2.3 if said & TOTALLING else 2.0}
    if "tendered" in said:
        return {"tendered": 2.5, "total": 0.5}
    if "gross" in said:
        return {"total": 1.5 if "subtotal" in said else 2.8, "net": 0.8}
    if "base" in said:
        return {"net": 2.8}
    if "net" in said:
        # In South Asia and on till rolls the "net amount" is the final one.
        return {"net": 3.0, "total": 1.2}
    if "subtotal" in said:
        return {"net": 2.5, "total": 0.5}
    if "grand_total" in said:
        return {"total": 3.0, "net": 0.5}
    if "total" in said:
        return {"total": 2.3, "net": 1.0}
    return {"total": 1.0, "net": 0.6} if "amount" in said else {}


def _with_tax(concepts: list[str], has_rate: bool) -> Roles:
    said, lead = set(concepts), set(concepts[: concepts.index("tax")])
    summing = bool(lead & SUMMING)
    if "excluding" in said or "base" in said or (summing and "plus" in lead):
        return {"net": 3.0, "tax": 1.5} if "base" in said and has_rate else {"net": 3.0}
    if "gross" in lead:
        return {"total": 2.8}
    if summing and "including" in said:
        return {"total": 1.5 if "subtotal" in said else 3.0, "tax": 0.5}
    if summing and "included" in said:
        return {"total": 1.8, "tax": 1.8}
    if "including" in said:
        return {"tax": 2.0, "total": 0.3 if has_rate else 1.5}
    if lead & {"net", "subtotal"}:
        return {"net": 2.0, "tax": 1.0}
    if lead & {"grand_total", "due"} and "amount" not in said:
        return {"total": 2.0, "tax": 1.5}
    return {"tax": 3.0 if said & TOTALLING else 2.6}
