"""What the user sees of a work item. Badges, filters and counts all come from `_conditions`."""

from datetime import datetime

from django.db import models
from django.db.models import Case, Q, Value, When

from pipeline.inbox.models import WorkItem


class State(models.TextChoices):
    DELETED = "deleted"
    SNOOZED = "snoozed"
    ARCHIVED = "archived"
    SUBMITTED = "submitted"
    FAILED = "failed"
    NEEDS_FIX = "needs_fix", "Needs review"
    READY = "ready"
    PROCESSING = "processing"


def _conditions(now: datetime) -> dict[State, Q]:
    """In order: the first that holds is the state."""
    waiting = Q(status=WorkItem.Status.AWAITING_REVIEW)
    return {
        State.DELETED: Q(deleted_at__isnull=False),
        State.SNOOZED: Q(snoozed_until__gt=now),
        State.ARCHIVED: Q(archived_at__isnull=False),
        State.SUBMITTED: Q(status=WorkItem.Status.SUBMITTED),
        State.FAILED: Q(failure__gt=""),
        State.NEEDS_FIX: waiting & Q(questions__gt=0),
        State.READY: waiting,
        State.PROCESSING: Q(id__isnull=False),
    }


def state(now: datetime) -> Case:
    """For `annotate`."""
    return Case(*(When(condition, then=Value(name.value)) for name, condition in _conditions(now).items()))


def in_state(*wanted: State, now: datetime) -> Q:
    """For `filter`. It is spelled out, not a test of `state`, so that PostgreSQL can use its indexes."""
    matches, earlier = Q(), Q()
    for name, condition in _conditions(now).items():
        if name in wanted:
            matches |= earlier & condition
        earlier &= ~condition
    return matches
