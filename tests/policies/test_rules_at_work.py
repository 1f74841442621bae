from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from aradus.errors import Refused
from aradus.policies import operations, queries
from aradus.policies.cascade import Scope
from aradus.policies.types import policy_types
from aradus.tenancy.actors import Role
from aradus.tenancy.models import Membership
from identity import operations as identity
from identity.resolution import Mention
from pipeline.reading.synthetic.content import SUPPLIER
from pipeline.review import operations as review
from pipeline.rules import checks
from pipeline.runs.case import Case
from settlement.models import Bill
from tests.support.office import pdf

BIRCH = replace(SUPPLIER, name="Birch Freight Ltd", tax_id="GB999999973", bank_account=None)


def rule(office, policy_type, scope=Scope(), **definition):  # noqa: B008
    return operations.set_rule(
        actor=office.admin, policy_type=policy_type, definition=definition, scope=scope
    )


@pytest.fixture
def alder(office):
    """A supplier whose first bill is through, so that its next would need nobody."""
    office.record(pdf(number="FIRST-7", charges="90"))
    return Scope(counterparty_id=Bill.objects.get().counterparty_id)


def flagged(item):
    item.refresh_from_db()
    return Case(item).flagged


def test_automation_is_withheld_for_one_field_of_one_supplier(office, alder):
    rule(office, "autonomy", alder._replace(field_path="total"), accept_fields=False)
    item = office.take_in(pdf())
    result = office.api().get(f"/v1/extractions/{item.id}").json()
    assert (result["status"], flagged(item)) == ("needs_review", ["total"])
    assert result["fields"]["total"]["reasons"] == [
        "Your organization's policy asks for this to be confirmed."
    ]
    assert flagged(office.take_in(pdf(supplier=BIRCH))) == []
    assert office.accept_all(item).status == "submitted"


def test_automation_is_granted_to_one_supplier_alone_but_never_for_an_unsure_value(office, alder):
    rule(office, "autonomy", accept_fields=False)
    rule(office, "autonomy", alder, accept_fields=True)
    assert office.take_in(pdf()).status == "submitted"
    assert "total" in flagged(office.take_in(pdf(number="INV-2", misprint="total")))
    assert {"total", "invoice_number"} < set(flagged(office.take_in(pdf(supplier=BIRCH))))


def test_a_suppliers_rule_holds_when_a_person_picks_that_supplier(office, alder):
    rule(office, "autonomy", alder._replace(field_path="total"), accept_fields=False)
    item = office.take_in(pdf(supplier=BIRCH))
    office.answer(office.questions(item)[0], "match", party=str(alder.counterparty_id))
    assert flagged(item) == ["total"]


def test_automation_is_withheld_by_type(office, alder):
    rule(office, "autonomy", Scope(document_type="credit_note"), accept_fields=False)
    assert "total" in flagged(office.take_in(pdf(document_type="credit_note", number="CN-1")))
    assert flagged(office.take_in(pdf())) == []


def test_an_order_number_is_asked_of_one_supplier(office, alder):
    rule(office, "linkage", alder, missing_order_number="ask")
    assert flagged(office.take_in(pdf())) == ["order_number"]
    assert flagged(office.take_in(pdf(number="B-2", order_number="PO-4410"))) == []


def test_a_blocking_check_is_passed_only_by_a_correction(office, alder):
    rule(office, "check", required_fields=["order_number"], missing_field="block")
    item = office.accept_all(office.take_in(pdf()), kinds={"field"})
    (blocked,) = office.questions(item)
    for action in ("accept", "waive"):
        with pytest.raises(Refused):
            office.answer(blocked, action)
    review.review(actor=office.admin, item_id=item.id, corrections={"order_number": "PO-1"}, confirmed=[])
    office.work()
    assert office.accept_all(item).status == "submitted"


def test_a_check_that_asks_is_answered_once(office, alder):
    rule(office, "check", highest_total=Decimal(500))
    item = office.take_in(pdf())
    assert item.wanted == "The total, 552.00, is above the limit of 500."
    assert office.accept_all(item).status == "submitted"


@pytest.mark.parametrize(
    ("values", "options", "faulty"),
    [
        ({"subtotal": "100", "tax": "20", "total": "120.05"}, {}, []),
        ({"subtotal": "100", "tax": "20", "total": "120.06"}, {}, ["total"]),
        ({"subtotal": "100", "tax": "20", "total": "120.01"}, {"sums_tolerance": "0"}, ["total"]),
        ({"invoice_date": "2026-06-11"}, {"days_ahead": 10, "days_old": 0}, []),
        ({"invoice_date": "2026-06-12"}, {"days_ahead": 10}, ["invoice_date"]),
        ({"issue_date": "2026-05-31"}, {"days_old": 0}, ["issue_date"]),
        ({"total": "500.00"}, {"highest_total": "500"}, []),
        ({"total": None, "invoice_date": None}, {"highest_total": "0", "days_old": 0}, []),
    ],
)
def test_tolerances_and_ranges(values, options, faulty):
    kind = policy_types["check"]
    found = checks.faults(values, kind.typed(kind.defaults | options), date(2026, 6, 1))
    assert [each.field for each in found] == faulty


def test_review_is_routed_by_amount_and_never_to_one_who_may_not_review(office):
    junior, senior, viewer = (office.member(role).user for role in ("reviewer", "reviewer", "viewer"))
    rule(office, "review_routing", reviewer=junior.id, large_total="560", large_total_reviewer=senior.id)
    assert office.take_in(pdf()).assignee == junior
    assert office.take_in(pdf(number="B-2", charges="90")).assignee == senior
    rule(office, "review_routing", reviewer=viewer.id)
    assert office.take_in(pdf(number="B-3")).assignee is None


@pytest.mark.parametrize(
    ("policy_type", "scope", "definition", "said"),
    [
        ("autonomy", Scope(), {"threshold": 0.5}, "no option threshold"),
        ("autonomy", Scope(field_path="total"), {"write_records": False}, "single field"),
        ("check", Scope(), {"sums_tolerance": "-1"}, "greater than or equal to 0"),
        ("check", Scope(), {"required_fields": ["colour"]}, "valid choice"),
    ],
)
def test_a_rule_that_could_not_work_is_refused(office, policy_type, scope, definition, said):
    with pytest.raises(Refused, match=said):
        rule(office, policy_type, scope, **definition)


def test_a_merged_partys_rules_pass_to_the_survivor_which_keeps_its_own(office):
    kept, twin = (
        identity.create_party(actor=office.admin, mention=Mention(name)) for name in ("Alder", "Aldre")
    )
    rule(office, "check", Scope(counterparty_id=kept.id), days_old=30)
    rule(office, "check", Scope(counterparty_id=twin.id), days_old=90, days_ahead=5)
    identity.merge_parties(actor=office.admin, party=twin, into=kept)
    options = queries.today().options("check", Scope(counterparty_id=kept.id))
    assert (options["days_old"], options["days_ahead"]) == (30, 5)


def test_a_party_can_be_merged_though_its_rule_names_someone_who_has_left(office):
    kept, twin = (
        identity.create_party(actor=office.admin, mention=Mention(name)) for name in ("Alder", "Aldre")
    )
    leaver = office.member(Role.REVIEWER).actor
    rule(office, "review_routing", Scope(counterparty_id=twin.id), reviewer=str(leaver.id))
    Membership.objects.filter(user=leaver.id).delete()
    identity.merge_parties(actor=office.admin, party=twin, into=kept)
    assert len(queries.versions("review_routing", Scope(counterparty_id=kept.id))) == 1
