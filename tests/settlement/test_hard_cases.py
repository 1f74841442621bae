"""Duplicates, signs and bank details, each from a PDF to a balance."""

from dataclasses import replace
from datetime import date

import pymupdf
import pytest

from aradus.errors import Refused
from identity import operations as identity
from identity.models import BankAccount
from pipeline.models import EvidenceBinding
from pipeline.reading.synthetic import Layout, Line, Noise, Paper, render, scan
from pipeline.reading.synthetic.content import BUYER, SUPPLIER
from settlement import queries
from settlement.approvals import accounts, approving
from settlement.models import Bill
from settlement.payments import operations as payments
from tests.support.bills import approve, asked, correct, fresh, pay, the_invoice
from tests.support.office import pdf

NEW_ACCOUNT = "GB29NWBK60161331926819"
MOVED = replace(SUPPLIER, bank_account=NEW_ACCOUNT)
RETURNED = [Line("Pallet wrap, clear", 4, "12.50")]


@pytest.fixture(autouse=True)
def supplier(office):
    return office.know_the_usual_parties()


def balances():
    return sorted(bill.balance for bill in queries.standing_bills())


def test_a_re_export_a_scan_and_a_stamped_reminder_leave_an_approved_bill_alone(office):
    paper = Paper(terms_days=30)
    office.record(render(paper, Layout()).content)
    approve(office, the_invoice())
    reworded = [replace(each, description=each.description.upper()) for each in reversed(paper.lines)]
    for content in (
        render(replace(paper, lines=reworded, number="inv/1001"), Layout.from_seed(3, "GB")).content,
        scan(render(paper, Layout()), Noise(skew=1)).content,
        pdf(stamp="PAID", prepaid="552", supplier=replace(SUPPLIER, bank_account=None)),
    ):
        assert not office.questions(office.accept_all(office.take_in(content), kinds={"field"}))
    bill = the_invoice()
    assert (bill.revisions.count(), bill.state, bill.to_pay) == (1, "approved", 552)
    assert sorted(EvidenceBinding.objects.values_list("kind", flat=True)) == [*["evidence"] * 3, "source"]


def test_the_same_number_written_differently_is_a_question_and_one_bill(office):
    office.record(pdf(number="INV-0042"))
    task = asked(office, pdf(number="inv 42"))
    assert task.kind == "duplicate"
    office.answer(task)
    assert balances() == [552]
    office.record(pdf(number="INV-42", discount="10"))
    assert [each.state for each in queries.bills()] == ["on_hold", "recorded"]


def test_the_same_amount_and_day_under_another_number_is_held_unless_a_person_says_otherwise(office):
    office.record(pdf())
    office.record(pdf(number="INV-2077"))
    assert [each.state for each in queries.bills()] == ["on_hold", "recorded"]


def test_a_bill_with_no_number_is_known_by_its_account_and_period(office):
    for month, stamp in ((3, None), (3, "COPY"), (4, None)):
        period = (date(2026, month, 1), date(2026, month, 28))
        content = pdf(number=None, account_number="C-20451", period=period, stamp=stamp)
        assert not office.questions(office.accept_all(office.take_in(content), kinds={"field"}))
    assert balances() == [552, 552]


@pytest.mark.parametrize(
    ("second", "kinds"),
    [
        pytest.param(
            {"supplier": replace(SUPPLIER, name="Birch Boxes Ltd", tax_id="GB980780684")},
            {"entity"},
            id="supplier",
        ),
        pytest.param({"date": date(2027, 3, 16)}, {"version"}, id="numbers that restart each year"),
        pytest.param({"number": "INV-1002", "date": date(2026, 4, 16)}, set(), id="equal monthly rent"),
        pytest.param(
            {"number": "INV-1002", "order_number": "PO-7002"}, set(), id="another order on the same day"
        ),
    ],
)
def test_what_only_looks_like_a_duplicate_is_a_separate_bill(office, second, kinds):
    office.record(pdf(order_number="PO-5001"))
    item = office.record(pdf(**{"order_number": "PO-5001", **second}))
    assert {each.kind for each in item.tasks.exclude(kind="field")} == kinds
    assert [(each.state, each.balance) for each in queries.standing_bills()] == [("recorded", 552)] * 2


