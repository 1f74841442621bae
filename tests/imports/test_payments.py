from datetime import date
from decimal import Decimal

import pytest

from aradus.models import Import
from pipeline.reading.synthetic import invent_party
from settlement.models import Bill, Payment
from settlement.payments.operations import record_payment, reverse_payment
from tests.support.importing import causes, imported
from tests.support.office import pdf

HEADER = "Invoice No;Amount;Date;Reference;Supplier\n"
PARTS = f"{HEADER}inv 1001;200,00;25.03.2026;A\nINV-1001;200,00 £;25.03.2026;B\n"


@pytest.fixture
def bill(office):
    office.record(pdf())
    return Bill.objects.get()


def balance(bill):
    bill.refresh_from_db()
    return bill.balance


def test_importing_twice_pays_nothing_twice(office, bill):
    assert imported(office, "payments", PARTS).summary == "2 new, 0 changed, 0 unchanged, 0 bad"
    assert {(each.actor_type, each.actor_id) for each in bill.payments.all()} == {
        ("import", Import.objects.get().id)
    }
    assert imported(office, "payments", PARTS).summary == "0 new, 0 changed, 2 unchanged, 0 bad"
    assert imported(office, "payments", "bill,amount,paid on\nINV-1001,200,2026-03-25").summary.startswith(
        "0 new"
    )
    assert balance(bill) == 152
    reverse_payment(actor=office.admin, payment=bill.payments.first(), reason="Returned by the bank")
    imported(office, "payments", PARTS)
    assert balance(bill) == 352


def test_a_payment_typed_in_earlier_stands_for_one_row(office, bill):
    record_payment(actor=office.admin, bill=bill, amount=Decimal(200), paid_on=date(2026, 3, 25))
    for _ in range(2):
        imported(office, "payments", PARTS)
        assert balance(bill) == 152


def test_a_doubtful_payment_is_a_bad_row_and_pays_nothing(office, bill):
    rows = {
        "INV-9;10;2026-03-25": "No bill has the number “INV-9”",
        "INV-1001;-10;2026-03-25": "not above zero",
        "INV-1001;10 USD;2026-03-25": "It is in USD",
        "INV-1001;552.01;2026-03-25": "more than is owed",
        "INV-1001;10;2026-03-25;;Someone Else": "not “Someone Else”",
        "INV-1001;10;03/04/2026": "could be 3 April 2026 or 4 March 2026",
    }
    found = causes(imported(office, "payments", HEADER + "\n".join(rows)))
    assert [cause in said for cause, said in zip(rows.values(), found, strict=True)] == [True] * len(rows), (
        found
    )
    assert not Payment.objects.exists()
    twice = imported(office, "payments", HEADER + "INV-1001;10;2026-03-25\n" * 2)
    assert causes(twice) == ["Row 3: It repeats row 2. If both were paid, give them different references."]


def test_a_number_that_two_suppliers_use_needs_the_supplier(office, bill):
    office.record(pdf(supplier=invent_party(3, "GB")))
    line = "INV-1001;552;2026-03-25"
    imported(office, "payments", f"{HEADER}{line};;{bill.counterparty.name}")
    (cause,) = causes(imported(office, "payments", HEADER + line))
    assert "Row 2: “INV-1001” could be" in cause
    assert bill.counterparty.name in cause
    assert [each.bill for each in Payment.objects.all()] == [bill]
