from decimal import Decimal
from random import Random
from uuid import UUID

import pytest

from aradus.errors import Forbidden, Refused
from aradus.tenancy.actors import Role
from pipeline.learning import pauses, sampling
from pipeline.learning.models import Audit, Pause, Tally
from pipeline.runs.case import Case
from settlement.models import Bill
from tests.learning.specimens import invoice, plain, reviewed


@pytest.fixture
def audited(office):
    office.know_the_usual_parties()
    office.audit(percent=100)
    return office


def asked(office, kind="audit"):
    return [each for each in office.questions() if each.kind == kind]


def test_two_in_a_hundred_are_drawn_by_default():
    rng, percent = Random(1), Decimal(sampling.POLICY_TYPE.defaults["percent"])
    drawn = sum(sampling.is_drawn(UUID(int=rng.getrandbits(128)), percent) for _ in range(20_000))
    assert 350 < drawn < 450


def test_an_audit_holds_nothing_up_and_confirming_it_counts_as_precision(audited):
    item = plain(audited, 1)
    (task,) = audited.questions()
    assert (item.status, Bill.objects.count(), task.item.origin_id) == ("submitted", 1, item.id)
    audited.answer(task)
    tally = Tally.objects.get(dimension="type")
    assert (tally.documents, tally.touchless, tally.audited_wrong) == (1, 1, 0)
    assert tally.audited == len(Case(item).fields)
    assert not audited.questions()


def test_a_correction_in_an_audit_reaches_the_bill(audited):
    plain(audited, 1)
    with pytest.raises(Refused, match="Due date"):
        audited.answer(asked(audited)[0], "confirm", due_date="soon")
    audited.answer(asked(audited)[0], "confirm", due_date="2026-06-30", total="567.00")
    assert str(Bill.objects.get().head.due_on) == "2026-06-30"
    assert Audit.objects.get().wrong == ["due_date"]
    tally = Tally.objects.get(dimension="type")
    assert (tally.documents, tally.audited_wrong) == (1, 1)


def test_failed_audits_stop_that_field_in_that_layout_until_an_admin_resumes_it(audited):
    reviewed(audited, 1)
    audited.answer(asked(audited)[0])
    audited.take_in(invoice(2)[0])
    audited.answer(asked(audited)[0], "confirm", account_number="C-100")
    audited.audit(percent=0)
    (notice,) = asked(audited, "automation_stopped")
    assert "“Customer account” on invoices from Alder Packaging Ltd" in notice.summary
    assert "Automation stopped" in audited.console().get("/pipeline/tally/").text
    stopped = Case(audited.take_in(invoice(3)[0]))
    assert stopped.flagged == ["account_number"]
    assert not pauses.fields("invoice", "")
    with pytest.raises(Forbidden):
        pauses.resume(actor=audited.member(Role.REVIEWER).actor, pause=Pause.objects.get())
    audited.answer(notice, "resume")
    assert not pauses.fields("invoice", stopped.document.layout)


def test_failed_audits_of_unknown_layouts_stop_the_field_for_the_whole_type(audited):
    items = [plain(audited, serial) for serial in (1, 2)]
    for task, stopped in zip(asked(audited), (set(), {"account_number"}), strict=True):
        audited.answer(task, "confirm", account_number="C-100")
        assert pauses.fields(items[0].document_type, "") == stopped
    audited.console().post(f"/pipeline/pause/{Pause.objects.get().id}/resume/")
    assert not pauses.in_force().exists()
    assert not asked(audited, "automation_stopped")
