from dataclasses import replace

import pytest
from playwright.sync_api import expect

from pipeline.reading.synthetic.content import SUPPLIER
from settlement.models import Bill
from tests.support.accessibility import serious_faults
from tests.support.bills import the_invoice, typed_bill
from tests.support.office import pdf
from tests.support.server import eventually


@pytest.fixture(autouse=True)
def supplier(office):
    return office.know_the_usual_parties()


def act(page, label, **entries):
    page.get_by_role("link", name=label, exact=True).click()
    for name, text in entries.items():
        page.get_by_label(name.replace("_", " ")).first.fill(text)
    page.get_by_role("button", name=label).click()


def test_a_bill_is_typed_in_approved_held_and_paid(page):
    page.goto("/settlement/bill/")
    page.get_by_role("link", name="Type in a bill").click()
    page.get_by_label("Supplier or customer").select_option(label=SUPPLIER.name)
    entries = {"Number": "A-1", "Date": "16 March 2026", "Terms": "Net 30", "Currency": "gbp"}
    for label, text in (entries | {"Total with tax": "1.200,50"}).items():
        page.get_by_label(label, exact=True).fill(text)
    assert serious_faults(page) == []
    page.get_by_role("button", name="Record it").click()
    expect(page.get_by_text("Typed in by Kim Clerk")).to_be_visible()
    page.get_by_role("button", name="Approve").click()
    act(page, "Hold", Reason="Two pallets short")
    expect(page.get_by_role("status").filter(has_text="On hold: Two pallets short")).to_be_visible()
    act(page, "Release", Reason="Delivered")
    act(page, "Pay in instalments", Instalments="30 April 2026: 200.50\n2026-05-31: 1000")
    act(page, "Record a payment", Amount="5000")
    expect(page.get_by_role("alert")).to_contain_text("is 1,200.50 GBP")
    assert serious_faults(page) == []
    page.get_by_label("Amount").fill("200.50")
    page.get_by_role("button", name="Record a payment").click()
    expect(page.locator("#balance")).to_contain_text("1,000.00 GBP")
    assert serious_faults(page) == []
    for address in ("to-pay", "ageing"):
        page.goto(f"/{address}/")
        expect(page.get_by_role("row", name="Marlow Trading")).to_contain_text("1,000.00")
        assert serious_faults(page) == []
    page.get_by_role("link", name="1,000.00").click()
    expect(page.get_by_role("row", name="A-1")).to_contain_text("Approved")


def test_bills_are_approved_on_a_phone_within_a_limit(page, office):
    for number in range(1, 5):
        typed_bill(office, f"A-{number}", f"{number}00")
    page.goto("/approval-limits/")
    page.get_by_label("Member").select_option(index=1)
    page.get_by_label("May approve up to").fill("300")
    page.get_by_label("Currency").fill("GBP")
    page.get_by_role("button", name="Set the limit").click()
    assert serious_faults(page) == []
    page.set_viewport_size({"width": 375, "height": 667})
    page.goto("/approvals/")
    page.get_by_role("button", name="Approve Alder Packaging Ltd A-1").click()
    page.get_by_label("All 3 shown").check()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert serious_faults(page) == []
    page.get_by_role("button", name="Approve ticked").click()
    expect(page.get_by_text("Approved 2 bills.")).to_be_visible()
    expect(page.get_by_text("A-4 is over your limit of 300.00 GBP")).to_be_visible()
    expect(page.locator(".waiting")).to_have_count(1)


def test_versions_are_compared_side_by_side_and_enter_never_verifies_an_account(page, office):
    office.receive(pdf())
    eventually(Bill.objects.exists)
    item = office.receive(
        pdf(discount="10", supplier=replace(SUPPLIER, bank_account="GB29NWBK60161331926819"))
    )
    eventually(lambda: office.questions(item))
    page.goto(f"/pipeline/workitem/{item.id}/")
    expect(page.get_by_role("row", name="Total 552.00 GBP 540.00 GBP")).to_be_visible()
    assert serious_faults(page) == []
    page.locator("#submit").click()
    (task,) = eventually(lambda: [each for each in office.questions() if each.kind == "bank_account"])
    expect(page.get_by_text("is recorded.")).to_be_visible()
    page.goto(f"/pipeline/workitem/{task.item_id}/")
    expect(page.get_by_label("Keep its bills stopped for now")).to_be_focused()
    assert serious_faults(page) == []
    page.keyboard.press("Enter")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.goto(f"/settlement/bill/{the_invoice().id}/")
    expect(page.get_by_text("Not to be paid.")).to_be_visible()
    assert serious_faults(page) == []
    act(page, "Verify the bank account", How_you_verified_it="Rang their office")
    page.get_by_role("button", name="Pin revision 1").click()
    expect(page.locator("#balance")).to_contain_text("552.00 GBP")
    expect(
        page.get_by_text("verified the bank account GB29NWBK60161331926819: Rang their office")
    ).to_be_visible()
