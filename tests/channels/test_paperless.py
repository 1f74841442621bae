"""Bills from Paperless-ngx, which is a stand-in that is called over HTTP on loopback."""

from decimal import Decimal

import lxml.html
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from aradus import locks
from aradus.connectors import operations as connections
from aradus.errors import Refused
from identity import operations as identity
from identity.models import Party
from identity.resolution import Mention
from intake import files
from intake.models import Artifact, Delivery
from pipeline.channels import paperless as channel
from pipeline.inbox.models import WorkItem
from pipeline.proposals import standing
from pipeline.reading.synthetic.content import SUPPLIER
from settlement.budgets import planning
from settlement.budgets.itemising import Item
from settlement.budgets.models import BudgetLine, BudgetLink
from settlement.models import Bill
from settlement.paperless import confirming, previewing
from tests.support.accessibility import serious_faults
from tests.support.bills import typed_bill
from tests.support.books import WRAP
from tests.support.office import pdf
from tests.support.paperless import TOKEN, Paperless
from tests.support.races import meet_before, together
from tests.support.requesting import WRITE
from tests.support.standins import connect, serving
from tests.support.trade_papers import bill_of_lading

INVOICE = pdf()


@pytest.fixture
def paperless(office):
    """Its first document is the usual invoice."""
    played = Paperless()
    played.add(INVOICE, "March")
    with serving(played.app) as played.url:
        played.connection = connect(
            office, "paperless", address=f"{played.url}/", token=TOKEN, since="2026-01-01"
        )
        yield played


@pytest.fixture
def budget(office):
    return planning.save_budget(actor=office.admin, name="Warehouse", currency="GBP")


def preview(api, number=1):
    return api.post(f"/v1/paperless/documents/{number}/preview").json()


def confirm(api, number=1, *, bill=None, **body):
    if "preview" not in body:
        shown = preview(api, number)
        body = {
            "preview": shown["preview"],
            "supplier": (shown["suggested_supplier"] or {}).get("id"),
            **body,
        }
    address = f"bills/{bill.id}/paperless" if bill else "paperless/documents"
    return api.post(f"/v1/{address}/{number}/confirm", body, content_type="application/json")


def both_lines(budget):
    return [{"position": at, "budget": str(budget.id)} for at in (1, 2)]


def test_it_answers_503_until_connected_and_502_when_paperless_fails(office, paperless):
    api, console = office.api(), office.console()

    def statuses():
        calls = [api.get("/v1/paperless/correspondents"), api.post("/v1/paperless/documents/1/preview")]
        return {
            each.status_code for each in (*calls, console.get("/paperless/"), console.get("/paperless/1/"))
        }

    assert connections.test(actor=office.admin, connection=paperless.connection).startswith("Signed in")
    assert (statuses(), preview(api, 9)["status"]) == ({200}, 404)
    assert preview(office.api("viewer"))["status"] == 403
    for paperless.fault in (500, 401):
        assert statuses() == {502}
    paperless.fault, paperless.versions = None, (7,)
    with pytest.raises(Refused, match="16 or later"):
        connections.test(actor=office.admin, connection=paperless.connection)
    connections.switch(actor=office.admin, connection=paperless.connection, on=False)
    assert statuses() == {503}


def test_documents_are_listed_by_correspondent_and_page(office, paperless):
    api = office.api()
    for _ in range(51):
        paperless.add(b"", correspondent=1)
    assert [each["id"] for each in api.get("/v1/paperless/correspondents").json()["results"]] == [2, 1]
    first = api.get("/v1/paperless/documents?correspondent=1").json()
    assert (len(first["results"]), [each["id"] for each in api.get(first["next"]).json()["results"]]) == (
        50,
        [2],
    )
    assert [each["id"] for each in api.get("/v1/paperless/documents?title=mar").json()["results"]] == [1]
    assert api.get("/v1/paperless/documents?page=9").json()["results"] == []


def test_a_preview_stores_nothing_and_suggests_only_a_supplier_of_our_list(office, paperless, monkeypatch):
    api = office.api()
    monkeypatch.setattr(files.default_storage, "save", lambda *_: pytest.fail("A file was stored."))
    with CaptureQueriesContext(connection) as run:
        shown = preview(api)
    assert run.captured_queries
    written = [found for each in run for found in WRITE.findall(each["sql"])]
    assert [each.split()[-1] for each in written] == ["aradus_apitoken"]  # Its count of calls.
    assert (shown["suggested_supplier"], shown["printed_supplier_name"]) == (None, SUPPLIER.name)
    assert [each["amount"] for each in shown["lines"]] == ["300.00", "252.00"]
    supplier = office.know_the_usual_parties()
    assert preview(api)["suggested_supplier"]["id"] == str(supplier.id)


