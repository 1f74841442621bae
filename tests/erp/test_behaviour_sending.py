"""What reaches the ERP, and that it does so once. Every test runs against each ERP."""

import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from datetime import timedelta
from decimal import Decimal

import pymupdf
import pytest
from django.db import connection, transaction
from django.utils.module_loading import import_string

from aradus.connectors.faults import NoAnswer, OutsideFault
from aradus.errors import Conflict
from erp import noticing, operations, pushing, running
from erp.models import Command
from identity import operations as identity
from identity.resolution import Mention
from pipeline.reading.synthetic import Line
from settlement.approvals import approving
from settlement.models import Bill
from tests.support.bills import approve, fresh, typed_bill
from tests.support.commands import failures
from tests.support.office import pdf
from tests.support.races import together

REVISED = {"lines": (Line("Pallet wrap, clear", 30, "12.50"),), "revision_marker": "Revision 2"}
KILLED_AFTER_CREATE = """
import os, sys, django
os.environ["DJANGO_SETTINGS_MODULE"] = "aradus.settings"
django.setup()
from django.utils.module_loading import import_string
from aradus.tenancy.context import tenant
from erp import running
books = import_string(sys.argv[2])
create = books.create
books.create = lambda *given: (create(*given), os.kill(os.getpid(), 9))
with tenant(sys.argv[1]):
    running.run({})
"""


@contextmanager
def failing(synced, method, fault, *, after=False):
    """`after` lets the ERP commit first."""
    books = import_string(synced.erp.system.books)
    real = getattr(books, method)

    def fail(*given, **named):
        if after:
            real(*given, **named)
        raise fault

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(books, method, fail)
        yield


def test_a_pdf_becomes_one_draft_with_its_total_coding_and_file_once_it_is_approved(synced, remote):
    content = pdf()
    synced.office.record(content)
    synced.sync()
    assert remote.documents() == []
    bill = synced.sent(content)
    synced.sync()
    (draft,) = remote.documents()
    assert (draft.number, draft.state, draft.total) == ("INV-1001", "draft", Decimal("552.00"))
    assert (draft.amounts, draft.accounts, draft.files) == ([250, 210], ["6100"] * 2, [content])
    link = synced.link(bill)
    assert (link.status, link.remote_id, synced.asked()) == ("in_step", draft.id, [])
    assert [each.status for each in link.commands.all()] == ["done"]
    page = synced.office.console().get(f"/settlement/bill/{bill.id}/").text
    assert "In step" in page
    assert link.url.replace("&", "&amp;").replace("'", "&#x27;") in page
    (told,) = synced.office.api().get(f"/v1/erp/links?record={bill.id}").json()["results"]
    assert (told["status"], told["url"], told["remote"]["total"]) == ("in_step", link.url, "552.00")


def test_a_revision_replaces_a_drafts_lines_but_leaves_a_posted_bill_alone(synced, remote):
    synced.sent()
    synced.sent(**REVISED)
    (draft,) = remote.documents()
    assert (draft.amounts, draft.total, len(draft.files), synced.asked()) == ([375], 450, 2, [])
    remote.post(draft.id)
    bill = synced.sent(lines=(Line("Pallet wrap, clear", 40, "12.50"),), revision_marker="Revision 3")
    (posted,) = remote.documents()
    assert (posted.state, posted.amounts, bill.head.posted_on) == ("posted", [375], None)
    (task,) = synced.asked()
    assert "450.00 GBP in" in task.summary
    assert "600.00 GBP here" in task.summary
    synced.office.answer(task)
    synced.sync()
    assert (synced.asked(), synced.link(bill).status) == ([], "differs")


def test_a_dry_run_and_a_pause_show_what_would_be_sent_and_send_nothing(unconnected, remote):
    synced = unconnected.connect("dry_run")
    link = synced.link(synced.sent())
    page = synced.office.console().get(f"/erp/links/{link.id}/").text
    assert all(each in page for each in ("What would be sent", "Double wall cartons", "552.00"))
    synced.set_mode("paused")
    assert remote.documents() == []
    synced.set_mode("live")
    assert len(remote.documents()) == 1


def test_a_bill_that_is_held_while_it_waits_is_not_sent_and_one_that_was_sent_is_asked_about(synced, remote):
    sent = synced.sent()
    synced.set_mode("paused")
    waiting = approve(synced.office, typed_bill(synced.office, "T-1", "120", tax=Decimal(20)))
    synced.sync()
    for bill in (sent, waiting):
        approving.stop(**synced.by, bill=bill, how=Bill.State.DISPUTED, reason="Damaged")
    synced.set_mode("live")
    assert [each.number for each in remote.documents()] == ["INV-1001"]
    assert ["disputed here" in each.summary for each in synced.asked()] == [True]
    approving.release(**synced.by, bill=sent, reason="Replaced")
    synced.sync()
    assert synced.asked() == []


