"""Two versions side by side, as text."""

from collections import Counter
from typing import Any

from aradus import money
from settlement.models import Line, Revision

MOST_LINES = 20


def side_by_side(
    old: Revision, old_lines: list[Line], new: Revision, new_lines: list[Line]
) -> dict[str, Any]:
    """Each value as [title, old, new], and the lines that only one of the two has."""
    before, after = _values(old), _values(new)
    had, has = (
        Counter(_line(each, old) for each in old_lines),
        Counter(_line(each, new) for each in new_lines),
    )
    return {
        "values": [[title, before[title], after[title]] for title in before if before[title] or after[title]],
        "old_lines": list((had - has).elements())[:MOST_LINES],
        "new_lines": list((has - had).elements())[:MOST_LINES],
    }


def _values(revision: Revision) -> dict[str, str]:
    amounts = {"Total": revision.total, "Tax": revision.tax, "Withholding": revision.withholding or None}
    days = {"Date": revision.issued_on, "Due date": revision.due_on}
    return {
        "Number": revision.number,
        **{
            title: "" if each is None else money.display(each, revision.currency)
            for title, each in amounts.items()
        },
        **{title: f"{day.day} {day:%b %Y}" if day else "" for title, day in days.items()},
        "Terms": revision.payment_terms,
        "Bank account": revision.bank_account,
        "Order": revision.order_number,
        "Party": str(revision.counterparty),
        "Our company": str(revision.entity or ""),
    }


def _line(line: Line, revision: Revision) -> str:
    quantity = "" if line.quantity is None else f"{money.plain(line.quantity)} ×"
    price = "" if line.unit_price is None else f"at {money.plain(line.unit_price, revision.currency)}"
    amount = "" if line.amount is None else f"= {money.plain(line.amount, revision.currency, grouped=True)}"
    return " ".join(filter(None, [quantity, line.sku, line.description, price, amount]))
