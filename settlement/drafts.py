"""A document's decided values, as the unsaved revision that they would become."""

from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from identity.models import Party
from settlement.models import Line, Revision


class Draft(NamedTuple):
    revision: Revision
    lines: list[Line]


def draft(values: dict[str, Any], entity: Party | None) -> Draft:
    revision = Revision(
        entity=entity,
        number=values["invoice_number"] or "",
        issued_on=_day(values["invoice_date"]),
        due_on=_day(values["due_date"]),
        **{name: values[name] or "" for name in ("currency", "payment_terms", "bank_account")},
        **{name: _decimal(values[name]) for name in ("subtotal", "tax", "total")},
    )
    lines = [
        Line(
            revision=revision,
            position=position,
            **{name: row[name] or "" for name in ("description", "sku", "unit")},
            **{name: _decimal(row[name]) for name in ("quantity", "unit_price", "tax_rate", "tax", "amount")},
        )
        for position, row in enumerate(values["line_items"], 1)
    ]
    return Draft(revision, lines)


def _day(text: str | None) -> date | None:
    return date.fromisoformat(text) if text else None


def _decimal(text: str | None) -> Decimal | None:
    return Decimal(text) if text else None
