"""The import kind `payments`: money that has moved, as a bank or an ERP lists it."""

from collections import defaultdict
from decimal import Decimal
from functools import cached_property
from typing import Any
from uuid import UUID

from aradus import money
from aradus.errors import Refused, TooLarge
from aradus.imports import columns
from aradus.imports.columns import Column
from aradus.imports.kinds import Batch, ImportKind, Outcome, bad_row
from aradus.imports.tables import Row
from identity.importing.known import KnownParties
from pipeline.notations import CURRENCY
from settlement import ledger, queries
from settlement.models import Bill, Payment
from settlement.payments.operations import record_payment
from settlement.rules import chain

MAX_ROWS = 5000
"""Every supplier in the file stays locked until its last row."""
METHODS = {
    **{each: each for each in Payment.Method.values if each != Payment.Method.OFFSET},
    **dict.fromkeys(("bank transfer", "wire", "sepa", "ach", "bacs"), "transfer"),
    "credit card": "card",
    "check": "cheque",
}
COLUMNS = (
    Column(
        "bill",
        "bill number,bill no,invoice number,invoice no,invoice,number,document number,rechnungsnummer,facture",
        columns.code,
        required=True,
        help="Its number.",
    ),
    Column("amount", "amount paid,paid,payment,betrag,montant", "number", required=True),
    Column("paid_on", "payment date,date paid,paid date,value date,date,datum", "date", required=True),
    Column(
        "supplier",
        "supplier name,vendor,vendor name,payee,customer,counterparty,party,tax id,lieferant",
        help="The supplier's or customer's name or tax id. Needed where two use the same number.",
    ),
    Column("bill_date", "invoice date", "date", help="Needed where one supplier has used a number twice."),
    CURRENCY,
    Column("method", "payment method", columns.one_of(METHODS), help="Empty means a bank transfer."),
    Column("reference", "payment reference,transaction id,payment id,ref", columns.code),
)


class _Loader:
    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        named = queries.standing_bills().filter(
            number_key__in={chain.folded(row.values["bill"]) for row in batch.rows}
        )
        ledger.lock_issuers(*named.values_list("issuer", flat=True))
        self.bills: dict[str, list[Bill]] = defaultdict(list)
        for bill in named:
            self.bills[bill.number_key].append(bill)
        # Reversed payments count, or importing the file again would bring a mistake back.
        self.recorded: dict[tuple[object, ...], list[str]] = defaultdict(list)
        for each in Payment.objects.filter(bill__in=named.values("id"), reverses=None):
            self.recorded[each.bill_id, each.amount, each.paid_on].append(chain.folded(each.reference))
        self.seen: dict[tuple[object, ...], int] = {}

    @cached_property
    def parties(self) -> KnownParties:
        return KnownParties()

    def take(self, row: Row) -> Outcome:
        values, reference = row.values, chain.folded(row.values["reference"])
        if values["amount"] <= 0:
            raise bad_row(
                f"{values['amount']} is not above zero. Write what was paid without a sign; "
                "record a refund on the bill's page."
            )
        bill = self._bill(values)
        payment = (bill.id, values["amount"], values["paid_on"])
        if (first := self.seen.setdefault((*payment, reference), row.number)) != row.number:
            raise bad_row(f"It repeats row {first}. If both were paid, give them different references.")
        references = self.recorded[payment]
        if reference in references or "" in references or (references and not reference):
            references.remove(reference if reference in references else min(references))
            return Outcome.UNCHANGED
        self._record(bill, values)
        return Outcome.NEW

    def _bill(self, values: dict[str, Any]) -> Bill:
        """Never chosen by what is still owed: the next import of the file would then pay the other one."""
        number, supplier = values["bill"], values["supplier"]
        found = self.bills[chain.folded(number)]
        if found and supplier:
            parties: set[UUID] = {each.id for each in self.parties.find(supplier)}
            if not (theirs := [each for each in found if each.counterparty_id in parties]):
                raise bad_row(f"Bill {number} is with {found[0].counterparty}, not “{supplier}”. Check both.")
            found = theirs
        if not found:
            raise bad_row(f"No bill has the number “{number}”. Check it, or add the bill first.")
        if len(found) > 1:
            found = [
                each for each in found if values["bill_date"] and each.issued_on == values["bill_date"]
            ] or found
        if len(found) > 1:
            options = " or ".join(f"{each} of {each.issued_on or 'no date'}" for each in found[:3])
            raise bad_row(f"“{number}” could be {options}. Give the supplier or the bill's date.")
        for currencies in (values["amount"].currencies, [values["currency"]] if values["currency"] else []):
            if currencies and found[0].currency not in currencies:
                raise bad_row(
                    f"It is in {currencies[0]}, and {found[0]} in {found[0].currency}. Give that amount."
                )
        return found[0]

    def _record(self, bill: Bill, values: dict[str, Any]) -> None:
        amount = Decimal(values["amount"])
        try:
            record_payment(
                actor=self.batch.actor,
                bill=bill,
                amount=amount,
                paid_on=values["paid_on"],
                method=values["method"] or Payment.Method.TRANSFER,
                reference=values["reference"] or "",
            )
        except Refused as refusal:
            if refusal.code != "overpayment":
                raise
            raise bad_row(
                f"{money.display(amount, bill.currency)} is more than is owed on {bill}. "
                "If it was overpaid, record that on the bill's page."
            ) from refusal


def _load(batch: Batch) -> None:
    if len(batch.rows) > MAX_ROWS:
        raise TooLarge(f"The file has over {MAX_ROWS:,} payments. Split it.", code="too_large")
    batch.each(_Loader(batch).take)


KIND = ImportKind(
    "payments",
    COLUMNS,
    _load,
    f"One row for each bill that a payment settles, up to {MAX_ROWS:,}. "
    "A payment with the same bill, amount and date as a known one is not recorded again, unless its reference differs.",
    "settlement.bill",
)
