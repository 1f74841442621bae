"""Publishing. An event, its dispatches and their Django-Q tasks commit with the change that caused them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone
from django_q.tasks import async_task

from aradus import locks
from aradus.outbox import broker
from aradus.outbox.models import Dispatch, Event, Queue
from aradus.registry import Registry

Payload = dict[str, Any]

SLOW_AT_ONCE = 3
"""Each organization may have only this many dispatches in any queue but the fast one."""
FOR_LATER = Q(status=Dispatch.Status.PENDING, attempts=0, queued_at=None)


@dataclass(frozen=True)
class Subscriber:
    name: str
    topic: str
    handle: Callable[[Payload], None]
    """May run more than once for an event, and at the same time as itself."""
    queue: Queue = Queue.FAST
    on_give_up: Callable[[Payload, str], None] | None = None
    on_retry: Callable[[Payload], None] | None = None


subscribers = Registry[Subscriber]()
_is_muted = ContextVar("is_muted", default=False)


@contextmanager
def muted() -> Iterator[None]:
    """For writing down the past, which is news to no subscriber."""
    token = _is_muted.set(True)
    try:
        yield
    finally:
        _is_muted.reset(token)


def emit(topic: str, **payload: Any) -> None:
    """The payload holds ids, never business text."""
    if not connection.in_atomic_block:
        raise RuntimeError("An event must commit with the change that it reports.")
    dispatches = _store(topic, payload)
    _push(each for each in dispatches if each.queue == Queue.FAST)
    for queue in sorted({each.queue for each in dispatches} - {Queue.FAST}):
        release(queue)


@transaction.atomic
def emit_at(when: datetime, topic: str, **payload: Any) -> None:
    """The sweep sends it when it is due. Does nothing if the same event is already set for then or sooner."""
    same = Dispatch.objects.filter(FOR_LATER, event__topic=topic, event__payload=payload)
    if not same.filter(next_attempt_at__lte=when).exists():
        _store(topic, payload, when)


def _store(topic: str, payload: Payload, when: datetime | None = None) -> list[Dispatch]:
    if _is_muted.get():
        return []
    event = Event.objects.create(topic=topic, payload=payload)
    return Dispatch.objects.bulk_create(
        Dispatch(
            event=event,
            subscriber=each.name,
            queue=each.queue,
            status=Dispatch.Status.PENDING if when or each.queue == Queue.FAST else Dispatch.Status.HELD,
            **({"next_attempt_at": when} if when else {"queued_at": timezone.now()}),
        )
        for each in subscribers
        if each.topic == topic
    )


def release(queue: str) -> None:
    locks.hold("slow queues")
    slow = Dispatch.objects.filter(queue=queue).exclude(FOR_LATER)
    room = max(SLOW_AT_ONCE - slow.filter(status=Dispatch.Status.PENDING).count(), 0)
    enqueue(list(slow.filter(status=Dispatch.Status.HELD).order_by("id")[:room]))


def enqueue(dispatches: list[Dispatch]) -> None:
    Dispatch.objects.filter(id__in=[each.id for each in dispatches]).exclude(
        status=Dispatch.Status.DONE
    ).update(status=Dispatch.Status.PENDING, queued_at=timezone.now())
    _push(dispatches)


def _push(dispatches: Iterable[Dispatch]) -> None:
    for each in dispatches:
        lane = broker.lane(each.queue, each.organization_id)
        async_task("aradus.outbox.worker.run", str(each.organization_id), str(each.id), cluster=lane)
