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
from pipeline.model_calls import readers
from pipeline.reading import reader
from pipeline.reading.inputs import OpenFile, open_file
from pipeline.reading.results import Hints, Unreadable
from pipeline.runs import advancing, carrying, progress, proposing
from pipeline.runs.carrying import TYPE, Earlier
from pipeline.runs.models import Run, StageExecution
from pipeline.splitting import operations as splitting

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
    try:
        file = pages_of(item)
        if not patient and (file.length > QUICK_PAGES or file.needs_ocr):
            _once(payload, "route", lambda _: events.emit(progress.FILE_IS_SLOW, **payload))
        elif item.first_page or _is_one_document(item, file, payload):
            _read_document(item, file, payload, patient=patient)
    except readers.MustWait:
        _once(payload, "route", lambda _: events.emit(readers.NEEDED, **payload))
    except Unreadable as fault:
        _fail(payload, fault)


def pages_of(item: WorkItem) -> OpenFile:
    """The item's part of its file, or all of it until it is split."""
    assert item.delivery is not None
    file = open_file(files.readable(item.delivery.artifact))
    return file.part(item.first_page, item.last_page) if item.first_page else file


def _is_one_document(item: WorkItem, file: OpenFile, payload: Payload) -> bool:
    """If that is not certain, proposes the split."""
    pass_no = payload.get("pass_no", 1)
    passes = reader.splitters(readers.for_run(item.id, item.run_id) if pass_no > 1 else None)
    segments = passes[min(pass_no, len(passes)) - 1](file)
    if pass_no == 1 and len(segments) == 1 and not segments[0].doubts:
        return True
    _keep_scanned_words(item, file)
    turns = [page.turn for page in file.pages()]
    _once(payload, f"split {pass_no}", lambda locked: splitting.propose(locked, segments, turns, pass_no))
    return False


def _read_document(item: WorkItem, file: OpenFile, payload: Payload, *, patient: bool) -> None:
    assert item.delivery is not None
    assert item.run is not None
    # Splitting has just paid for this OCR. Reading again starts afresh, since the OCR may have improved.
    was_just_split = item.first_page and item.run.purpose == Run.Purpose.PIPELINE
    if was_just_split and file.needs_ocr:
        file.known.update(pages.kept_words(item.delivery.artifact, file.numbers))
    earlier = carrying.of(item)
    model = readers.for_run(item.id, item.run.id, patient=patient)
    reading = reader.read_one(file, replace(hints_for(item, item.run, earlier), model=model))
    _keep_scanned_words(item, file)

    def record(locked: WorkItem) -> None:
        locked.page_count = file.page_count
        proposing.record(locked, reading, file.pages(), earlier)
        advancing.advance_or_queue(locked)

    _once(payload, "read", record)


def _keep_scanned_words(item: WorkItem, file: OpenFile) -> None:
    assert item.delivery is not None
    pages.keep_words(item.delivery.artifact, pages.scanned(file))


def hints_for(item: WorkItem, run: Run, earlier: Earlier) -> Hints:
    assert item.delivery is not None
    said = earlier.decided[TYPE].value if TYPE in earlier.decided else item.forced_type
    return replace(
        teaching.own_hints(),
        document_type=said or item.delivery.requested.get(TYPE) or None,
        recall=templates.recall,
        additions=catalog.of(run).additions,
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
