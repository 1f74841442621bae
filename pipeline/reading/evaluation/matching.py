"""When a value that was read is the same as its label."""

import re
import unicodedata
from collections import defaultdict
from decimal import Decimal, InvalidOperation
from functools import cache
from typing import Any

from pipeline.reading import schemas

Row = dict[str, Any]

TABLE_NUMBERS = {"line_items": ("quantity", "unit_price", "amount"), "tax_lines": ("rate", "base", "amount")}
"""The cells that make a row right, besides its description."""
TRADE_NUMBERS = {"pieces", "packages", "gross_weight_kg", "net_weight_kg"}
PLACES = {"port_of_loading", "port_of_discharge", "origin_airport", "destination_airport"}
IDENTIFIERS = {"vendor_tax_id", "buyer_tax_id", "bank_account"}
LEGAL_FORMS = {
    *("the", "co", "company", "corp", "corporation", "inc", "llc", "llp", "plc", "ltd", "limited"),
    *("private", "pvt", "pte", "pty", "sdn", "bhd", "gmbh", "mbh", "ag", "kg", "ohg", "ug", "gbr", "ev"),
    *("se", "sa", "sas", "sarl", "sl", "spa", "srl", "bv", "nv", "ab", "as", "oy"),
}


def is_right(field: str, value: Any, gold: Any) -> bool:
    """A gold of None means "not printed", and a list, outside tables, that any of its values is right."""
    if field in TABLE_NUMBERS:
        rows, gold_rows = value or [], gold or []
        return len(rows) == len(gold_rows) == len(right_rows(field, rows, gold_rows))
    if field == "container_numbers":
        return set(value or ()) == set(gold or ())
    if isinstance(gold, list):
        return any(is_right(field, value, each) for each in gold)
    if value is None or gold is None:
        return value is gold
    if is_numeric(field) and as_number(gold) is not None:  # a line's discount may be a percentage
        return as_number(value) == as_number(gold)
    if field in PLACES:
        return _same_place(_words(value), _words(gold))
    return _folded(field, value) == _folded(field, gold)


def right_rows(field: str, rows: list[Row], gold_rows: list[Row]) -> list[tuple[Row, Row]]:
    """Pairs each gold row with a row that was read right, in any order."""
    # Indexed by amount, so that thousands of rows do not take millions of comparisons.
    unmatched: dict[Decimal | None, list[Row]] = defaultdict(list)
    for row in rows:
        unmatched[as_number(row.get("amount"))].append(row)
    pairs = []
    for gold in gold_rows:
        amounts = _accepted_numbers(gold.get("amount")) or list(unmatched)
        candidates = ((amount, row) for amount in amounts for row in unmatched[amount])
        if match := next((pair for pair in candidates if _same_row(field, pair[1], gold)), None):
            unmatched[match[0]].remove(match[1])
            pairs.append((match[1], gold))
    return pairs


def _same_row(field: str, row: Row, gold: Row) -> bool:
    for cell in TABLE_NUMBERS[field]:
        accepted = _accepted_numbers(gold.get(cell))
        if accepted and as_number(row.get(cell)) not in accepted:
            return False
    if not gold.get("description"):
        return True
    # Where a description ends is a matter of taste, so half of the shorter one is enough.
    read, labelled = set(_words(row.get("description") or "")), set(_words(gold["description"]))
    return bool(read) and len(read & labelled) >= min(len(read), len(labelled)) / 2


def _accepted_numbers(gold: Any) -> list[Decimal | None]:
    return [] if gold is None else [as_number(each) for each in (gold if isinstance(gold, list) else [gold])]


def as_number(value: Any) -> Decimal | None:
    try:
        number = Decimal(str(value))
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def is_numeric(field: str) -> bool:
    return field in _numeric_fields()


@cache
def _numeric_fields() -> set[str]:
    properties = (each for name in schemas.SCHEMA_IDS for each in schemas.load(name)["properties"].items())
    return (
        TRADE_NUMBERS
        | {"tax_rate"}.union(*TABLE_NUMBERS.values())
        | {name for name, rule in properties if rule.get("x-kind") in ("amount", "number")}
    )


def _words(value: Any) -> list[str]:
    letters = unicodedata.normalize("NFKD", str(value).casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if c != "." and not unicodedata.combining(c)))


def _same_place(one: list[str], other: list[str]) -> bool:
    """A region or a country may follow the name."""
    shared = min(len(one), len(other))
    return shared > 0 and one[:shared] == other[:shared] and abs(len(one) - len(other)) <= 3


def _folded(field: str, value: Any) -> str:
    if field.endswith("_name"):
        return "".join(word for word in _words(value) if word not in LEGAL_FORMS)
    if field in IDENTIFIERS:
        return "".join(_words(value))
    return "".join(str(value).casefold().split()).lstrip("#")