def test_confirming_makes_the_bill_its_link_and_its_budget_lines(office, paperless, budget):
    api, _ = office.api(), office.know_the_usual_parties()
    answer = confirm(api, items=both_lines(budget), corrections={"payment_terms": "Net 45"})
    assert (answer.status_code, answer.json()["remaining"], len(answer.json()["budget_lines"])) == (
        201,
        "0.00",
        2,
    )
    office.work()
    bill, item = Bill.objects.get(), WorkItem.objects.get()
    assert (bill.total, bill.head.revision_no, item.status, office.questions()) == (552, 1, "submitted", [])
    assert files.original(bill.head.materialization.document.artifact) == INVOICE
    fields = standing.fields(standing.of_decisions(bill.head.materialization.decision_ids))
    assert "552.00" in fields["total"].source_ref["source"][2]
    assert (fields["payment_terms"].value, fields["payment_terms"].decision.actor_name) == (
        "Net 45",
        "Test token",
    )
    assert f"{paperless.url}/documents/1/details" in office.console().get(f"/settlement/bill/{bill.id}/").text
    assert (preview(api)["bill"], confirm(api).json()["code"]) == (str(bill.id), "already_recorded")


def test_a_refusal_leaves_no_bill_supplier_link_or_line(office, paperless, budget):
    api = office.api()
    new = {"new_supplier": True, "answers": {"entity:own_entity": "action=create"}}
    too_much = [*both_lines(budget), {"budget": str(budget.id), "amount": "0.01"}]
    token = preview(api)["preview"]
    for code, body in {
        "itemised_sum_exceeds_bill": new | {"items": too_much},
        "supplier_required": {},
        "unknown_party": {"supplier": str(budget.id)},
        "questions": {"new_supplier": True},
        "checks": new | {"corrections": {"total": "5520.00"}},
        "stale": new | {"preview": "another.reading"},
    }.items():
        assert confirm(api, **{"preview": token} | body).json()["code"] == code
    assert not any(each.objects.exists() for each in (Bill, Party, Artifact, WorkItem, BudgetLine))
    made = confirm(api, **new, corrections={"vendor_name": "Alder Packing"}).json()
    assert made["bill"]["supplier"]["name"] == "Alder Packing"


def test_the_supplier_that_is_chosen_stands_over_the_one_that_matches(office, paperless):
    office.know_the_usual_parties()
    other = identity.create_party(actor=office.admin, mention=Mention("Zinc Works"), role="supplier")
    assert confirm(office.api(), supplier=str(other.id)).json()["bill"]["supplier"]["name"] == "Zinc Works"


def test_duplicates_and_new_bank_accounts_meet_the_usual_rules(office, paperless):
    api, _ = office.api(), office.know_the_usual_parties()
    first = confirm(api).json()["bill"]
    twin = paperless.add(pdf(number="INV-1001A"))
    (question,) = confirm(api, twin).json()["questions"]
    assert question["key"] == f"duplicate:{first['id']}"
    assert confirm(api, twin, answers={question["key"]: "action=same"}).json()["bill"]["id"] == first["id"]
    other = paperless.add(pdf(number="INV-7777", lines=[WRAP]))
    stopped = confirm(api, other, corrections={"bank_account": "NL91ABNA0417164300"}).json()["bill"]
    assert (stopped["state"], Bill.objects.count()) == ("stopped", 2)


@pytest.mark.parametrize("is_locked", [True, False])
def test_a_double_click_makes_one_bill(office, paperless, budget, monkeypatch, is_locked):
    supplier, by = office.know_the_usual_parties(), {"actor": office.admin}
    shown = [previewing.preview(**by, document_id=1) for _ in range(2)]
    asked = confirming.Confirmation(
        shown[0].token(), supplier.id, items=[Item(1, budget=budget.id, amount="10")]
    )
    meet_before(monkeypatch, confirming.receiving, "receive")
    if not is_locked:
        hold = locks.hold
        monkeypatch.setattr(locks, "hold", lambda *name: name[0] == "paperless file" or hold(*name))
    results = together(
        office, *(lambda each=each: confirming.confirm(**by, preview=each, asked=asked) for each in shown)
    )
    bill = Bill.objects.get()
    assert (bill, True) in results
    assert BudgetLine.objects.count() == 1
    # Without the lock the second click is refused, where it should be answered like the first.
    assert ((bill, False) in results) == is_locked


