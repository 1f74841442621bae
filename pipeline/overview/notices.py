from collections.abc import Iterator
from datetime import datetime

from django.db.models import QuerySet

from aradus.notices import Notice
from aradus.records import audit
from aradus.records.models import AuditEvent
from aradus.tenancy.actors import Actor, Right
from pipeline.inbox import queries
from pipeline.inbox.models import WorkItem
from pipeline.rules.routing import ROUTED

Period = tuple[datetime, datetime]


def assigned(actor: Actor, period: Period, most: int) -> Iterator[Notice]:
    given = audit.during(period).filter(action__in=["item.assignee_id", ROUTED], after=str(actor.id))
    for item in _still("Open", given.exclude(actor_id=actor.id)).filter(assignee=actor.id)[:most]:
        yield _notice(item, item.failure or item.wanted)


def failed(actor: Actor, period: Period, most: int) -> Iterator[Notice]:
    """Admins hear of every failure, and others of the files that they sent in."""
    items = _still("Failed", audit.during(period).filter(action="item.failed"))
    for item in (items if actor.may(Right.ADMINISTER) else items.filter(delivery__actor_id=actor.id))[:most]:
        yield _notice(item, item.failure)


def _still(tab: str, events: QuerySet[AuditEvent]) -> QuerySet[WorkItem]:
    return queries.items().filter(queries.in_tab(tab), id__in=events.values("business_object")).order_by("id")


def _notice(item: WorkItem, what: str) -> Notice:
    return Notice(f"{item.title}: {what}", item.get_absolute_url())
