"""Running dispatches: counting attempts, backing off, giving up, and finding what was lost."""

import logging
import time
from contextlib import nullcontext
from datetime import timedelta
from typing import Any

from django.db import connection, transaction
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone

from aradus import locks
from aradus.errors import Conflict, StorageDown
from aradus.outbox import broker, events, prepared
from aradus.outbox.models import Dispatch, Queue
from aradus.records import audit
from aradus.runtime import logs
from aradus.tenancy.actors import Actor, Right
from aradus.tenancy.context import tenant

logger = logging.getLogger(__name__)

BACK_OFF = [timedelta(seconds=seconds) for seconds in (2, 5, 15, 60, 0)]
"""The wait after each attempt. There are as many attempts as entries."""
OUTAGE, LONGEST_WAIT = timedelta(days=1), timedelta(minutes=5)
"""For how long a job waits for storage with no attempt counted, and how seldom it then looks."""
LOST_AFTER = timedelta(seconds=10)
KILLED = "The worker stopped or ran out of time while doing this."


def run(organization_id: str, dispatch_id: str) -> None:
    """The one Django-Q task. A failure is stored on the dispatch, since Django-Q's tables have no tenant."""
    with tenant(organization_id), locks.attempt("dispatch", dispatch_id) as ours:
        pending = Dispatch.objects.filter(
            id=dispatch_id, status=Dispatch.Status.PENDING, organization__paused_at=None
        )
        if ours and (dispatch := pending.select_related("event").first()):
            ids = {name: dispatch.event.payload.get(name) for name in ("item", "run")}
            with logs.about(
                dispatch=dispatch_id, stage=dispatch.subscriber, attempt=dispatch.attempts + 1, **ids
            ):
                _attempt(dispatch)


def _attempt(dispatch: Dispatch) -> None:
    if dispatch.attempts >= len(BACK_OFF):
        logger.error("A job is given up, since its worker stopped.")
        _finish(dispatch, Dispatch.Status.GIVEN_UP, dispatch.cause)
        return
    # Written before the work starts: a task that kills its worker cannot report anything afterwards.
    row = Dispatch.objects.filter(id=dispatch.id)
    next_attempt_at = timezone.now() + BACK_OFF[dispatch.attempts]
    dispatch.attempts += 1
    row.update(attempts=dispatch.attempts, queued_at=None, next_attempt_at=next_attempt_at, cause=KILLED)
    start = time.monotonic()
    try:
        with prepared.statements() if dispatch.queue == Queue.FAST else nullcontext():
            events.subscribers[dispatch.subscriber].handle(dispatch.event.payload)
    except Exception as error:
        logger.exception("A job failed.")
        cause = f"{type(error).__name__}: {error}".replace("\0", "")[:1000]
        row.update(cause=cause, **_timing(start))
        if isinstance(error, StorageDown) and (age := timezone.now() - dispatch.created_at) < OUTAGE:
            # The first stays counted, or the job would look like one that was set for later.
            attempts, wait = max(dispatch.attempts - 1, 1), min(age / 4, LONGEST_WAIT)
            row.update(attempts=attempts, next_attempt_at=timezone.now() + wait)
        elif dispatch.attempts >= len(BACK_OFF):
            _finish(dispatch, Dispatch.Status.GIVEN_UP, cause)
    else:
        _finish(dispatch, Dispatch.Status.DONE, "", **(timing := _timing(start)))
        logger.info("A job is done.", extra=timing)


def _timing(start: float) -> dict[str, Any]:
    return {"ended_at": Now(), "seconds": round(time.monotonic() - start, 4)}


@transaction.atomic
def _finish(dispatch: Dispatch, status: Dispatch.Status, cause: str, **timing: Any) -> None:
    Dispatch.objects.filter(id=dispatch.id).update(status=status, cause=cause, queued_at=None, **timing)
    if status == Dispatch.Status.GIVEN_UP and (tell := events.subscribers[dispatch.subscriber].on_give_up):
        tell(dispatch.event.payload, cause)
    if dispatch.queue != Queue.FAST:
        events.release(dispatch.queue)


def sweep() -> None:
    """Enqueues every dispatch whose next attempt is due, or whose task was lost."""
    now, oldest = timezone.now(), broker.waiting_since()
    with connection.cursor() as cursor:
        cursor.execute("SELECT organizations_with_pending_work()")
        organizations = cursor.fetchall()
    for (organization_id,) in organizations:
        due_or_lost = Q(queued_at=None, next_attempt_at__lte=now)
        for queue in Queue:
            taken_before = oldest.get(broker.lane(queue, organization_id), now)
            due_or_lost |= Q(queue=queue, queued_at__lt=taken_before - LOST_AFTER)
        with tenant(organization_id):
            stranded = Dispatch.objects.filter(due_or_lost, status=Dispatch.Status.PENDING)
            for dispatch_id in list(stranded.values_list("id", flat=True)):
                with locks.attempt("dispatch", dispatch_id) as idle, transaction.atomic():
                    if idle:
                        events.enqueue(list(stranded.filter(id=dispatch_id)))


@transaction.atomic
def retry(*, actor: Actor, dispatch: Dispatch) -> None:
    actor.require(Right.REVIEW)
    given_up = Dispatch.objects.filter(id=dispatch.id, status=Dispatch.Status.GIVEN_UP)
    if not given_up.update(attempts=0, next_attempt_at=Now()):
        raise Conflict("This job has already been tried again.", code="not_given_up")
    if tell := events.subscribers[dispatch.subscriber].on_retry:
        tell(dispatch.event.payload)
    events.enqueue([dispatch])
    audit.record(actor, "dispatch.retried", f"tried {dispatch.subscriber} again", after=str(dispatch.id))