def test_a_credit_note_with_its_invoices_number_is_not_that_invoice(office):
    office.record(pdf())
    office.record(pdf(document_type="credit_note", lines=RETURNED))
    bill = queries.standing_bills().get()
    assert (bill.revisions.count(), bill.total, bill.balance) == (1, 552, 492)


@pytest.mark.parametrize("negative", [False, True], ids=["printed positive", "printed negative"])
@pytest.mark.parametrize("first", [False, True], ids=["after its invoice", "before it"])
def test_a_credit_note_lowers_the_balance_once_however_it_is_printed(office, negative, first):
    note = Paper(document_type="credit_note", number="CN-77", original_number="INV-1001", lines=RETURNED)
    contents = [pdf(), render(note, Layout(negative_credit=negative)).content]
    for content in reversed(contents) if first else contents:
        office.record(content)
    bill = the_invoice()
    note = bill.adjustments.get()
    assert (balances(), note.total, note.adjusted_revision) == ([492], 60, bill.head)


@pytest.mark.parametrize("written", ["(60.00)", "60.00-", "60.00 CR", "-60.00"])
def test_every_way_of_printing_a_minus_gives_one_credit(office, written):
    office.record(pdf())
    file = pymupdf.open()
    page = file.new_page()
    head = [SUPPLIER.name, f"VAT No: {SUPPLIER.tax_id}", "INVOICE", "Invoice number: INV-2050"]
    head += ["Invoice date: 20 March 2026", f"Bill to: {BUYER.name}", "Currency: GBP", f"Total: {written}"]
    for row, text in enumerate(head):
        page.insert_text((60, 70 + 34 * row), text, fontsize=11)
    office.record(file.tobytes())
    assert sorted((each.doc_class, each.total, each.balance) for each in queries.bills()) == [
        ("credit_note", 60, -60),
        ("invoice", 552, 552),
    ]


def test_an_invoice_corrected_to_a_negative_total_is_a_credit(office):
    correct(office, office.record(pdf()), total="-552.00", tax="-92.00", subtotal="-460.00")
    note = Bill.objects.get()
    assert (note.doc_class, note.total, note.head.tax, note.balance, balances()) == (
        "credit_note",
        552,
        92,
        -552,
        [],
    )


def test_a_new_account_stops_every_bill_that_names_it_until_a_person_verifies_it_once(office, supplier):
    office.record(pdf())
    for number, charges in (("INV-2002", 10), ("INV-3003", 20)):
        office.record(pdf(number=number, supplier=MOVED, charges=charges))
    (task,) = office.questions()
    office.answer(task)
    stopped = list(Bill.objects.filter(state="stopped"))
    assert (len(stopped), office.questions()) == (2, [])
    assert [each.number for each in supplier.bank_accounts.all()] == [SUPPLIER.bank_account]
    with pytest.raises(Refused, match="account to verify"):
        approve(office, stopped[0])
    approving.stop(actor=office.admin, bill=stopped[0], how=Bill.State.ON_HOLD, reason="Checking")
    assert approving.release(actor=office.admin, bill=stopped[0], reason="Checked").state == "stopped"
    accounts.verify(actor=office.admin, party=supplier, number=NEW_ACCOUNT, how="Rang their office")
    assert [approve(office, each).to_pay for each in stopped] == [each.total for each in stopped]


def test_a_reissue_that_only_changes_the_account_takes_an_approved_bill_off_the_list_to_pay(office):
    office.record(pdf())
    approve(office, the_invoice())
    office.record(pdf(supplier=MOVED))
    assert (the_invoice().state, list(queries.to_pay())) == ("stopped", [])
    (task,) = office.questions()
    with pytest.raises(Refused, match="Say how"):
        office.answer(task, "verify")
    office.answer(task, "verify", how="Rang their office")
    assert the_invoice().state == "recorded"


