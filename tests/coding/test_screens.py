from playwright.sync_api import expect

from settlement.budgets import planning
from settlement.coding.models import Code, CodingRule
from tests.support.accessibility import serious_faults
from tests.support.books import Books


def test_coding_and_budgets_answer_only_their_organization(offices):
    with offices[0].entered():
        books = Books(offices[0])
        bill, code = books.bill(), Code.objects.first()
        budget = planning.save_budget(actor=offices[0].admin, name="Warehouse", currency="GBP")
    pages = [
        f"/coding/{bill.id}/",
        f"/settlement/code/{code.id}/",
        f"/settlement/budget/{budget.id}/",
        f"/settlement/budget/bills/{bill.id}/",
    ]
    calls = [
        f"/v1/bills/{bill.id}/coding",
        f"/v1/bills/{bill.id}/budget-lines",
        f"/v1/budgets/{budget.id}/lines",
    ]
    for office, status in zip(offices, (200, 404), strict=True):
        console, api = office.console(), office.api()
        assert {each.status_code for each in (*map(console.get, pages), *map(api.get, calls))} == {status}


def test_an_admin_adds_a_code_and_a_rule_and_deletes_the_rule(office):
    console, supplier = office.console(), office.know_the_usual_parties()
    code = {"kind": "account", "code": "5000", "name": "Materials", "is_active": "on"}
    assert console.post("/settlement/code/new/", code).status_code == 302
    assert "there already" in console.post("/settlement/code/new/", code).text
    assert "No ledger account" in console.post("/settlement/codingrule/new/", {"account": "9"}).text
    console.post("/settlement/codingrule/new/", {"account": "5000", "counterparty": supplier.id})
    assert "Lines of Alder Packaging Ltd" in console.get("/settlement/codingrule/").text
    rule = f"/settlement/codingrule/{CodingRule.objects.get().id}/"
    assert f"{rule}delete/" in console.get(rule).text
    console.post(f"{rule}delete/")
    assert not CodingRule.objects.exists()
    assert office.console("reviewer").post("/settlement/code/new/", code | {"code": "1"}).status_code == 403


def test_a_reviewer_splits_a_line_and_assigns_the_bill_to_a_budget(page, office):
    bill = Books(office).bill()
    page.get_by_role("link", name="Coding").click()
    page.get_by_role("link", name=bill.number).click()
    page.wait_for_load_state()
    page.get_by_label("Ledger account of Pallet wrap").fill("6100")
    page.get_by_role("button", name="Split Pallet wrap").click()
    page.keyboard.type("40%")
    page.get_by_label("Cost centre of Pallet wrap").last.fill("S")
    page.get_by_role("button", name="Fill empty codes").click()
    assert serious_faults(page, "#content") == []
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Every bill is coded.")).to_be_visible()
    assert [each.amount for each in bill.head.splits.all()] == [100, 150, 210]

    page.get_by_role("link", name="Budgets").click()
    page.get_by_role("link", name="New budget").click()
    page.get_by_label("Name").fill("Warehouse")
    page.get_by_label("Currency").select_option("GBP")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("0.00 GBP left")).to_be_visible()
    page.goto(f"/settlement/bill/{bill.id}/")
    page.get_by_role("link", name="Assign lines").click()
    page.get_by_label("Budget line of Pallet wrap").select_option(label="A new line in Warehouse")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("252.00 GBP is not assigned")).to_be_visible()
    page.get_by_role("link", name="Warehouse").click()
    expect(page.get_by_text("300.00 billed of 300.00 planned")).to_be_visible()
