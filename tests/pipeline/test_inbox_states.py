from datetime import timedelta
from itertools import product

from django.utils import timezone

from aradus.records import operations as records
from pipeline.inbox import states
from pipeline.inbox.models import WorkItem
from pipeline.inbox.states import State


def expected(item, now):
    if item.deleted_at:
        return State.DELETED
    if item.snoozed_until and item.snoozed_until > now:
        return State.SNOOZED
    if item.archived_at:
        return State.ARCHIVED
    if item.status == "submitted":
        return State.SUBMITTED
    if item.failure:
        return State.FAILED
    if item.status == "awaiting_review":
        return State.NEEDS_FIX if item.questions else State.READY
    return State.PROCESSING


def test_badges_and_filters_agree_on_every_combination_of_status_and_timestamps(office):
    now, hour = timezone.now(), timedelta(hours=1)
    columns = {
        "status": WorkItem.Status.values,
        "deleted_at": [None, now],
        "snoozed_until": [None, now - hour, now + hour],
        "archived_at": [None, now],
        "failure": ["", "It broke."],
        "questions": [0, 2],
    }
    items = [WorkItem(**dict(zip(columns, row, strict=True))) for row in product(*columns.values())]
    items = [item for item in items if item.failure or item.status != "error"]
    records.insert_many(items)

    badges = dict(WorkItem.objects.annotate(state=states.state(now)).values_list("id", "state"))
    assert badges == {item.id: expected(item, now) for item in items}
    for state in State:
        found = set(WorkItem.objects.filter(states.in_state(state, now=now)))
        assert found == {item for item in items if badges[item.id] == state}
