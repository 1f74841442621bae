"""Bills without documents, for tests of what happens once they are recorded."""

from datetime import date
from decimal import Decimal

from identity import queries as identity
from pipeline.review import operations as review
from settlement.approvals import approving
from settlement.models import Bill
from settlement.payments import operations as payments
from settlement.recording import typed


def typed_bill(office, number="T-1", total="100", *, actor=None, supplier=None, **values):
    """From the usual supplier, which the office must know. Amounts may be text."""
    amounts = {
        name: Decimal(values.pop(name)) for name in ("prepaid_amount", "withholding") if name in values
    }
    entered = {"document_type": "invoice", "invoice_number": number, "invoice_date": date(2026, 3, 16)}
    entered |= {"currency": "GBP", "total": Decimal(total), **amounts, **values}
    supplier = supplier or identity.parties().filter(is_own=False).first()
    return typed.type_in(
        actor=actor or office.admin, entered=entered, counterparty=supplier, is_separate=True
    )


def fresh(bill):
    return Bill.objects.get(id=bill.id)


def the_invoice():
    return Bill.objects.get(doc_class="invoice", merged_into=None)


def approve(office, bill):
    return approving.approve(actor=office.admin, bill=bill)


def pay(office, bill, amount, **details):
    details = {"paid_on": date(2026, 4, 1), **details}
    return payments.record_payment(actor=office.admin, bill=bill, amount=Decimal(amount), **details)


def correct(office, item, **corrections):
    review.review(actor=office.admin, item_id=item.id, corrections=corrections, confirmed=[])
    office.work()


def asked(office, content):
    """Takes a file in, confirms its fields, and gives the question that is left."""
    (task,) = office.questions(office.accept_all(office.take_in(content), kinds={"field"}))
    return task
