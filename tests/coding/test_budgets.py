from dataclasses import replace
from uuid import UUID

import pytest
from django.db import IntegrityError

from aradus.errors import Conflict
from pipeline.reading.synthetic import Line
from settlement import ledger
from settlement.budgets import itemising
from settlement.budgets.itemising import Item
from settlement.budgets.models import BudgetLink
from settlement.recording import merging
from tests.support.books import WRAP, Books
from tests.support.races import meet_before, together


@pytest.fixture
def books(office):
    books = Books(office)
    books.budget = books.send("post", "budgets", name="Warehouse", currency="GBP").json()["id"]
    books.line = books.send(
        "post", f"budgets/{books.budget}/lines", description="Wrap", planned="280"
    ).json()["id"]
    return books


def itemise(books, bill, *items, **more):
    return books.send("post", f"bills/{bill.id}/budget-lines", items=items, **more)


def both_lines(books, bill):
    return itemise(
        books, bill, {"position": 1, "budget_line": books.line}, {"position": 2, "budget": books.budget}
    )


def lines(books):
    listed = books.api.get(f"/v1/budgets/{books.budget}/lines").json()["results"]
    return {each["description"]: (each["planned"], each["billed"]) for each in listed}


def test_lines_go_with_their_tax_to_new_and_existing_budget_lines_which_are_not_edited(books):
    assert both_lines(books, books.bill()).json()["remaining"] == "0.00"
    assert lines(books) == {"Wrap": ("280.00", "300.00"), "Double wall cartons": ("252.00", "252.00")}
    note = books.bill(Line("Returned cartons", 10, 1), document_type="credit_note")
    itemise(books, note, {"position": 1, "budget": books.budget})
    (budget,) = books.api.get("/v1/budgets").json()["results"]
    assert (budget["planned"], budget["billed"], budget["left"]) == ("520.00", "540.00", "-20.00")


def test_a_refused_itemising_writes_nothing(books):
    first, second = books.bill(), books.bill()
    itemise(books, first, {"position": 1, "budget_line": books.line})
    euros = books.send("post", "budgets", name="Abroad", currency="EUR").json()["id"]
    new, taken = {"position": 2, "budget": books.budget}, {"position": 1, "budget_line": books.line}
    for bill, item, status, refusal in (
        (second, taken, 409, "budget_line_linked"),
        (first, taken | {"amount": "1"}, 409, "budget_line_linked"),
        (first, {"budget": books.budget, "amount": "0.01"}, 400, "itemised_sum_exceeds_bill"),
        (second, {"budget": books.budget, "amount": "-5"}, 400, "invalid"),
        (second, {"position": 1, "budget": euros}, 400, "currency"),
        (second, {"position": 1}, 400, "unknown_budget"),
    ):
        answer = itemise(books, bill, new, item)
        assert (answer.status_code, answer.json()["code"]) == (status, refusal)
    assert lines(books) == {"Wrap": ("280.00", "300.00")}


def test_replacing_deletes_only_the_lines_it_made_and_overwrites_a_surviving_link(books):
    bill = books.bill()
    both_lines(books, bill)
    for _ in range(2):
        itemise(books, bill, {"position": 2, "budget_line": books.line}, mode="replace")
        assert lines(books) == {"Wrap": ("280.00", "252.00")}
    itemise(books, bill, mode="replace")
    assert lines(books) == {"Wrap": ("280.00", "252.00")}
    itemise(books, bill, unlink=[books.line])
    assert lines(books) == {"Wrap": ("280.00", None)}


def test_links_follow_their_lines_through_a_revision_and_never_exceed_it(books):
    bill = books.printed()
    both_lines(books, bill)
    books.printed(Line("Express delivery", 1, 30), replace(WRAP, quantity=10))
    assert lines(books) == {"Wrap": ("280.00", "150.00"), "Double wall cartons": ("252.00", None)}
    itemise(books, bill, {"budget": books.budget, "amount": "30", "description": "Rest"})
    books.printed(replace(WRAP, quantity=8))
    assert (lines(books)["Wrap"][1], lines(books)["Rest"][1]) == ("96.00", "24.00")


def test_when_two_bills_turn_out_to_be_one_their_links_and_coding_go_to_the_survivor(books):
    bill, twin = books.bill(), books.bill()
    both_lines(books, twin)
    books.send("put", f"bills/{twin.id}/coding", shares=[{"position": 1, "account": "5000"}])
    merging.merge(actor=books.office.admin, bill=twin, other=bill)
    assert books.api.get(f"/v1/bills/{bill.id}/budget-lines").json()["remaining"] == "0.00"
    assert books.api.get(f"/v1/bills/{bill.id}/coding").json()["shares"][0]["account"] == "5000"


@pytest.mark.parametrize(("locked", "loss"), [(True, Conflict), (False, IntegrityError)])
def test_of_two_bills_that_want_one_budget_line_at_once_one_is_told_no(books, monkeypatch, locked, loss):
    bills, item = [books.bill(), books.bill()], Item(position=1, budget_line=UUID(books.line))
    monkeypatch.setattr(ledger, "lock_issuers", lambda *issuers: None)  # As for two suppliers.
    if not locked:
        monkeypatch.setattr(itemising.locks, "hold", lambda *name: None)
    meet_before(monkeypatch, itemising, "_sum")
    jobs = [
        lambda bill=bill: itemising.itemise(actor=books.office.admin, bill=bill, items=[item])
        for bill in bills
    ]
    assert (
        sum(isinstance(each, loss) for each in together(books.office, *jobs))
        == BudgetLink.objects.count()
        == 1
    )