def test_answers_that_are_lost_after_the_erp_committed_leave_one_bill_and_no_conflict(synced, remote):
    with failing(synced, "create", NoAnswer("erp"), after=True):
        bill = synced.sent()
    assert len(remote.documents()) == 1
    synced.wait()
    synced.sync()
    with failing(synced, "update", NoAnswer("erp"), after=True):
        synced.sent(**REVISED)
    synced.wait()
    synced.sync()
    (draft,) = remote.documents()
    assert (draft.total, len(draft.files), Bill.objects.count()) == (450, 2, 1)
    assert (synced.link(bill).status, synced.asked()) == ("in_step", [])


def test_a_worker_that_is_killed_mid_push_leaves_one_bill(synced, remote):
    bill = synced.approved()
    given = [str(synced.office.organization.id), synced.erp.system.books]
    worker = subprocess.run([sys.executable, "-c", KILLED_AFTER_CREATE, *given])
    assert (worker.returncode, len(remote.documents()), synced.link(bill).remote_id) == (
        -signal.SIGKILL,
        1,
        "",
    )
    synced.wait()
    synced.set_mode("live")  # With no pull, so that the command has to look for itself.
    (draft,) = remote.documents()
    assert (len(draft.files), synced.link(bill).remote_id) == (1, draft.id)
    outcomes = [each["outcome"] for each in Command.objects.get().attempts]
    assert outcomes == [pushing.CUT_OFF, "It was there already."]


def test_a_push_that_was_cut_off_and_then_held_back_is_finished_once_it_is_released(synced, remote):
    with failing(synced, "attach", NoAnswer("erp")):
        bill = synced.sent()
    for action in ("hold", "release"):
        answer = synced.office.api().post(
            f"/v1/bills/{bill.id}/{action}", {"reason": "Why"}, "application/json"
        )
        assert answer.status_code == 200
        synced.wait()
        synced.sync()
    assert [len(each.files) for each in remote.documents()] == [1]


def test_a_change_is_noticed_once_however_late_it_commits(synced, remote, monkeypatch):
    monkeypatch.setattr(noticing, "OVERLAP", timedelta())
    synced.office.record(pdf())
    synced.sync()
    with transaction.atomic():
        approve(synced.office, Bill.objects.get())
        together(synced.office, lambda: noticing.notice(synced.erp, [synced.company]))
    synced.sync()
    assert len(remote.documents()) == 1
    noticing.notice(synced.erp, [synced.company])
    assert not synced.link(Bill.objects.get()).is_stale


def test_a_call_that_may_still_be_running_is_not_repeated_until_it_cannot_be(synced, remote):
    with failing(synced, "create", NoAnswer("erp")):
        synced.sent()
    Command.objects.update(next_attempt_at="2020-01-01T00:00Z")
    synced.sync()
    assert remote.documents() == []
    synced.wait()
    assert failures(synced.office) == ["Every push to an ERP has a known outcome"]
    synced.sync()
    assert len(remote.documents()) == 1


def test_a_passing_fault_backs_off_and_a_lasting_one_is_asked_about(synced, remote):
    with failing(synced, "create", OutsideFault("Busy.", passing=True)):
        synced.sent()
        synced.sync()
    assert (len(Command.objects.get().attempts), synced.asked()) == (1, [])
    synced.wait()
    with failing(synced, "create", OutsideFault("The period is closed.")):
        synced.sync()
    synced.wait()
    synced.sync()
    (task,) = synced.asked()
    assert (
        task.summary
        == f"Alder Packaging Ltd INV-1001 could not be sent to {synced.erp}. The period is closed."
    )
    assert remote.documents() == []
    synced.office.answer(task)
    assert (len(remote.documents()), synced.asked()) == (1, [])


def test_a_connection_that_is_refused_is_one_question_until_it_works_again(synced):
    with failing(synced, "codes", OutsideFault("The key has expired.")):
        synced.sync()
        synced.sync()
    assert [each.kind for each in synced.asked()] == ["erp_outage"]
    synced.sync()
    assert synced.asked() == []


def test_a_bill_that_was_keyed_there_too_is_adopted_whatever_the_case_of_its_number(synced, remote):
    bill = synced.approved()
    keyed = remote.key_bill(synced.supplier, "inv-1001", Decimal(460), bill.issued_on)
    synced.set_mode("live")
    (draft,) = remote.documents()
    assert (draft.id, draft.amounts, len(draft.files), synced.link(bill).status) == (
        keyed,
        [460],
        1,
        "in_step",
    )
    remote.key_bill(synced.supplier, "INV-1001", Decimal(460), bill.issued_on)
    synced.sync()
    assert ["twice" in each.summary for each in synced.asked()] == [True]


