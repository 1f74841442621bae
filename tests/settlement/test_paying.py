from datetime import date
from decimal import Decimal
from functools import partial

import pytest

from aradus import locks
from aradus.errors import Refused
from aradus.policies import operations as policies
from aradus.policies.cascade import Scope
from aradus.tenancy import credentials
from identity import operations as identity
from identity.models import Party
from identity.resolution import Mention
from settlement import queries, reports
from settlement.approvals import accounts, approving, limits
from settlement.models import Bill, Payment
from settlement.payments import adjustments
from settlement.payments import operations as payments
from tests.support.bills import approve, fresh, pay, the_invoice, typed_bill
from tests.support.office import pdf
from tests.support.races import meet_before, together


@pytest.fixture(autouse=True)
def supplier(office):
    return office.know_the_usual_parties()


def standing(bill):
    bill = fresh(bill)
    return bill.state, bill.balance, bill.to_pay


def rule(office, scope=Scope(), **definition):  # noqa: B008
    policies.set_rule(actor=office.admin, policy_type="approval", scope=scope, definition=definition)


def test_part_payments_an_overpayment_and_a_reversal(office):
    bill = approve(office, typed_bill(office))
    first = pay(office, bill, "60", reference="R-1")
    assert pay(office, bill, "60", reference="R-1") == first
    assert standing(bill) == ("approved", 40, 40)
    with pytest.raises(Refused, match=r"balance of .* is 40\.00 GBP"):
        pay(office, bill, "50")
    pay(office, bill, "50", allow_overpayment=True)
    assert standing(bill) == ("in_credit", -10, 0)
    payments.reverse_payment(actor=office.admin, payment=first, reason="Bounced")
    assert standing(bill) == ("approved", 50, 50)
    with pytest.raises(Refused, match="already reversed"):
        payments.reverse_payment(actor=office.admin, payment=first, reason="Again")


@pytest.mark.parametrize("locked", [True, False], ids=["with the lock", "control: without it"])
def test_two_people_cannot_both_pay_the_whole_bill(office, monkeypatch, locked):
    bill = typed_bill(office)
    meet_before(monkeypatch, payments, "_enter")
    if not locked:
        monkeypatch.setattr(locks, "hold", lambda *name: None)
    together(office, *[partial(pay, office, bill, "100")] * 2)
    assert Payment.objects.count() == (1 if locked else 2)


def test_a_schedule_survives_a_revision_and_ages_by_instalment(office):
    office.record(pdf())
    instalments = [(date(2026, 4, 1), Decimal(252)), (date(2026, 7, 1), Decimal(300))]
    payments.set_schedule(actor=office.admin, bill=the_invoice(), instalments=instalments)
    office.record(pdf(discount="10"))
    assert standing(approve(office, the_invoice())) == ("approved", 540, 240)
    (aged,) = reports.ageing(date(2026, 5, 1))
    assert {name: sum for name, sum in aged.buckets.items() if sum} == {"days_1_30": 240, "not_due": 300}
    pay(office, the_invoice(), "240")
    assert (the_invoice().due_on, the_invoice().to_pay) == (date(2026, 7, 1), 300)


def test_with_no_terms_printed_the_suppliers_own_give_the_due_date(office, supplier):
    Party.objects.filter(id=supplier.id).update(default_terms="Net 14")
    assert typed_bill(office).due_on == date(2026, 3, 30)


def test_a_credit_note_that_names_no_bill_waits_and_its_excess_settles_another(office):
    first, second = (approve(office, typed_bill(office, number)) for number in ("A-1", "A-2"))
    note = typed_bill(office, "CN-9", "130", document_type="credit_note")
    assert (standing(note), reports.ageing(date(2026, 5, 1))[0].total) == (("in_credit", -130, 0), 70)
    adjustments.place(actor=office.admin, bill=note, other=first)
    payments.set_off(actor=office.admin, bill=first, other=second)
    assert [standing(each) for each in (note, first, second)] == [
        ("applied", 0, 0),
        ("paid", 0, 0),
        ("approved", 70, 70),
    ]
    payments.reverse_payment(actor=office.admin, payment=second.payments.get(), reason="Wrong bill")
    approving.stop(actor=office.admin, bill=note, how=Bill.State.VOID, reason="Issued in error")
    assert [standing(each) for each in (first, second)] == [("approved", 100, 100)] * 2


