"""Which differences between two versions of a bill matter. Wording and the order of lines do not."""

from collections import Counter
from collections.abc import Iterable

from settlement.models import Line, Revision

MATERIAL = {
    "total": "total",
    "tax": "tax",
    "currency": "currency",
    "issued_on": "date",
    "due_on": "due date",
    "payment_terms": "terms",
    "bank_account": "bank account",
    "entity_id": "buyer",
}


def changes(old: Revision, old_lines: Iterable[Line], new: Revision, new_lines: Iterable[Line]) -> list[str]:
    changed = [title for name, title in MATERIAL.items() if getattr(old, name) != getattr(new, name)]
    return changed + (["lines"] if _substance(old_lines) != _substance(new_lines) else [])


def _substance(lines: Iterable[Line]) -> Counter[object]:
    return Counter((line.sku, line.quantity, line.unit_price, line.amount) for line in lines)
