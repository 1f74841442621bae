"""Counts and sums: what the older system says it has, what the folder held, and what the records come to."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from django.db.models import Case, Count, F, Sum, When

from aradus import money
from aradus.imports import columns
from aradus.imports.columns import Column
from commercial.models import Order
from erp.legacy import queries
from erp.legacy.models import LegacyRow, Migration
from settlement.importing import CURRENCY
from settlement.models import ZERO, Bill

CONTROLS = "totals"
GROUPS = ("parties", "orders", "shipments", "payables", "receivables", "documents")
MEASURES = ("count", "total", "outstanding")
COLUMNS = (
    Column("records", "what,table", columns.one_of({each: each for each in GROUPS}), required=True),
    CURRENCY,
    *(Column(name, parse="number") for name in MEASURES),
)


@dataclass
class Line:
    group: str
    currency: str
    measure: str
    control: Decimal | None = None
    folder: Decimal = ZERO
    excepted: Decimal = ZERO
    here: Decimal = ZERO
    faults: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return " ".join(filter(None, [self.group.capitalize(), self.currency, self.measure]))

    @property
    def shown(self) -> list[str]:
        unit = "" if self.measure == "count" else self.currency
        figures = (self.control, self.folder, self.excepted, self.here)
        return ["" if each is None else money.plain(each, unit, grouped=True) for each in figures]


HEADINGS = ("Older system", "Folder", "Not imported", "Aradus")


def lines() -> list[Line]:
    """Once a migration is committed, bills get paid and revised, so Aradus's own figures may move."""
    found: dict[tuple[str, str, str], dict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    for column, rows in _columns():
        for group, currency, *figures in rows:
            for measure, figure in zip(MEASURES, figures, strict=False):
                if figure is not None:
                    found[group, currency or "", measure][column] += Decimal(figure)
    keys = sorted(found, key=lambda key: (GROUPS.index(key[0]), key[1], MEASURES.index(key[2])))
    tallied = [Line(*key, **found[key]) for key in keys]  # type: ignore[arg-type]
    may_have_moved = Migration.objects.exclude(id__in=queries.uncommitted()).exists()
    for line in tallied:
        if line.control not in (None, line.folder):
            line.faults.append("The folder differs from the older system.")
        if line.folder - line.excepted != line.here and not may_have_moved:
            line.faults.append("Aradus differs from the folder.")
    return tallied


def _columns() -> Iterator[tuple[str, Any]]:
    latest = Migration.objects.exclude(controls=[]).order_by("id").last()
    yield "control", latest.controls if latest else []
    rows = LegacyRow.objects.values_list("counts_as", "currency")
    sums = (Count("id"), Sum("total"), Sum("outstanding"))
    yield "folder", rows.annotate(*sums)
    yield "excepted", rows.filter(record=None).annotate(*sums)
    unpriced = rows.exclude(table__in=("bills", "orders")).exclude(record=None)
    yield "here", unpriced.annotate(Count("id"))
    mapped = LegacyRow.objects.values("record")
    orders = Order.objects.filter(id__in=mapped).values_list("currency").annotate(*sums[:2])
    yield "here", (("orders", *each) for each in orders)
    signed = Case(When(doc_class=Bill.Class.CREDIT_NOTE, then=-F("total")), default="total")
    bills = Bill.objects.filter(id__in=mapped).values_list("direction", "currency")
    bills = bills.annotate(Count("id"), signed=Sum(signed), owed=Sum("balance"))
    yield "here", ((f"{direction}s", *rest) for direction, *rest in bills)