def test_a_typed_bill_is_itemised_from_its_document_and_from_no_other(office, paperless, budget):
    api, _ = office.api(), office.know_the_usual_parties()
    bill = typed_bill(office, "INV-1001", "552")
    assert (
        confirm(api, paperless.add(pdf(number="X-9", lines=[WRAP])), bill=bill).json()["code"] == "other_bill"
    )
    body = {"preview": preview(api)["preview"], "items": both_lines(budget)}
    assert [confirm(api, bill=bill, **body).status_code for _ in range(2)] == [201, 200]
    assert list(BudgetLink.objects.values_list("line__description", "amount")) == [
        ("Pallet wrap, clear", 300),
        ("Double wall cartons", 252),
    ]
    again = confirm(
        api, bill=bill, mode="replace", items=[{"position": 0, "budget": str(budget.id), "amount": "50%"}]
    )
    assert (again.json()["remaining"], BudgetLine.objects.count()) == ("276.00", 1)
    assert (Bill.objects.get().head.revision_no, WorkItem.objects.count()) == (1, 1)


def test_a_copy_of_an_itemised_bill_does_not_count_against_the_budget_again(office, paperless, budget):
    api, items = office.api(), both_lines(budget)[1:]
    office.know_the_usual_parties()
    confirm(api, items=items)
    assert confirm(api, paperless.add(INVOICE + b"\n"), items=items).json()["code"] == "already_recorded"


def test_a_budget_line_follows_its_row_when_an_earlier_one_is_emptied(office, paperless, budget):
    supplier, console = office.know_the_usual_parties(), office.console()
    (form,) = lxml.html.fromstring(console.get("/paperless/1/").text).xpath("//form[input/@name='preview']")
    body = {
        name: "" if name.startswith("field.line_items.0.") else value for name, value in form.form_values()
    }
    body |= {"position": [1, 2], "amount": ["", "7"], "target": [budget.id] * 2, "despite_checks": "on"}
    assert body["supplier"] == str(supplier.id)
    assert [console.post("/paperless/1/", body).status_code for _ in range(2)] == [302, 302]
    assert list(BudgetLink.objects.values_list("line__description", "amount")) == [("Double wall cartons", 7)]


def test_what_is_no_bill_is_sent_to_the_inbox(office, paperless):
    api, console, number = office.api(), office.console(), paperless.add(bill_of_lading())
    assert [preview(api, each)["code"] for each in (number, paperless.add(b"\0"))] == [
        "not_a_bill",
        "unsupported",
    ]
    assert "Send it to the inbox</button>" in console.get(f"/paperless/{number}/").text
    console.post("/paperless/1/send")
    assert (Delivery.objects.get().channel, preview(api)["code"]) == ("paperless", "in_inbox")


def test_a_followed_tag_feeds_the_inbox_once_and_a_bad_document_stops_no_other(office, paperless):
    options = paperless.connection.options | {"name": "Ours", "tag": "to pay"}
    connections.save(
        actor=office.admin, connector=channel.CONNECTOR, connection=paperless.connection, entered=options
    )
    del paperless.filters["tags__id__in"]
    down, empty, sound = (paperless.add(each, tags=[7]) for each in (500, b"", pdf(number="B-2002")))
    paperless.add(b"private", tags=[8])
    paperless.add(b"old", tags=[7], added="2025-12-01T00:00:00Z")
    channel.follow({})
    assert "answered 500" in channel.following().get().fault
    paperless.documents[0]["tags"], paperless.files[down] = [7], pdf(number="C-3003")
    for _ in range(2):
        channel.follow({})
    office.work()
    assert paperless.downloads == [down, empty, sound, 1, down]
    assert [each.number or each.failure_code for each in WorkItem.objects.order_by("id")] == [
        "empty",
        "B-2002",
        "INV-1001",
        "C-3003",
    ]


def test_a_bill_is_picked_checked_and_confirmed_in_the_browser(office, paperless, budget, page):
    paperless.add(b"", "Other", correspondent=1)
    page.goto("/settlement/bill/")
    page.get_by_role("link", name="From Paperless").click()
    page.get_by_label("Correspondent").select_option(label="Alder <Packaging>")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator(".rows tbody tr")).to_have_count(1)
    page.get_by_role("link", name="March").click()
    page.get_by_label("Supplier in your list").select_option(label=f"Add {SUPPLIER.name} as a new supplier")
    page.get_by_label("Budget line of Pallet wrap").select_option(label="A new line in Warehouse")
    assert serious_faults(page) == []
    page.get_by_role("button", name="Confirm").click()
    page.get_by_label("is our company").check()
    page.get_by_role("button", name="Confirm").dblclick()
    expect(page.get_by_text("252.00 GBP is not assigned")).to_be_visible()
    page.get_by_role("link", name="Itemise from a document").click()
    page.get_by_role("link", name="March").click()
    expect(page.get_by_text("This file is already recorded")).to_be_visible()
    assert (Bill.objects.count(), BudgetLink.objects.get().amount) == (1, Decimal(300))
