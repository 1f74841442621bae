"""Tasks that are raised after a document is recorded, or with no document. Each has a work item of its own."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from aradus import locks
from aradus.records import operations as records
from pipeline.inbox.models import WorkItem
from pipeline.tasks import asking
from pipeline.tasks.kinds import Question
from pipeline.tasks.models import Task


def ask(question: Question, *, origin: UUID | None = None, **headline: Any) -> None:
    """Does nothing if it is already being asked. `headline` fills the columns that the inbox shows."""
    locks.hold("question", question.kind, question.key)
    if not _open(question.kind, question.key).exists():
        status = WorkItem.Status.AWAITING_REVIEW
        item = WorkItem(origin_id=origin, status=status, questions=1, wanted=question.summary, **headline)
        asking.reconcile(records.insert(item), [], [question])


def withdraw(kind: str, key: str) -> None:
    """For a question that has been settled some other way. One that is being answered right now is left."""
    for task in (
        _open(kind, key).select_for_update(skip_locked=True, no_key=True, of=["item"]).select_related("item")
    ):
        asking.reconcile(task.item, [task], [])
        finish(task.item)


def finish(item: WorkItem) -> None:
    WorkItem.objects.filter(id=item.id).update(
        status=WorkItem.Status.SUBMITTED, archived_at=timezone.now(), questions=0
    )


def _open(kind: str, key: str) -> QuerySet[Task]:
    return Task.objects.filter(kind=kind, key=key, status=Task.Status.OPEN, item__delivery__isnull=True)
