from datetime import date
from decimal import Decimal
from functools import partial

import pytest
from django.db import IntegrityError

from aradus import locks
from pipeline.models import EvidenceBinding, FamilyMember, WorkItem
from pipeline.review import operations as review
from pipeline.runs import advancing
from settlement import operations, queries
from settlement.models import Bill
from tests.support.office import pdf
from tests.support.races import meet_before, together


def correct(office, item, **corrections):
    review.review(actor=office.admin, item_id=item.id, corrections=corrections, confirmed=[])
    office.work()


def test_an_invoice_becomes_a_payable_with_its_first_revision_and_lines(office):
    item = office.record(pdf())
    head = Bill.objects.get().head
    assert (head.revision_no, head.number, head.issued_on) == (1, "INV-1001", date(2026, 3, 16))
    assert (head.subtotal, head.tax, head.total, head.currency) == (460, 92, 552, "GBP")
    assert [(line.quantity, line.unit_price) for line in head.lines.all()] == [
        (20, 12.5),
        (150, Decimal("1.4")),
    ]
    assert head.materialization.document == item.document
    assert item.archived_at is not None


def test_a_copy_is_bound_as_evidence_and_changes_nothing(office):
    office.record(pdf())
    office.record(pdf(number="inv/1001", stamp="COPY"))
    assert Bill.objects.get().revisions.count() == 1
    assert sorted(EvidenceBinding.objects.values_list("kind", flat=True)) == ["evidence", "source"]


@pytest.mark.parametrize(("action", "totals"), [("accept", [540]), ("keep", [552]), ("new_bill", [540, 552])])
def test_another_total_under_the_same_number_is_a_question(office, action, totals):
    office.record(pdf())
    item = office.accept_all(office.take_in(pdf(discount="10")), kinds={"field"})
    (task,) = office.questions(item)
    assert "differs in its total" in task.summary
    office.answer(task, action)
    assert [bill.head.total for bill in queries.bills()] == totals
    assert FamilyMember.objects.filter(is_current=True).count() == len(totals)


def test_a_number_that_comes_round_again_a_year_later_is_proposed_as_a_new_bill(office):
    office.record(pdf())
    office.record(pdf(date=date(2027, 3, 16)))
    assert sorted(Bill.objects.values_list("series", flat=True)) == [1, 2]


def test_the_bill_follows_a_later_correction(office):
    item = office.record(pdf())
    correct(office, item, due_date="2026-04-30")
    assert (Bill.objects.get().head.revision_no, Bill.objects.get().head.due_on) == (2, date(2026, 4, 30))
    correct(office, item, invoice_number="INV-1002")
    assert [bill.head.number for bill in queries.standing_bills()] == ["INV-1002"]


@pytest.mark.parametrize("locked", [True, False], ids=["with the lock", "control: without it"])
def test_two_copies_at_the_same_moment_give_one_bill(office, monkeypatch, locked):
    office.know_the_usual_parties()
    with monkeypatch.context() as patch:
        patch.setattr(advancing.records, "materialize", lambda *arguments: None)
        items = [office.record(pdf(stamp=stamp)) for stamp in (None, "COPY")]
    WorkItem.objects.update(status="in_progress")
    meet_before(monkeypatch, operations.records, "insert")
    if not locked:
        monkeypatch.setattr(locks, "hold", lambda *name: None)
    outcomes = together(office, *(partial(advancing.advance, item.id) for item in items))
    assert any(isinstance(each, IntegrityError) for each in outcomes) is not locked
    assert Bill.objects.count() == 1
