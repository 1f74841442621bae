"""What a check of a bill finds, and how near is near enough."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import QuerySet

from aradus import money
from aradus.policies.types import Options
from aradus.registry import Registry
from settlement import policies
from settlement.models import ZERO, Bill

HIGHEST_TAX = Decimal("0.3")
"""Of the net amount. No country's general rate is higher."""
ROUNDED = Decimal("0.005")
RECENT_BILLS = 50
Ground = Sequence[QuerySet[Any]]
"""The revisions that together bear a bill out, such as an order's and its receipts'. Each has an actor and `item`."""


class Row(NamedTuple):
    title: str
    billed: str
    agreed: str
    remark: str = ""
    differs: bool = False


@dataclass
class Finding:
    title: str
    url: str = ""
    rows: list[Row] = field(default_factory=list)
    differences: list[str] = field(default_factory=list)
    """Sentences for the approver. While there is one, no policy approves the bill."""
    waiting: list[str] = field(default_factory=list)
    """What has yet to happen before the bill can approve itself."""
    grounds: list[Ground] = field(default_factory=list)


@dataclass(frozen=True)
class Check:
    name: str
    examine: Callable[[Bill], Finding | None]
    """Only reads. It is given every invoice and arrival notice, and answers None where it does not apply."""


checks = Registry[Check]()


class Tolerance(NamedTuple):
    price_percent: Decimal = Decimal(0)
    quantity_percent: Decimal = Decimal(0)
    other_charges: Decimal = Decimal(0)
    rounding: Decimal = Decimal("0.01")

    @staticmethod
    def of(bill: Bill, options: Options | None = None) -> "Tolerance":
        options = options or policies.of_bill("order_matching", bill)
        return Tolerance(
            options["price_percent"],
            options["quantity_percent"],
            options["other_charges"],
            money.unit_of(bill.currency),
        )

    def agrees(self, billed: Decimal, agreed: Decimal) -> bool:
        return abs(billed - agreed) <= abs(agreed) * self.price_percent / 100 + self.rounding


def about_tax(bills: Sequence[Bill], agreed: Decimal | None = None) -> list[str]:
    """Lines are compared before tax, so the tax must not be where an overcharge hides."""
    rates = {each: rate for each in bills if (rate := tax_rate(each.head.tax, each.head.total))}
    if agreed is not None:
        highest, why = agreed + ROUNDED, f", and the order's {agreed:.1%}."
    elif rates and (usual := _approved_rate(bills[0])) is not None:
        highest, why = usual + ROUNDED, f", and at most {usual:.1%} on this supplier's approved bills."
    else:
        highest, why = HIGHEST_TAX, "."
    return [
        f"The tax on {each.number or 'it'} is {rate:.1%}{why}"
        for each, rate in rates.items()
        if rate > highest
    ]


def _approved_rate(bill: Bill) -> Decimal | None:
    """The highest of the supplier's earlier invoices to the same company of ours."""
    earlier = Bill.objects.filter(
        id__lt=bill.id,
        issuer=bill.issuer_id,
        doc_class=Bill.Class.INVOICE,
        entity=bill.entity_id,
        state__in=(Bill.State.APPROVED, Bill.State.PAID),
    )
    sums = earlier.order_by("-id").values_list("current__tax", "total")[:RECENT_BILLS]
    return max((tax_rate(*each) for each in sums), default=None)


def tax_rate(tax: Decimal | None, total: Decimal | None) -> Decimal:
    return tax / (total - tax) if tax and total and total > tax else ZERO