def test_a_debit_note_needs_approval_and_a_credit_note_does_not(office):
    bill = approve(office, typed_bill(office))
    typed_bill(office, "CN-1", "10", document_type="credit_note", original_number="t 1")
    assert standing(bill) == ("approved", 90, 90)
    typed_bill(office, "DN-1", "25", document_type="debit_note", original_number="T-1")
    assert standing(bill) == ("recorded", 115, 0)
    with pytest.raises(Refused, match="changed since you saw it"):
        approving.approve(actor=office.admin, bill=bill, revision_no=1, amount=Decimal(100))
    assert standing(approve(office, bill)) == ("approved", 115, 115)


def test_a_debit_note_that_was_paid_before_its_invoice_came_is_not_paid_again(office):
    pay(office, typed_bill(office, "DN-1", "25", document_type="debit_note", original_number="T-1"), "25")
    assert typed_bill(office).balance == 100


def prepaid(office, amount, **values):
    proforma = typed_bill(office, "PF-1", "500", document_type="proforma_invoice", **values)
    assert (standing(proforma), list(queries.standing_bills())) == (("preliminary", 0, 0), [])
    payments.raise_prepayment(actor=office.admin, bill=proforma, amount=Decimal(amount))
    assert standing(proforma) == ("recorded", 0, 0)
    return approve(office, proforma)


def test_a_proforma_is_no_payable_and_its_prepayment_is_deducted_once_across_invoices(office):
    office.record(pdf(document_type="proforma_invoice", order_number="PO-5001"))
    assert (list(queries.standing_bills()), reports.ageing(date.today())) == ([], [])
    proforma = approve(
        office, payments.raise_prepayment(actor=office.admin, bill=Bill.objects.get(), amount=Decimal(150))
    )
    assert proforma.to_pay == 150
    orders = ("PO-7002", "PO-5001", "PO-5001", "PO-5001")
    bills = [typed_bill(office, f"A-{at}", order_number=order) for at, order in enumerate(orders)]
    assert [fresh(each).balance for each in bills] == [100, 0, 50, 100]
    pay(office, proforma, "150")
    approving.stop(actor=office.admin, bill=bills[1], how=Bill.State.VOID, reason="Sent in error")
    assert [fresh(each).balance for each in (proforma, *bills)] == [0, 100, 0, 0, 50]


def test_a_deposit_that_the_invoice_prints_is_the_prepayment_and_not_a_second_one(office):
    pay(office, prepaid(office, "150"), "150")
    bills = [typed_bill(office, "A-1", "400", prepaid_amount="150"), typed_bill(office, "A-2")]
    assert [fresh(each).balance for each in bills] == [250, 100]


def test_a_proforma_that_has_been_invoiced_raises_no_prepayment(office):
    proforma = typed_bill(office, "PF-1", document_type="proforma_invoice")
    pay(office, typed_bill(office), "100")
    with pytest.raises(Refused, match="already been invoiced"):
        payments.raise_prepayment(actor=office.admin, bill=proforma, amount=Decimal(100))


@pytest.mark.parametrize(
    ("settlement", "balance"), [("card", 0), ("paid", 0), ("direct_debit", 100), ("letter_of_credit", 100)]
)
def test_only_a_transfer_is_listed_to_pay(office, settlement, balance):
    bill = approve(office, typed_bill(office))
    payments.set_settlement(actor=office.admin, bill=bill, settlement=settlement)
    assert (fresh(bill).balance, list(queries.to_pay())) == (balance, [])
    assert payments.set_settlement(actor=office.admin, bill=bill, settlement="transfer").state == "recorded"


