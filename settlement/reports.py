"""Ageing: open balances by how late they are. Amounts in different currencies are never added."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from django.db.models import Sum

from identity.models import Party
from settlement.models import ZERO, Bill
from settlement.rules import balance

LATEST_DAYS = (0, 30, 60, 90)
BUCKETS = {
    "not_due": "Not due",
    "days_1_30": "1–30 days",
    "days_31_60": "31–60 days",
    "days_61_90": "61–90 days",
    "days_over_90": "Over 90 days",
    "no_due_date": "No due date",
}
Group = tuple[str, UUID | None, str]


class Aged(NamedTuple):
    direction: str
    entity: Party | None
    currency: str
    buckets: dict[str, Decimal]

    @property
    def total(self) -> Decimal:
        return sum(self.buckets.values(), ZERO)


def ageing(today: date) -> list[Aged]:
    """Credit that is applied to no bill counts against what is owed."""
    groups: dict[Group, dict[str, Decimal]] = defaultdict(lambda: dict.fromkeys(BUCKETS, ZERO))
    names = list(BUCKETS)
    for group, due_on, amount in _owed():
        groups[group][names[bisect_left(LATEST_DAYS, (today - due_on).days) if due_on else -1]] += amount
    entities = Party.objects.in_bulk({entity_id for _, entity_id, _ in groups if entity_id})
    rows = [
        Aged(direction, entities[entity_id] if entity_id else None, currency, buckets)
        for (direction, entity_id, currency), buckets in groups.items()
    ]
    return sorted(rows, key=lambda each: (each.direction, str(each.entity or ""), each.currency))


def _owed() -> Iterator[tuple[Group, date | None, Decimal]]:
    """One pass over a covering index, and then the few bills whose balance falls due on several days."""
    columns = ("direction", "entity", "currency", "due_on")
    unpaid = Bill.objects.exclude(balance=ZERO).values_list(*columns)
    for direction, entity, currency, due_on, amount in unpaid.annotate(amount=Sum("balance")):
        yield (direction, entity, currency), due_on, amount
    scheduled = Bill.objects.exclude(schedule=[]).values_list(*columns, "schedule", "balance")
    for direction, entity, currency, due_on, schedule, owed in scheduled:
        for day, amount in balance.open_instalments(schedule, owed):
            yield (direction, entity, currency), due_on, -amount
            yield (direction, entity, currency), day, amount
