from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import permutations

import pytest
from django.utils import timezone

from aradus import locks
from aradus.errors import Forbidden
from aradus.imports.models import Import
from aradus.policies import operations as policies
from commercial import operations as commercial
from identity import operations as identity
from identity.resolution import Mention
from pipeline.reading.synthetic.content import BUYER, LINES
from pipeline.runs.models import Run
from settlement import ledger, queries
from settlement.approvals import accounts, approving
from settlement.matching import checking, operations
from settlement.matching.models import LineMatch
from settlement.models import Bill
from tests.support.bills import approve, asked, fresh, pay, the_invoice, typed_bill
from tests.support.office import pdf
from tests.support.orders import CARTONS, WRAP, bill_for, order, receipt
from tests.support.races import meet_before, together


@pytest.fixture(autouse=True)
def supplier(office):
    return office.know_the_usual_parties()


def standing(office, *bills):
    office.work()
    return [(each.state, each.match) for each in map(fresh, bills)]


def rule(office, policy_type="order_matching", **definition):
    policies.set_rule(actor=office.admin, policy_type=policy_type, definition=definition)


def delivered(office):
    receipt(office)
    return order(office)


@pytest.mark.parametrize("steps", list(permutations(("order", "receipt", "bill"))), ids="-".join)
def test_a_bill_that_matches_approves_itself_whichever_came_first(office, supplier, steps):
    identity.add_bank_account(
        actor=office.admin, party=supplier, number="GB82WEST12345698765432", method="import"
    )
    does = {
        "order": order,
        "receipt": receipt,
        "bill": lambda office: office.record(pdf(order_number="PO-4711")),
    }
    for step in steps:
        does[step](office)
        office.work()
    bill = the_invoice()
    assert (bill.state, bill.match, bill.to_pay) == ("approved", "matched", 552)
    assert sorted(bill.matches.values_list("quantity", "amount")) == [(20, 250), (150, 210)]
    assert (Run.objects.exclude(document=None).count(), office.questions()) == (1, [])


def test_an_account_that_nobody_has_met_or_verified_still_stops_it(office, supplier):
    delivered(office)
    office.record(pdf(order_number="PO-4711", lines=LINES[:1]))
    second = bill_for(office, "T-2", [CARTONS], bank_account="NL91ABNA0417164300")
    assert standing(office, Bill.objects.get(number="INV-1001"), second) == [
        ("recorded", "matched"),
        ("stopped", "matched"),
    ]
    accounts.verify_for(actor=office.admin, bill=second, number="NL91ABNA0417164300", how="Rang them")
    assert standing(office, second) == [("approved", "matched")]


def test_a_hold_stops_it_and_so_does_policy(office):
    held = approving.stop(
        actor=office.admin, bill=bill_for(office, lines=[WRAP]), how="on_hold", reason="Damaged"
    )
    delivered(office)
    assert standing(office, held) == [("on_hold", "matched")]
    assert approving.release(actor=office.admin, bill=held, reason="Agreed").state == "approved"
    rule(office, approve_matched=False)
    assert bill_for(office, "T-2", [CARTONS]).state == "recorded"


def test_a_difference_takes_back_policys_approval_but_not_a_persons(office):
    rule(office, "approval", automatic_up_to="300", currency="GBP")
    small, seen = bill_for(office, lines=[WRAP]), bill_for(office, "T-2", [CARTONS, CARTONS])
    assert standing(office, small, approve(office, seen)) == [("approved", ""), ("approved", "")]
    order(office, lines=[WRAP | {"unit_price": "12"}, CARTONS])
    assert standing(office, small, seen) == [("recorded", "differs"), ("approved", "differs")]
    said = "billed at 12.50, ordered at 12.00. That is 10.00 GBP more (4.2%)."
    assert said in office.console().get("/approvals/").text
    assert said in office.api().get(f"/v1/bills/{small.id}/match").json()["differences"][0]


