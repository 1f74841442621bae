"""Every stage may run twice, and twice at once."""

from functools import partial

import pytest
from django.db import IntegrityError

from aradus import locks
from aradus.outbox import events, worker
from aradus.outbox.models import Dispatch
from aradus.policies import operations as policies
from aradus.policies.cascade import Scope
from identity import operations as identity
from identity.models import Party
from pipeline.documents import pages
from pipeline.learning import recorded
from pipeline.models import Document, EvidenceBinding, FamilyMember, Materialization, Run, Task, WorkItem
from pipeline.reading import reader
from pipeline.reading.synthetic import Layout, Noise, Paper, render, scan
from pipeline.records import operations as records
from pipeline.runs import advancing, receiving
from pipeline.tasks import operations as tasks
from settlement.models import Bill, Revision
from tests.support.office import pdf
from tests.support.races import meet_before, together


def handler(dispatch):
    return partial(events.subscribers[dispatch.subscriber].handle, dispatch.event.payload)


def drive(office, item, run):
    while office.queued() or office.questions(item):
        for dispatch in office.queued():
            run(dispatch)
            Dispatch.objects.filter(id=dispatch.id).update(status="done")
        for task in office.questions(item)[:1]:
            tasks.resolve(actor=office.admin, task=task, action="accept", params={})


def assert_one_of_everything():
    for model in (Bill, Revision, Document, Materialization, EvidenceBinding, FamilyMember):
        assert model.objects.count() == 1, model
    assert Party.objects.count() == 2
    assert list(Run.objects.values_list("status", flat=True)) == ["completed", "completed"]
    assert WorkItem.objects.get(delivery__isnull=False).status == "submitted"


def give_up(office):
    Dispatch.objects.filter(status="pending").update(attempts=len(worker.BACK_OFF) - 1)
    office.work(failures=True)


def break_down(*arguments):
    raise OSError("no space left")


def test_every_stage_run_twice_leaves_one_bill(office):
    drive(office, office.receive(pdf()), lambda dispatch: [handler(dispatch)() for _ in range(2)])
    for dispatch in Dispatch.objects.order_by("-id"):
        handler(dispatch)()
    assert_one_of_everything()


def test_every_stage_run_twice_at_once_leaves_one_bill(office, monkeypatch):
    # Two workers are two processes. Here they are threads, and MuPDF must not be entered by both.
    def one_at_a_time(read):
        def reading(*arguments):
            with pages.MUPDF:
                return read(*arguments)

        return reading

    monkeypatch.setattr(reader, "read_one", one_at_a_time(reader.read_one))
    meet_before(monkeypatch, reader, "read_one")
    meet_before(monkeypatch, records, "materialize")

    def twice_at_once(dispatch):
        assert together(office, handler(dispatch), handler(dispatch)) == [None, None]

    drive(office, office.receive(pdf()), twice_at_once)
    assert_one_of_everything()


@pytest.mark.parametrize("locked", [True, False], ids=["with the lock", "control: without it"])
def test_two_documents_from_a_new_supplier_confirmed_at_once_make_one_party(office, monkeypatch, locked):
    items = [office.take_in(pdf(number=number, buyer=None)) for number in ("A-1", "A-2")]
    asked = Task.objects.filter(item__in=items, kind="entity", key="supplier")
    meet_before(monkeypatch, identity, "create_party")
    if not locked:
        monkeypatch.setattr(locks, "hold", lambda *name: None)
    together(
        office,
        *(
            partial(tasks.resolve, actor=office.admin, task=task, action="accept", params={})
            for task in asked
        ),
    )
    assert Party.objects.count() == (1 if locked else 2)


def test_a_scan_is_read_in_the_slow_queue(office):
    item = office.take_in(scan(render(Paper(), Layout()), Noise()).content)
    assert Dispatch.objects.filter(queue="slow", status="done").count() == 1
    assert (item.number, str(item.total)) == ("INV-1001", "552.000000")
    assert "INV-1001" in " ".join(word.text for word in pages.words(item.document)[0].words)


def test_a_reading_that_keeps_failing_says_why_and_can_be_tried_again(office, monkeypatch):
    item = office.receive(pdf())
    with monkeypatch.context() as patch:
        patch.setattr(reader, "read_one", break_down)
        give_up(office)
    item.refresh_from_db()
    assert "no space left" in item.failure
    receiving.try_again(actor=office.admin, item=item)
    office.work(failures=True)
    item.refresh_from_db()
    assert (item.failure, item.number) == ("", "INV-1001")


def test_a_failure_to_record_keeps_the_reading_and_leaves_the_rest_to_the_queue(office, monkeypatch):
    office.know_the_usual_parties()
    office.work()
    office.receive(pdf())
    with monkeypatch.context() as patch:
        patch.setattr(recorded, "learn_from", break_down)
        office.run(*office.queued())
    assert (Document.objects.count(), Bill.objects.count(), len(office.queued())) == (1, 0, 1)
    office.work()
    assert_one_of_everything()


def test_only_a_retry_leaves_the_error_status(office, monkeypatch):
    item = office.take_in(pdf())
    with monkeypatch.context() as patch:
        patch.setattr(advancing, "advance", break_down)
        tasks.resolve(actor=office.admin, task=office.questions(item)[0], action="accept", params={})
        give_up(office)
    advancing.advance(item.id)
    item.refresh_from_db()
    assert item.status == "error"

    worker.retry(actor=office.admin, dispatch=Dispatch.objects.filter(status="given_up").latest("id"))
    office.work(failures=True)
    item.refresh_from_db()
    assert (item.status, item.failure) == ("awaiting_review", "")


def test_a_policy_can_withhold_automation(office):
    office.know_the_usual_parties()
    office.record(pdf(number="A-1"))
    for scope, definition in (
        (Scope(field_path="total"), {"accept_fields": False}),
        (Scope(), {"write_records": False}),
    ):
        policies.set_rule(actor=office.admin, policy_type="autonomy", scope=scope, definition=definition)
    item = office.take_in(pdf(number="B-77", discount="10"))
    fields, submit = office.questions(item)
    assert "total" in fields.payload["fields"]
    office.answer(fields)
    assert Bill.objects.count() == 1
    office.answer(submit)
    assert Bill.objects.count() == 2


def test_a_document_must_come_from_a_delivery_of_its_own_file(office):
    document, other = office.take_in(pdf()).document, office.receive(b"something else")
    document.created_from = document.runs.get().proposals.first()
    document.id, document.delivery, document.superseded_at = other.id, other.delivery, other.created_at
    with pytest.raises(IntegrityError, match="delivery_has_same_artifact_id"):
        document.save(force_insert=True)