def test_a_deleted_draft_is_noticed_and_sent_again_only_when_asked(synced, remote):
    synced.sent()
    remote.delete(remote.documents()[0].id)
    synced.sync()
    (task,) = synced.asked()
    assert remote.documents() == []
    synced.office.answer(task, "send_again")
    assert [each.total for each in remote.documents()] == [552]


def test_a_contract_takes_effect_only_once_it_is_certified(unconnected, remote):
    synced = unconnected.connect(new_partners=False)
    birch = identity.create_party(**synced.by, mention=Mention("Birch Freight Ltd"), role="supplier")
    approve(synced.office, typed_bill(synced.office, "B-1", "120", tax=Decimal(20), supplier=birch))
    synced.sync()
    assert "does not know Birch Freight Ltd" in synced.asked()[0].summary
    with failing(synced, "check", OutsideFault("No rights.")):
        assert synced.certify(draft_only=False).problems == ["No rights."]
    assert (synced.erp.contract.version, remote.documents()) == (1, [])
    assert synced.certify(draft_only=False).status == "certified"
    assert [(each.number, each.state) for each in remote.documents()] == [("B-1", "posted")]
    assert (remote.suppliers().count("Birch Freight Ltd"), synced.asked()) == (1, [])
    assert fresh(Bill.objects.get()).head.posted_on


def test_nothing_is_released_without_a_certified_contract(office, remote):
    erp = remote.connect(office).integration
    with pytest.raises(Conflict, match="certified"):
        operations.set_mode(actor=office.admin, erp=erp, mode="live")


def test_a_credit_note_follows_its_invoice(synced, remote):
    synced.sent()
    typed_bill(
        synced.office, "CN-1", "60", tax=Decimal(10), document_type="credit_note", original_number="INV-1001"
    )
    synced.sync()
    assert [(each.number, each.total) for each in remote.documents("credit_note")] == [("CN-1", 60)]


def test_a_price_with_four_decimals_keeps_the_total(synced, remote):
    bill = synced.sent(lines=(Line("Labels", 10_000, "0.0125"), Line("Rivets", 333, "1.2345")))
    assert ([each.total for each in remote.documents()], synced.asked()) == ([bill.total], [])


def test_a_cents_difference_in_tax_is_shown(synced, remote):
    lines = [{"description": "Tape", "amount": Decimal(100), "tax_rate": Decimal(20)}]
    bill = approve(
        synced.office, typed_bill(synced.office, "T-1", "120.01", tax=Decimal("20.01"), line_items=lines)
    )
    synced.sync()
    (task,) = synced.asked()
    assert f"120.00 GBP in {synced.erp} and 120.01 GBP here, a difference of 0.01 GBP" in task.summary
    assert (synced.link(bill).status, len(remote.documents())) == ("differs", 1)


def test_the_api_pauses_and_releases_for_admins_only(synced):
    api, body = synced.office.api(), {"data": {"mode": "paused"}, "content_type": "application/json"}
    (erp,) = api.get("/v1/erp/integrations").json()["results"]
    address = f"/v1/erp/integrations/{erp['id']}"
    assert (erp["mode"], erp["contract"], api.post(f"{address}/sync").status_code) == ("live", 1, 202)
    assert synced.office.api("reviewer").put(f"{address}/mode", **body).status_code == 403
    assert api.put(f"{address}/mode", **body).json()["mode"] == "paused"


def test_of_a_merged_pdf_only_the_bills_own_pages_are_attached(synced, remote):
    merged = pymupdf.open()
    for content in (pdf(), pdf(number="INV-2077", **REVISED)):
        merged.insert_pdf(pymupdf.open(stream=content))
    synced.office.record(merged.tobytes())
    approve(synced.office, Bill.objects.get(number="INV-1001"))
    synced.sync()
    (attached,) = remote.documents()[0].files
    assert ["INV-1001" in page.get_text() for page in pymupdf.open(stream=attached)] == [True]


def test_two_workers_at_once_send_one_bill(synced, remote):
    synced.approved()
    books = import_string(synced.erp.system.books)
    create, second = books.create, []

    def work():
        with synced.office.entered():
            synced.wait()
            running.run({})
        connection.close()

    def overlapped(*given):
        if not second:
            second.append(threading.Thread(target=work))
            second[0].start()
            second[0].join()
        return create(*given)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(books, "create", overlapped)
        synced.sync()
    assert (len(second), len(remote.documents())) == (1, 1)
