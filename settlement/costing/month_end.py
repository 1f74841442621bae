"""What was open on a day, by the dates on the papers. Amounts are in their own currencies, and never added across."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Case, Count, F, Q, QuerySet, Sum, When
from django.utils import timezone

from aradus import money
from commercial.models import Order, OrderLine, Received, net_price
from identity.models import Party
from logistics.shipments.models import Allocation, Shipment
from settlement.costing.posting import dated, unposted
from settlement.matching.models import LineMatch
from settlement.models import ZERO, Bill

SECTIONS = {
    "in_transit": "Goods in transit",
    "received_not_billed": "Received but not billed",
    "bills_not_posted": "Bills not posted",
    "sales_not_posted": "Sales invoices not posted",
}
UNPOSTED: dict[str, str] = {
    Bill.Direction.PAYABLE: "bills_not_posted",
    Bill.Direction.RECEIVABLE: "sales_not_posted",
}
DESCRIBED = (
    *("id", "description", "sku", "unit", "order"),
    *(f"order__{each}" for each in ("number", "issued_on", "currency", "entity", "counterparty__name")),
)


class Open(NamedTuple):
    """Part of an order's line, at the order's price. It starts with the columns that are `DESCRIBED`."""

    order_line: UUID
    description: str
    sku: str
    unit: str
    order: UUID
    order_number: str
    issued_on: date | None
    currency: str
    entity: UUID | None
    supplier: str
    quantity: Decimal
    amount: Decimal | None


class Total(NamedTuple):
    entity: Party | None
    section: str
    currency: str
    items: int
    amount: Decimal

    @property
    def title(self) -> str:
        return SECTIONS[self.section]


class MonthEnd:
    def __init__(self, day: date | None = None, entity: Party | None = None) -> None:
        """With no day, the last of the month before this one."""
        self.day = day = day or timezone.localdate().replace(day=1) - timedelta(days=1)
        ours = {"entity": entity} if entity else {}
        self.unposted = unposted(day).filter(**ours)
        afloat = Shipment.objects.filter(_departed(day), is_withdrawn=False, allocations=None, **ours)
        self.unvalued = afloat.exclude(tracking__delivered_on__lte=day).exclude(
            direction=Shipment.Direction.EXPORT
        )
        shipped = _by_line(Allocation.objects.filter(_departed(day, "shipment__")))
        # A goods receipt is the better witness. Only a line with none goes by its shipments' delivery.
        arrived = _by_line(Allocation.objects.filter(shipment__tracking__delivered_on__lte=day))
        arrived |= _by_line(Received.objects.filter(dated(day, "source__order__")))
        billed = _by_line(LineMatch.objects.filter(dated(day, "bill__")))
        ordered = {"order__entity": entity} if entity else {}
        self.in_transit = list(_open(shipped, arrived, order__state=Order.State.OPEN, **ordered))
        self.received_not_billed = list(_open(arrived, billed, **ordered))

    @property
    def goods(self) -> dict[str, list[Open]]:
        return {"in_transit": self.in_transit, "received_not_billed": self.received_not_billed}

    @property
    def totals(self) -> list[Total]:
        sums: dict[tuple[UUID | None, str, str], list[Any]] = defaultdict(lambda: [0, ZERO])
        for key, items, amount in self._amounts():
            sums[key] = [sums[key][0] + items, sums[key][1] + amount]
        entities = Party.objects.in_bulk({key[0] for key in sums if key[0]})
        found = [Total(entities.get(key[0]), *key[1:], *sum_) for key, sum_ in sums.items()]
        return sorted(
            found,
            key=lambda each: (str(each.entity or ""), list(SECTIONS).index(each.section), each.currency),
        )

    def _amounts(self) -> Iterator[tuple[tuple[UUID | None, str, str], int, Decimal]]:
        for section, goods in self.goods.items():
            for each in goods:
                yield (each.entity, section, each.currency), 1, each.amount or ZERO
        signed = Case(When(doc_class=Bill.Class.CREDIT_NOTE, then=-F("total")), default="total")
        grouped = self.unposted.order_by().values_list("entity", "direction", "currency")
        for entity, direction, currency, items, amount in grouped.annotate(n=Count("*"), sum=Sum(signed)):
            yield (entity, UNPOSTED[direction], currency), items, amount


def _departed(day: date, via: str = "") -> Q:
    """A booking's date is only a plan, so the shipment's own date counts once it has a transport document."""
    as_printed = Q((f"{via}tracking__departed_on", None), (f"{via}shipped_on__lte", day)) & ~Q(
        (f"{via}bl_number", "")
    )
    return Q((f"{via}tracking__departed_on__lte", day)) | as_printed


def _by_line(rows: QuerySet[Any]) -> dict[UUID, Decimal]:
    return dict(rows.order_by().values_list("order_line").annotate(Sum("quantity")))


def _open(gone: dict[UUID, Decimal], come: dict[UUID, Decimal], **of_orders: Any) -> Iterator[Open]:
    left = {line_id: rest for line_id, each in gone.items() if (rest := each - come.get(line_id, ZERO)) > 0}
    lines = OrderLine.objects.filter(id__in=left, order__side=Order.Side.PURCHASE, **of_orders)
    for *described, ordered, unit_price, amount in lines.order_by(
        "order__issued_on", "order", "position"
    ).values_list(*DESCRIBED, "quantity", "unit_price", "amount"):
        part = Open._make((*described, left[described[0]], None))
        if (price := net_price(ordered, unit_price, amount)) is not None:
            value = (part.quantity * price).quantize(money.unit_of(part.currency), ROUND_HALF_UP)
            part = part._replace(amount=value)
        yield part
