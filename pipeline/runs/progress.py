"""The moves of a work item from one stage to the next. The caller holds the item's lock."""

from aradus import __version__
from aradus.outbox import events
from aradus.policies import operations as policies
from intake.models import Artifact
from pipeline.inbox import operations as inbox
from pipeline.inbox.models import WorkItem
from pipeline.runs.models import Run
from pipeline.tasks import asking

FILE_RECEIVED = "artifact.received"
FILE_IS_SLOW = "artifact.needs_slow_reading"
DOCUMENT_DECIDED = "document.decided"


def open_file_run(artifact: Artifact, purpose: Run.Purpose, **columns: object) -> Run:
    return Run.objects.create(
        artifact=artifact,
        purpose=purpose,
        code_version=__version__,
        policy_snapshot=policies.take_snapshot(),
        **columns,
    )


def set_status(run: Run, status: Run.Status) -> None:
    if run.status != status:
        run.status = status
        run.save(update_fields=["status"])


def read_again(item: WorkItem) -> None:
    end_run(item)
    start_reading(item, Run.Purpose.REPROCESS)


def end_run(item: WorkItem) -> None:
    """Its tasks go with it: whoever still held one would confirm values that they have not seen."""
    if item.run and item.run.status != Run.Status.FAILED:
        set_status(item.run, Run.Status.SUPERSEDED)
    asking.reconcile(item, list(item.tasks.all()), [])


def start_reading(item: WorkItem, purpose: Run.Purpose, *, slowly: bool = False) -> None:
    assert item.delivery is not None
    run = open_file_run(item.delivery.artifact, purpose, first_page=item.first_page)
    inbox.update(item, run=run, status=WorkItem.Status.IN_PROGRESS, failure="", failure_code="", flagged=None)
    events.emit(FILE_IS_SLOW if slowly else FILE_RECEIVED, item=str(item.id), run=str(run.id))


def resume(item: WorkItem) -> None:
    """After a person's decision. An item in error stays there until its failed job is retried."""
    if item.status == WorkItem.Status.ERROR or item.awaits_split:
        inbox.update(item, version=item.version + 1)
        return
    inbox.update(item, version=item.version + 1, status=WorkItem.Status.IN_PROGRESS)
    look_again(item)


def look_again(item: WorkItem) -> None:
    events.emit(DOCUMENT_DECIDED, item=str(item.id), run=item.run_id and str(item.run_id))


def retry(item: WorkItem) -> None:
    if item.status == WorkItem.Status.ERROR:
        inbox.update(item, status=WorkItem.Status.IN_PROGRESS, failure="", failure_code="")
        look_again(item)
    elif item.failure and item.run:
        read_again(item)
