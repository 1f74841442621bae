from datetime import date, timedelta
from functools import partial

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from aradus.errors import Conflict, Forbidden, Refused
from aradus.records import operations as records
from aradus.tenancy.actors import Role
from pipeline.inbox import operations, queries, triage
from pipeline.inbox.models import WorkItem
from pipeline.tasks.models import Task
from tests.support.office import pdf
from tests.support.races import meet_before, together
from tests.support.server import aradus

TOMORROW = timezone.localdate() + timedelta(days=1)


def waiting(**columns):
    return records.insert(
        WorkItem(**{"status": "awaiting_review", "questions": 1, "wanted": "Check it"} | columns)
    )


def tabs_of(item):
    return [tab for tab in queries.TABS if WorkItem.objects.filter(queries.in_tab(tab), id=item.id).exists()]


@pytest.mark.parametrize(
    ("operation", "tab"),
    [(triage.archive, "Done"), (triage.delete, "Trash"), (partial(triage.snooze, until=TOMORROW), "Snoozed")],
)
def test_an_action_and_its_undoing_never_touch_the_status(office, operation, tab):
    item = waiting()
    change = operation(actor=office.admin, item_ids=[item.id])
    assert (tabs_of(item), WorkItem.objects.get().status) == ([tab], "awaiting_review")
    triage.undo(actor=office.admin, change=change)
    assert (tabs_of(item), WorkItem.objects.get().status) == (["Open", "Needs review"], "awaiting_review")
    with pytest.raises(Forbidden):
        operation(actor=office.member(Role.VIEWER).actor, item_ids=[item.id])


def test_undo_leaves_what_a_colleague_has_changed_since(office):
    item = waiting()
    change = triage.snooze(actor=office.admin, item_ids=[item.id], until=TOMORROW)
    triage.snooze(
        actor=office.member(Role.REVIEWER).actor, item_ids=[item.id], until=TOMORROW + timedelta(days=5)
    )
    triage.undo(actor=office.admin, change=change)
    assert tabs_of(item) == ["Snoozed"]


def test_after_thirty_days_only_support_restores(office):
    item = waiting(deleted_at=timezone.now() - timedelta(days=31))
    assert tabs_of(item) == []
    with pytest.raises(Refused, match="only support"):
        triage.restore(actor=office.admin, item_ids=[item.id])
    assert "Restored" in aradus("restore_item", office.organization.slug, item.id).stdout
    assert "Open" in tabs_of(item)


def test_a_deleted_document_is_not_recorded_until_it_is_restored(office):
    item = office.receive(pdf())
    triage.delete(actor=office.admin, item_ids=[item.id])
    office.work()
    assert not office.questions(item)
    triage.restore(actor=office.admin, item_ids=[item.id])
    office.work()
    assert office.accept_all(item).status == "submitted"


@pytest.mark.parametrize("status", WorkItem.Status.values)
def test_the_claim_button_and_the_server_agree(office, status):
    item = office.take_in(b"Dear Sir")
    WorkItem.objects.update(status=status)
    console = office.console()
    offered = 'value="claim"' in console.get(f"/pipeline/workitem/{item.id}/").text
    console.post("/pipeline/workitem/triage/", {"action": "claim", "item": item.id})
    assert offered == bool(WorkItem.objects.get().assignee) == (status not in ("submitted", "error"))


@pytest.mark.parametrize("locked", [True, False], ids=["with the lock", "control: without it"])
def test_a_lost_race_to_claim_says_who_has_it(office, monkeypatch, locked):
    item, actors = waiting(), [office.member(Role.REVIEWER, name).actor for name in ("Ana", "Ben")]
    meet_before(monkeypatch, triage, "_set")
    if not locked:
        monkeypatch.setattr(operations, "lock_all", lambda ids: list(WorkItem.objects.filter(id__in=ids)))
    outcomes = together(
        office, *(partial(triage.assign, actor=each, item_ids=[item.id], user_id=each.id) for each in actors)
    )
    refusals = [str(each) for each in outcomes if isinstance(each, Conflict)]
    assert refusals == ([f"{WorkItem.objects.get().assignee.name} already has Check it."] if locked else [])


def test_only_an_admin_reassigns_and_only_within_the_organization(offices, office):
    ana, ben = (office.member(Role.REVIEWER, name).actor for name in ("Ana", "Ben"))
    item = waiting(assignee_id=ana.id)
    with pytest.raises(Forbidden):
        triage.assign(actor=ana, item_ids=[item.id], user_id=ben.id)
    with pytest.raises(Refused, match="Only a reviewer"):
        triage.assign(actor=office.admin, item_ids=[item.id], user_id=offices[0].admin.id)
    triage.assign(actor=office.admin, item_ids=[item.id], user_id=ben.id)
    assert queries.holders() == [(ben.id, "Ben", 1)]


def test_the_most_urgent_comes_first(office):
    late, soon = (office.take_in(pdf(number=f"A-{day}", due_date=date(2026, 4, day))) for day in (28, 14))
    undated = waiting()
    assert list(office.console().get("/pipeline/workitem/").context["items"]) == [soon, late, undated]
    assert queries.next_to_review(after=undated) == soon


def test_each_filter_narrows_rows_and_counts_at_a_constant_number_of_queries(office):
    waiting(counterparty_name="Birch", document_type="receipt")
    wanted = waiting(counterparty_name="Alder Ltd", document_type="invoice", assignee_id=office.admin.id)
    WorkItem.objects.filter(id=wanted.id).update(created_at=timezone.now() - timedelta(days=4))
    Task.objects.create(item=wanted, kind="field", payload={}, choices=[])
    console, counted = office.console(), set()
    for query in (
        "party=alder",
        "type=invoice",
        "reason=field",
        f"assignee={office.admin.id}",
        "age=3",
        "age=x&page=0",
    ):
        with CaptureQueriesContext(connection) as captured:
            shown = console.get(f"/pipeline/workitem/?{query}").context
        counted.add(len(captured))
        assert wanted in shown["items"]
        assert int(shown["tabs"]["Open"]) == len(shown["items"]) == (2 if "x" in query else 1)
    assert max(counted) - min(counted) == 1, "only the count of Done is left out under a filter"
