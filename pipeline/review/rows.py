"""Joining two rows of a table."""

from collections.abc import Mapping
from decimal import Decimal

from pipeline.reading.schemas import Schema

Row = Mapping[str, str | None]


def merged(columns: Mapping[str, Schema], upper: Row, lower: Row) -> dict[str, str | None]:
    """Text is joined and amounts are added. Where both rows count something, only like is added to like."""
    row: dict[str, str | None] = {}
    alike = all(upper.get(name) == lower.get(name) for name in ("unit", "unit_price"))
    for name, rule in columns.items():
        one, other = upper[name], lower[name]
        if one is None or other is None:
            row[name] = one or other
        elif rule["x-kind"] == "text":
            row[name] = f"{one} {other}"
        elif rule["x-kind"] == "amount" or (name == "quantity" and alike):
            row[name] = f"{Decimal(one) + Decimal(other):f}"
        else:
            row[name] = one if one == other and name != "quantity" else None
    return row
