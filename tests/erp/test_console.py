"""From connecting to a merged conflict, in a browser."""

import re
from datetime import date
from decimal import Decimal

from playwright.sync_api import expect

from aradus.connectors import operations as connections
from erp import queries
from identity.operations import add_party
from pipeline.reading.synthetic.content import BUYER
from settlement.recording import typed
from tests.support.bills import approve, fresh, typed_bill
from tests.support.server import eventually

THEIR_DAY = date(2026, 5, 29)


def test_an_admin_sets_it_up_sees_the_dry_run_releases_it_and_merges_a_conflict(
    page, office, unconnected, remote
):
    def click(name):
        page.get_by_role("button", name=name).click()

    def sync_until(status):
        page.goto("/erp/")
        click("Sync now")
        eventually(lambda: queries.links().filter(record=bill.id, status=status).exists(), 120)

    connection = remote.connect(office)
    connections.test(actor=office.admin, connection=connection)
    page.goto(f"/connections/{connection.id}/")
    page.get_by_role("link", name="Set-up").click()
    click("Bring in its records")
    page.get_by_label("Account for lines that are not coded").select_option(label="6100 · Packaging")
    click("Save the maps")
    click("Certify")
    expect(page.locator("#versions")).to_contain_text("In force", timeout=120_000)
    eventually(lambda: queries.companies().get().is_pulled, 120)

    values = {"tax": Decimal(20), "due_date": date(2026, 4, 15)}
    bill = approve(office, typed_bill(office, "T-1", "120", **values))
    sync_until("waiting")
    page.goto("/erp/")
    page.get_by_role("link", name="Bill T-1").click()
    expect(page.locator("section.card").first).to_contain_text(re.compile("What would be sent.*6100", re.S))
    assert remote.documents() == []
    page.goto("/erp/")
    click("Start sending")
    eventually(lambda: queries.links().filter(record=bill.id, commands__status="done").exists(), 120)

    remote.edit(remote.documents()[0].id, due_on=THEIR_DAY)
    entered = values | {"document_type": "invoice", "invoice_number": "T-1", "invoice_date": bill.issued_on}
    entered |= {"currency": "GBP", "total": Decimal(240), "tax": Decimal(40)}
    approve(office, typed.restate(actor=office.admin, bill=bill, entered=entered, why="as corrected"))
    sync_until("parked")
    page.goto(f"/settlement/bill/{bill.id}/")
    expect(page.get_by_text("Nothing flows until someone chooses")).to_be_visible()
    page.goto(f"/pipeline/workitem/{unconnected.asked()[0].item_id}/")
    page.get_by_label("Take from each side").check()
    page.get_by_label(str(THEIR_DAY)).check()
    click("Answer")
    assert (fresh(bill).total, fresh(bill).due_on) == (240, THEIR_DAY)


def test_a_company_that_was_imported_as_an_ordinary_party_becomes_ours_and_is_not_added_twice(
    office, unconnected
):
    imported = add_party(actor=office.admin, name=BUYER.name)
    entity = unconnected.connect().company.entity
    assert (entity, entity.is_own) == (imported, True)


def test_a_bill_that_cannot_be_sent_is_listed_by_its_number(office, synced):
    synced.sent(tax_rate=Decimal(18))
    listed = office.console().get("/erp/?status=failed").text
    assert "Bill INV-1001" in listed
    assert "has no purchase tax of 18%" in listed
