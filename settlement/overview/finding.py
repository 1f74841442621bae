from collections.abc import Iterator
from datetime import datetime

from aradus import money
from aradus.console.search import Hit
from aradus.notices import Notice
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from settlement import queries


def search(text: str, most: int) -> Iterator[Hit]:
    for bill in queries.live().filter(queries.matching(text))[:most]:
        yield Hit(
            str(bill),
            bill.get_absolute_url(),
            bill.get_state_display(),
            money.display(bill.total, bill.currency),
        )


def to_approve(actor: Actor, period: tuple[datetime, datetime], most: int) -> Iterator[Notice]:
    if actor.may(Right.APPROVE):
        touched = audit.during(period).filter(action__startswith="bill.").exclude(actor_id=actor.id)
        for bill in queries.to_approve().filter(id__in=touched.values("business_object"))[:most]:
            yield Notice(f"{bill}: {money.display(bill.total, bill.currency)}", bill.get_absolute_url())
