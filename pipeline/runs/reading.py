"""The first stage: read the file, outside any transaction, then record what it holds in one."""

from collections.abc import Callable
from dataclasses import replace

from django.db import transaction

from aradus.outbox import events
from aradus.outbox.events import Payload
from aradus.records import audit
from aradus.tenancy.actors import WORKER
from intake import files
from pipeline.catalog import queries as catalog
from pipeline.documents import pages
from pipeline.inbox import operations as inbox
from pipeline.inbox.models import WorkItem
from pipeline.learning import teaching, templates
from pipeline.proposals.standing import Standing
from pipeline.reading import reader
from pipeline.reading.inputs import open_file
from pipeline.reading.results import Hints, Unreadable
from pipeline.runs import progress, proposing
from pipeline.runs.models import Run, StageExecution

QUICK_PAGES = 40


def read_if_quick(payload: Payload) -> None:
    _read(payload, patient=False)


def read_slowly(payload: Payload) -> None:
    _read(payload, patient=True)


def give_up(payload: Payload, cause: str) -> None:
    _fail(payload, Unreadable("reading_failed", f"Reading this file failed several times. {cause}"))


def _read(payload: Payload, *, patient: bool) -> None:
    item = WorkItem.objects.select_related("delivery__artifact", "document", "run").get(id=payload["item"])
    if not _awaits(item, payload):
        return
    assert item.delivery is not None
    artifact, earlier = item.delivery.artifact, proposing.human_decisions(item)
    try:
        file = open_file(files.readable(artifact))
        if not patient and (file.page_count > QUICK_PAGES or file.needs_ocr):
            _once(payload, "route", lambda _: events.emit(progress.FILE_IS_SLOW, **payload))
            return
        (reading,) = reader.read(file, _hints(item, earlier))
    except Unreadable as fault:
        _fail(payload, fault)
        return
    if file.needs_ocr:
        pages.keep_words(artifact, file.pages())
    _once(payload, "read", lambda locked: proposing.record(locked, reading, file.pages(), earlier))


def _hints(item: WorkItem, earlier: dict[str, Standing]) -> Hints:
    assert item.run is not None
    return replace(
        teaching.own_hints(),
        document_type=earlier["document_type"].value if "document_type" in earlier else None,
        recall=templates.recall,
        additions=catalog.of(item.run).additions,
    )


def _awaits(item: WorkItem, payload: Payload) -> bool:
    return (
        item.run is not None and str(item.run.id) == payload["run"] and item.run.status == Run.Status.RUNNING
    )


@transaction.atomic
def _once(payload: Payload, stage: str, write: Callable[[WorkItem], None], *, succeeded: bool = True) -> None:
    item = inbox.lock(payload["item"])
    if not _awaits(item, payload):
        return
    assert item.delivery is not None
    _, first = StageExecution.objects.get_or_create(
        run=item.run, stage=stage, input_digest=item.delivery.artifact.content_hash, succeeded=succeeded
    )
    if first:
        write(item)


def _fail(payload: Payload, fault: Unreadable) -> None:
    def write(item: WorkItem) -> None:
        assert item.run is not None
        progress.set_status(item.run, Run.Status.FAILED)
        inbox.update(
            item, status=WorkItem.Status.AWAITING_REVIEW, failure_code=fault.code, failure=fault.message
        )
        audit.record(WORKER, "item.failed", f"could not read it: {fault.message}", about=item.id)

    _once(payload, "read", write, succeeded=False)