def test_the_first_account_of_a_supplier_that_we_have_already_paid_is_a_new_account(office):
    office.record(pdf(supplier=replace(SUPPLIER, bank_account=None)))
    pay(office, the_invoice(), "552")
    office.record(pdf(number="INV-2002", charges=10))
    assert queries.bills().first().state == "stopped"


def test_retiring_an_account_stops_its_approved_bills(office, supplier):
    office.record(pdf())
    bill = approve(office, the_invoice())
    identity.retire_bank_account(actor=office.admin, account=supplier.bank_accounts.get())
    office.work()
    assert (fresh(bill).state, fresh(bill).to_pay) == ("stopped", 0)


def test_our_own_account_on_a_direct_debit_is_ignored_and_nothing_is_listed_to_pay(office, supplier):
    office.record(pdf())
    debited = replace(BUYER, bank_account=NEW_ACCOUNT)
    office.record(pdf(number="INV-2002", charges=10, buyer=debited, settlement="direct_debit"))
    bill = approve(office, queries.bills().first())
    assert (bill.settlement, bill.balance, bill.to_pay, office.questions()) == ("direct_debit", 564, 0, [])
    identity.add_bank_account(
        actor=office.admin, party=bill.entity, number=NEW_ACCOUNT, method=BankAccount.Method.PERSON
    )
    office.record(pdf(number="INV-3003", charges=20, supplier=MOVED))
    assert (queries.bills().first().head.bank_account, office.questions()) == ("", [])
    assert supplier.bank_accounts.count() == 1


def test_a_bill_addressed_to_someone_else_is_a_question(office):
    task = asked(office, pdf(buyer=replace(BUYER, name="Zenith Imports Ltd", tax_id=None)))
    assert "not one of our companies" in task.summary
    office.answer(task)
    assert balances() == [552]


@pytest.mark.parametrize("first", [False, True], ids=["after its invoice", "before it"])
def test_a_receipt_joins_its_bill_and_one_with_no_bill_is_a_paid_expense(office, first):
    receipt = pdf(document_type="receipt", number="R-9", date=date(2026, 3, 25), settlement="card")
    for content in (receipt, pdf()) if first else (pdf(), receipt):
        office.record(content)
    office.record(pdf(document_type="receipt", number="R-31", lines=RETURNED, settlement="card"))
    assert [(each.doc_class, each.state) for each in queries.standing_bills()] == [
        ("receipt", "paid"),
        ("invoice", "paid"),
    ]


def test_what_is_listed_to_pay_is_net_of_withholding_and_a_deposit(office):
    office.record(pdf(withholding_percent=10, prepaid="100"))
    assert approve(office, the_invoice()).to_pay == 552 - 46 - 100


@pytest.mark.parametrize(
    ("account", "state"),
    [(SUPPLIER.bank_account, "on_hold"), (None, "on_hold"), (NEW_ACCOUNT, "recorded")],
)
def test_a_paid_bill_that_comes_again_under_a_trading_name_is_held(office, account, state):
    office.record(pdf())
    pay(office, the_invoice(), "552")
    office.record(pdf(supplier=replace(SUPPLIER, name="Boxes Direct Ltd", tax_id=None, bank_account=account)))
    states = {bill.counterparty.name: bill.state for bill in queries.bills()}
    assert states == {SUPPLIER.name: "paid", "Boxes Direct Ltd": state}


def test_a_bill_whose_currency_was_corrected_stays_held_until_its_payments_are_reversed(office):
    item = office.record(pdf())
    payment = pay(office, the_invoice(), "500")
    correct(office, item, currency="EUR")
    with pytest.raises(Refused, match="reverse its payments in GBP"):
        approving.release(actor=office.admin, bill=the_invoice(), reason="Checked")
    payments.reverse_payment(actor=office.admin, payment=payment, reason="Wrong currency")
    bill = approving.release(actor=office.admin, bill=the_invoice(), reason="Checked")
    assert (bill.state, bill.currency, bill.balance) == ("recorded", "EUR", 552)
