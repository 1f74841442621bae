"""Events that come round by themselves. `aradus serve` looks once a minute for those that are due."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from aradus import locks
from aradus.outbox import events
from aradus.outbox.models import Event
from aradus.registry import Registry
from aradus.tenancy.context import tenant
from aradus.tenancy.models import Organization


@dataclass(frozen=True)
class Recurring:
    name: str
    """Its topic."""
    every: timedelta
    is_wanted: Callable[[], bool] = lambda: True
    """Whether this organization has any use for it."""


recurring = Registry[Recurring]()


def tick_everywhere() -> None:
    working = Organization.objects.filter(paused_at=None).values_list("id", flat=True)
    for organization_id in list(working) if list(recurring) else ():
        with tenant(organization_id):
            tick()


def tick() -> None:
    for each in recurring:
        if each.is_wanted() and _is_due(each):
            with transaction.atomic():
                locks.hold("recurring", each.name)
                if _is_due(each):
                    events.emit(each.name)


def _is_due(each: Recurring) -> bool:
    return not Event.objects.filter(topic=each.name, created_at__gt=timezone.now() - each.every).exists()