@pytest.mark.parametrize(
    ("how", "balance", "after"),
    [
        ("on_hold", 100, "approved"),
        ("disputed", 100, "approved"),
        ("rejected", 0, "recorded"),
        ("void", 0, "recorded"),
    ],
)
def test_hold_dispute_reject_and_void_need_a_reason_and_stop_payment(office, how, balance, after):
    bill = approve(office, typed_bill(office))
    with pytest.raises(Refused, match="Give a reason"):
        approving.stop(actor=office.admin, bill=bill, how=how, reason=" ")
    approving.stop(actor=office.admin, bill=bill, how=how, reason="Goods were damaged")
    assert standing(bill) == (how, balance, 0)
    assert approving.release(actor=office.admin, bill=bill, reason="Replaced").state == after


def test_an_approver_is_bound_by_limits_of_amount_currency_company_and_supplier(office, supplier):
    member, reviewer = office.member("approver"), office.member("reviewer")
    small, large = typed_bill(office, "A-1", "100"), typed_bill(office, "A-2", "100.01")
    euros = typed_bill(office, "A-3", "5", currency="EUR")
    other = identity.create_party(actor=office.admin, mention=Mention("Birch Boxes Ltd", ""), role="supplier")
    birch = typed_bill(office, "B-1", "900", supplier=other)
    sister = identity.create_party(actor=office.admin, mention=Mention("Marlow GmbH", ""), is_own=True)
    grant = partial(limits.set_limit, actor=office.admin, user=member.user, currency="GBP")
    grant(amount=Decimal(100))
    grant(amount=Decimal(1000), counterparty=other)
    grant(amount=Decimal(1000), entity=sister)
    seen = {each.id: (None, None) for each in (small, large, euros, birch)}
    outcomes = approving.approve_many(actor=member.actor, seen=seen).values()
    assert [getattr(each, "code", "") for each in outcomes] == ["", "over_limit", "over_limit", ""]
    with pytest.raises(Refused, match="may not approve"):
        approving.approve(actor=reviewer.actor, bill=large)


def test_policy_approves_a_suppliers_small_bills_but_not_into_an_account_that_nobody_has_seen(
    office, supplier
):
    rule(office, Scope(counterparty_id=supplier.id), automatic_up_to="600", currency="GBP")
    office.record(pdf())
    assert approve(office, the_invoice()).head.approvals.get().actor_name == "Kim Clerk"
    for number, charges in (("INV-2002", 10), ("INV-3003", 100)):
        office.record(pdf(number=number, charges=charges))
    assert [each.state for each in queries.bills()] == ["recorded", "approved", "approved"]


def test_under_four_eyes_whoever_entered_a_bill_cannot_approve_or_verify_it_even_by_token(office, supplier):
    rule(office, four_eyes=True)
    office.record(pdf())
    token = credentials.use_token(
        credentials.create_token(actor=office.admin, name="Mine", role="admin")
    ).actor
    colleague = office.member("approver").actor
    stopped = typed_bill(office, bank_account="GB29NWBK60161331926819")
    verify = partial(accounts.verify_for, bill=stopped, number=stopped.head.bank_account, how="Rang them")
    for operation in (partial(approving.approve, bill=Bill.objects.get(number="INV-1001")), verify):
        for actor in (office.admin, token):
            with pytest.raises(Refused, match="someone else must"):
                operation(actor=actor)
        assert operation(actor=colleague).state == ("recorded" if operation is verify else "approved")


def test_under_four_eyes_a_bill_that_nobody_entered_needs_two_approvers(office):
    rule(office, four_eyes=True)
    bill = typed_bill(office, actor=approving.POLICY)
    assert approve(office, bill).state == "recorded"
    with pytest.raises(Refused, match="someone else must"):
        approve(office, bill)
    assert approving.approve(actor=office.member("approver").actor, bill=bill).state == "approved"