def test_a_bill_waits_quietly_for_its_goods_until_it_is_nearly_due(office):
    order(office)
    soon, later = (timezone.localdate() + timedelta(days) for days in (3, 30))
    quiet, pressing = (
        bill_for(office, lines=[WRAP], due_date=later),
        bill_for(office, "T-2", [CARTONS], due_date=soon),
    )
    assert (list(queries.to_approve(waiting=True)), list(queries.to_approve())) == ([quiet], [pressing])
    assert not office.questions()


def test_a_quantity_is_billed_once_until_a_credit_note_or_voiding_gives_it_back(office):
    delivered(office)
    first = bill_for(office)
    second = bill_for(office, "T-2", [WRAP | {"quantity": "5"}], invoice_date=date(2026, 3, 13))
    assert standing(office, first, second) == [("approved", "matched"), ("recorded", "differs")]
    assert fresh(second).match_notes == [
        "Pallet wrap, clear: 5 billed, 20 ordered, and 20 already billed on T-1."
    ]
    note = bill_for(
        office, "C-1", [WRAP | {"quantity": "5"}], document_type="credit_note", original_number="T-1"
    )
    assert standing(office, second) == [("approved", "matched")]
    approving.stop(actor=office.admin, bill=note, how="void", reason="A mistake")
    assert standing(office, second) == [("recorded", "differs")]
    approving.stop(actor=office.admin, bill=first, how="void", reason="Not ours")
    assert standing(office, second) == [("approved", "matched")]
    assert approving.release(actor=office.admin, bill=first, reason="Ours").match == "differs"


@pytest.mark.parametrize("note_first", [True, False])
def test_a_credit_note_mends_an_overcharge_in_either_order(office, note_first):
    delivered(office)
    note = {"lines": [WRAP | {"quantity": "2"}], "document_type": "credit_note", "original_number": "T-1"}
    papers = [{"number": "C-1", **note}, {"lines": [WRAP | {"quantity": "22"}]}]
    for paper in papers if note_first else reversed(papers):
        bill_for(office, **paper)
    assert standing(office, the_invoice()) == [("approved", "matched")]
    assert (the_invoice().to_pay, sorted(LineMatch.objects.values_list("quantity", flat=True))) == (
        250,
        [-2, 22],
    )


def test_a_bill_with_no_lines_matches_all_that_is_left_and_its_reversal_frees_it(office):
    delivered(office)
    assert typed_bill(office, "T-0", "400", order_number="4711").match == "differs"
    assert typed_bill(office, "T-1", "460", order_number="4711").state == "approved"
    typed_bill(office, "C-1", "460", document_type="credit_note", original_number="T-1")
    assert bill_for(office, "T-2").state == "approved"


def test_tax_cannot_hide_an_overcharge(office):
    delivered(office)
    assert bill_for(office, tax=Decimal(230)).match_notes == ["The tax on T-1 is 50.0%."]


def test_tax_is_held_to_the_order_s_even_if_that_is_none_and_else_to_the_supplier_s_approved_bills(office):
    def notes(number, billed, **stated):
        order(office, f"PO-{number}", **stated)
        receipt(office, f"GR-{number}", of=f"PO-{number}")
        return bill_for(office, f"T-{number}", order_number=f"PO-{number}", tax=Decimal(billed)).match_notes

    assert notes(1, 23, tax=0) == ["The tax on T-1 is 5.0%, and the order's 0.0%."]
    assert notes(2, 46) == notes(3, 23) == []
    assert notes(4, 92) == ["The tax on T-4 is 20.0%, and at most 10.0% on this supplier's approved bills."]
    assert notes(5, 92, tax=92) == []


