from datetime import date

from playwright.sync_api import expect

from aradus.records import operations as records
from aradus.tenancy.actors import Role
from pipeline.inbox.models import WorkItem
from tests.support.accessibility import serious_faults


def waiting(name, **columns):
    return records.insert(WorkItem(status="awaiting_review", questions=1, counterparty_name=name, **columns))


def test_a_bulk_action_can_be_undone(page):
    for name in ("Alder", "Birch", "Cedar"):
        waiting(name)
    page.goto("/pipeline/workitem/")
    for key in "jxjx":
        page.keyboard.press(key)
    assert serious_faults(page) == []
    page.get_by_role("button", name="Archive").click()
    expect(page.locator("#rows .opens")).to_have_text(["Cedar"])
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#rows .opens")).to_have_text(["Alder", "Birch", "Cedar"])


def test_a_supervisor_sees_who_holds_what_and_reassigns(page, office):
    ana, _ = (office.member(Role.REVIEWER, name) for name in ("Ana", "Ben"))
    waiting("Alder", assignee=ana.user)
    waiting("Birch")
    page.goto("/pipeline/workitem/")
    page.get_by_role("link", name="Ana 1").click()
    expect(page.locator("#rows .opens")).to_have_text(["Alder"])
    page.get_by_label("Select every row").check()
    page.get_by_label("Give to").select_option(label="Ben")
    page.get_by_role("button", name="Give to").click()
    expect(page.get_by_role("link", name="Ben 1")).to_be_visible()


def test_a_live_update_does_not_move_the_row_under_the_pointer(page):
    alder, birch = waiting("Alder"), waiting("Birch")
    page.goto("/pipeline/workitem/")
    row = page.locator(f"#row-{birch.id}")
    row.hover()
    place = row.bounding_box()

    waiting("Urgent", due_on=date(2026, 1, 1))
    WorkItem.objects.filter(id=alder.id).update(wanted="Check the total, and much else besides. " * 12)
    expect(page.locator(f"#row-{alder.id}")).to_contain_text("Check the total")
    assert row.bounding_box() == place

    page.get_by_role("heading", name="Inbox").hover()
    expect(page.locator("#rows .opens")).to_have_text(["Urgent", "Alder", "Birch"])
