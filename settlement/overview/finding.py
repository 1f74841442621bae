from collections.abc import Iterator
from datetime import datetime

from django.urls import reverse

from aradus import money
from aradus.console.search import Hit
from aradus.notices import Notice
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from settlement import queries
from settlement.models import Bill


def search(text: str, most: int) -> Iterator[Hit]:
    for bill in queries.live().filter(queries.matching(text))[:most]:
        yield Hit(str(bill), _path(bill), bill.get_state_display(), money.display(bill.total, bill.currency))


def to_approve(actor: Actor, period: tuple[datetime, datetime], most: int) -> Iterator[Notice]:
    if actor.may(Right.APPROVE):
        touched = audit.during(period).filter(action__startswith="bill.").exclude(actor_id=actor.id)
        for bill in queries.to_approve().filter(id__in=touched.values("business_object"))[:most]:
            yield Notice(f"{bill}: {money.display(bill.total, bill.currency)}", _path(bill))


def _path(bill: Bill) -> str:
    return reverse("admin:settlement_bill_change", args=[bill.id])