@pytest.mark.parametrize("named", ["at the head", "on the lines"])
def test_one_bill_covers_several_orders(office, named):
    lines = [WRAP | {"description": f"Order PO-{n}: {WRAP['description']}"} for n in (2, 1)]
    given = (
        {"lines": [WRAP, WRAP], "order_number": "PO-1, PO-2"}
        if "head" in named
        else {"lines": lines, "order_number": ""}
    )
    bill = bill_for(office, **given)
    for number in ("PO-1", "PO-2"):
        order(office, number, [WRAP])
        receipt(office, f"G-{number}", [WRAP], of=number)
    assert standing(office, bill) == [("approved", "matched")]
    assert sorted(bill.matches.values_list("order_line__order__number", "quantity")) == [
        ("PO-1", 20),
        ("PO-2", 20),
    ]


def test_a_person_rematches_a_line_and_the_suppliers_code_is_known_next_time(office):
    identity.save_product(
        actor=office.admin, name=WRAP["description"], unit="roll", packs={"box": Decimal(5)}
    )
    placed = order(office, lines=[WRAP | {"unit": "rolls"}])
    receipt(office, lines=[WRAP | {"quantity": "4", "unit": "boxes"}])
    theirs = {
        "description": "Stretchfolie",
        "sku": "X-77",
        "quantity": "2",
        "unit": "box",
        "unit_price": "62.50",
    }
    bill = bill_for(office, lines=[theirs])
    assert bill.match_notes == ["Stretchfolie: 125.00 GBP billed, and not on the order."]
    body = {"orders": [placed.id], "lines": [{"position": 1, "order_line": placed.lines.get().id}]}
    answer = (
        office.api("reviewer")
        .post(f"/v1/bills/{bill.id}/match", body, content_type="application/json")
        .json()
    )
    assert (answer["match"], answer["lines"][0]["quantity"]) == ("matched", "10")
    assert bill_for(office, "T-2", [theirs]).state == "approved"
    with pytest.raises(Forbidden):
        operations.rematch(actor=office.member("reviewer").actor, bill=bill, order_ids=[])


@pytest.mark.parametrize(
    ("action", "outcome"),
    [("accept", ("on_hold", "differs")), ("match", ("recorded", "differs")), ("none", ("recorded", ""))],
)
def test_an_invoice_from_another_than_the_seller_is_a_question(office, action, outcome):
    seller = identity.create_party(actor=office.admin, mention=Mention("Birch Mills"))
    office.record(pdf(order_number="PO-4711"))
    placed = order(office, supplier=seller)
    receipt(office, supplier=seller)
    office.work()
    (task,) = office.questions()
    assert task.summary.endswith("INV-1001 quotes order PO-4711, which was placed with Birch Mills")
    office.answer(task, action, order=str(placed.id))
    assert (standing(office, the_invoice()), office.questions()) == ([outcome], [])


def test_an_invoice_to_a_bank_is_for_the_company_that_ordered(office, supplier):
    sister = identity.create_party(actor=office.admin, mention=Mention("Marlow Europe BV"), is_own=True)
    bank = replace(BUYER, name="Northern Commercial Bank plc", tax_id=None)
    assert asked(office, pdf(buyer=bank, order_number="PO-4711")).key == "own_entity"
    values = {"number": "PO-4711", "currency": "GBP", "lines": [WRAP, CARTONS]}
    commercial.save(actor=office.admin, counterparty=supplier, entity=sister, values=values)
    office.work()
    assert (the_invoice().entity, the_invoice().match, office.questions()) == (sister, "waiting", [])


def test_an_invoice_that_names_no_buyer_is_for_the_company_that_ordered_or_else_for_none(office, supplier):
    sister = identity.create_party(actor=office.admin, mention=Mention("Marlow Europe BV"), is_own=True)
    values = {"number": "PO-4711", "currency": "GBP", "lines": [WRAP, CARTONS]}
    commercial.save(actor=office.admin, counterparty=supplier, entity=sister, values=values)
    office.record(pdf(buyer=None, order_number="PO-4711"))
    office.record(pdf(buyer=None, number="B-77", lines=LINES[:1]))
    assert dict(Bill.objects.values_list("number", "entity")) == {"INV-1001": sister.id, "B-77": None}


