"""What must hold for runs, model calls and the inbox. Each is one query, so work in progress cannot break it."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import CharField, Count, Exists, F, OuterRef, Q, QuerySet
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast
from django.utils import timezone

from aradus.outbox.models import Dispatch
from aradus.upkeep.kinds import Invariant, ids
from intake.models import Message
from pipeline.inbox import states
from pipeline.inbox.models import WorkItem
from pipeline.model_calls import ledger
from pipeline.model_calls.models import ModelCall
from pipeline.runs.models import Run
from pipeline.tasks.models import Task

Status = WorkItem.Status
SETTLED_WITHIN = timedelta(hours=2)
"""A call that was cut off is looked for hourly."""
RETRY = "`aradus retry` starts it again."
HAS_QUESTION = Exists(Task.objects.filter(item=OuterRef("id"), status=Task.Status.OPEN))


def _has_job(name: str) -> Q:
    """Use it on rows annotated with their id as `text`."""
    jobs = Dispatch.objects.exclude(status=Dispatch.Status.DONE).annotate(
        about=KeyTextTransform(name, "event__payload")
    )
    return Q(text__in=jobs.filter(event__payload__has_key=name).values("about"))


def stuck() -> QuerySet[WorkItem]:
    """It waits for a worker that no job will send."""
    items = WorkItem.objects.filter(status__in=[Status.NEW, Status.IN_PROGRESS], deleted_at=None)
    return items.annotate(text=Cast("id", CharField())).exclude(_has_job("item"))


def unasked() -> QuerySet[WorkItem]:
    """It waits for a person who has been asked nothing."""
    return WorkItem.objects.filter(~HAS_QUESTION, status=Status.AWAITING_REVIEW, failure="", deleted_at=None)


def unopened() -> QuerySet[Message]:
    waiting = Message.objects.filter(unpacked_at=None).annotate(text=Cast("id", CharField()))
    return waiting.exclude(_has_job("message"))


def _abandoned_runs() -> QuerySet[Run]:
    active = Run.objects.filter(status__in=[Run.Status.RUNNING, Run.Status.WAITING_REVIEW])
    return active.exclude(purpose=Run.Purpose.SHADOW).exclude(
        Exists(WorkItem.objects.filter(run=OuterRef("id")))
    )


def _never_looked_for() -> QuerySet[ModelCall]:
    begun = timezone.now() - ledger.LOOKED_FOR, timezone.now() - SETTLED_WITHIN
    return ModelCall.objects.filter(status=ledger.Status.RESERVED, created_at__range=begun)


def _unknown_outcomes() -> Iterator[str]:
    """Nothing can mend these, so they are no failure."""
    cut_off = Q(status=ledger.Status.RESERVED, created_at__lt=timezone.now() - SETTLED_WITHIN)
    if count := ModelCall.objects.filter(cut_off | Q(status=ledger.Status.AMBIGUOUS)).count():
        yield f"{count}, counted at the most that they can have cost. Model usage lists them."


def _spread() -> Iterator[str]:
    counted = WorkItem.objects.values_list(states.state(timezone.now())).annotate(count=Count("id"))
    for state, count in counted.order_by("-count"):
        yield f"{count} {states.State(state).label.lower()}"


INVARIANTS = (
    Invariant("Every document in progress has a job", lambda: ids(stuck()), RETRY),
    Invariant("Every message is unpacked or has a job", lambda: ids(unopened()), RETRY),
    Invariant("Every active run is some document's", lambda: ids(_abandoned_runs()), "Report it as a bug."),
    Invariant("Whatever awaits review has a question", lambda: ids(unasked()), RETRY),
    Invariant(
        "Nothing submitted has an open question",
        lambda: ids(WorkItem.objects.filter(HAS_QUESTION, status=Status.SUBMITTED)),
        "`aradus reprocess` reads it again and withdraws the question.",
    ),
    Invariant(
        "Every work item shows its own document",
        lambda: ids(WorkItem.objects.filter(document__isnull=False).exclude(document__item=F("id"))),
        "`aradus reprocess` reads it again.",
    ),
    Invariant(
        "Every model call that was cut off has been looked for",
        lambda: ids(_never_looked_for()),
        "`aradus serve` does that hourly, while the organization has a model.",
    ),
    Invariant("Model calls with an unknown outcome", _unknown_outcomes),
    Invariant("The inbox", _spread),
)