def test_a_missing_order_is_asked_about_only_where_one_is_needed_and_until_it_appears(office):
    assert (bill_for(office, "T-0", order_number="PO-9").match, office.questions()) == ("", [])
    rule(office, needs_order=True)
    early = bill_for(office, lines=[WRAP])
    assert len(office.questions()) == 1
    placed = delivered(office)
    assert (standing(office, early), office.questions()) == ([("approved", "matched")], [])
    order(office, "PO-5", [WRAP])
    bare = bill_for(office, "T-2", [CARTONS], order_number="")
    (task,) = office.questions()
    assert task.choices[0]["label"] == "It is for order PO-4711 (1 of 1 lines, same party, dated during it)"
    office.answer(task, "match", **task.choices[0]["params"])
    assert standing(office, bare) == [("approved", "matched")]
    commercial.change(actor=office.admin, order=placed, state="cancelled")
    assert standing(office, bare) == [("recorded", "differs")]


@pytest.mark.parametrize(("has_locks", "approved"), [(True, 1), (False, 2)])
def test_two_bills_at_once_never_take_the_same_goods(office, monkeypatch, has_locks, approved):
    delivered(office)
    meet_before(monkeypatch, checking, "keep_matches")
    if not has_locks:
        monkeypatch.setattr(ledger, "lock_issuers", lambda *ids: None)
        monkeypatch.setattr(locks, "hold_all", lambda *names: None)
    bills = together(office, lambda: bill_for(office, "A-1"), lambda: bill_for(office, "B-2"))
    assert [each.state for each in bills].count("approved") == approved


@pytest.mark.parametrize(
    ("by_the_clerk", "state"),
    [({"order", "receipt"}, "recorded"), ({"order"}, "approved"), ({"receipt"}, "approved")],
)
def test_a_reviewers_own_order_and_receipt_do_not_approve_their_bill(office, by_the_clerk, state):
    clerk = office.member("reviewer").actor
    for enter in (order, receipt):
        enter(office, actor=clerk if enter.__name__ in by_the_clerk else office.admin)
    bill = bill_for(office, actor=clerk)
    assert standing(office, bill) == [(state, "matched")]
    page = office.console().get(f"/settlement/bill/{bill.id}/").text
    assert ("One person entered it" in page) == (state == "recorded")


def test_importing_the_order_and_sending_in_the_bill_count_as_entering_them(office, supplier):
    identity.add_bank_account(
        actor=office.admin, party=supplier, number="GB82WEST12345698765432", method="import"
    )
    clerk = office.member("reviewer").actor
    file = Import.objects.create(**clerk.signature)
    order(office, actor=replace(clerk, type="import", id=file.id))
    receipt(office, actor=clerk)
    office.admin = clerk
    office.record(pdf(order_number="PO-4711"))
    assert standing(office, the_invoice()) == [("recorded", "matched")]


def test_goods_that_were_paid_on_a_voided_bill_are_not_approved_again(office):
    delivered(office)
    first = bill_for(office)
    pay(office, first, "460")
    approving.stop(actor=office.admin, bill=first, how="void", reason="Reissued")
    assert standing(office, bill_for(office, "R-77")) == [("recorded", "matched")]


def test_a_rebate_does_not_hide_another_currency(office):
    delivered(office)
    rebate = {"description": "Loyalty rebate", "quantity": "1", "unit_price": "-1"}
    bill = bill_for(office, lines=[WRAP, CARTONS, rebate], currency="KWD")
    assert (bill.state, bill.match_notes) == ("recorded", ["It is in KWD, and order PO-4711 in GBP."])


def test_a_typed_orders_total_is_shown_as_an_amount(office):
    assert "<dd>460.00 GBP</dd>" in office.console().get(f"/commercial/order/{order(office).id}/").text
