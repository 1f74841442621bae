"""Bills in bulk. A baseline is so plain that its columns are set here; a test holds them to `ledger.refresh`."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.utils import timezone

from aradus import locks, money
from aradus.errors import Refused
from aradus.imports.bulk import Writes
from aradus.imports.columns import Column, code, one_of
from aradus.imports.kinds import bad_row
from aradus.policies.queries import today
from commercial import queries as commercial
from commercial.models import Order
from erp.legacy.loading import COMPANY, PARTY, Figures, Loader, Run, Source, Values, id_of, origin
from erp.legacy.tables import orders, parties, standing
from identity.models import BankAccount, Party
from pipeline.reading.values import terms
from pipeline.reading.values.folding import squeeze
from settlement import importing, policies, queries
from settlement.matching import checking
from settlement.models import ZERO, Bill, Line, Payment, Printing, Revision, Settlement
from settlement.payments import adjustments
from settlement.rules import chain, materiality
from settlement.rules.chain import ChainKey

State, Class, Direction = Bill.State, Bill.Class, Bill.Direction
KINDS = {
    **dict.fromkeys(("invoice", "bill", "rechnung"), Class.INVOICE),
    **dict.fromkeys(("credit note", "credit memo", "credit", "gutschrift"), Class.CREDIT_NOTE),
    "debit note": Class.DEBIT_NOTE,
}
DIRECTIONS = {
    **dict.fromkeys(("payable", "purchase", "ap"), Direction.PAYABLE),
    **dict.fromkeys(("receivable", "sale", "ar"), Direction.RECEIVABLE),
}
WAYS = (Settlement.TRANSFER, Settlement.DIRECT_DEBIT, Settlement.LETTER_OF_CREDIT)
OF_A_PARTY = {each.name: each for each in parties.Parties.columns}
TEXTS = ("number", "payment_terms", "payment_reference", "bank_account", "order_number", "original_number")
LINE_TEXTS, LINE_FIGURES = ("description", "sku", "unit"), ("quantity", "unit_price", "amount")


class Bills(Loader):
    name, lines_name = "bills", "bill_lines"
    columns = (
        id_of("bill", "invoice"),
        PARTY,
        Column("number", "invoice number,invoice no,bill number,rechnungsnummer", code, True),
        Column("issued_on", "invoice date,bill date,date,rechnungsdatum,datum", "date", required=True),
        replace(importing.CURRENCY, required=True),
        Column("total", "gross,gross amount,total amount,amount,brutto", "number", required=True),
        Column("status", "payment status,state", one_of(standing.STATUSES)),
        Column("outstanding", "balance,open amount,amount due,balance due,remaining amount", "number"),
        Column("amount_paid", "paid amount,paid", "number"),
        Column("paid_on", "payment date,date paid", "date"),
        Column("kind", "type,document type", one_of(KINDS)),
        Column("direction", "side", one_of(DIRECTIONS)),
        COMPANY,
        Column("tax", "vat,tax amount,vat amount", "number"),
        Column("due_on", "due date,due", "date"),
        Column("posted_on", "posting date", "date"),
        replace(OF_A_PARTY["terms"], name="payment_terms", also="terms", help=""),
        replace(OF_A_PARTY["bank_account"], help=""),
        Column("settlement", "", one_of({each.value: each for each in WAYS})),
        Column("payment_reference", "", code),
        Column("order_number", "order,po,po number,purchase order", code),
        Column("original_number", "original invoice,applies to", code),
    )
    line_columns = (
        Column("bill", "bill id,invoice id", code, required=True),
        *(replace(orders.USUAL[name], required=name == "amount") for name in (*LINE_TEXTS, *LINE_FIGURES)),
    )
    at_once = 2000

    @classmethod
    def figures(cls, source: Source) -> Figures:
        values, sign = source.values, standing.sign_of(source.values)
        figures = Figures(f"{values['direction'] or Direction.PAYABLE}s", values["currency"] or "")
        if values["total"] is not None:
            figures = figures._replace(total=sign * abs(values["total"]))
            with suppress(Refused):
                figures = figures._replace(outstanding=sign * standing.outstanding(values))
        return figures

    @classmethod
    def in_order(cls, sources: list[Source]) -> list[Source]:
        """A note comes after the invoice that it names."""
        return sorted(sources, key=lambda each: bool(each.values["original_number"]))

    def __init__(self, run: Run, sources: Sequence[Source]) -> None:
        super().__init__(run, sources)
        self.writes, self.now = Writes(run.actor, Bill, Revision, Printing, Line, Payment), timezone.now()
        self.notes: list[UUID] = []
        self.on_order: dict[UUID, str] = {}
        keys: list[ChainKey] = []
        for source in sources:
            with suppress(Refused):
                keys.append(self._key(source.values))
        if not run.dry_run:  # It is one transaction, and PostgreSQL has no room for every supplier's lock.
            locks.hold_all("bills of", {str(each.issuer_id) for each in keys})
        self.chains: dict[ChainKey, list[tuple[int, date | None]]] = defaultdict(list)
        alike = Bill.objects.filter(number_key__in={each.number_key for each in keys}, merged_into=None)
        for *key, series, day in alike.values_list(*ChainKey._fields, "series", "issued_on"):
            self.chains[ChainKey(*key)].append((series, day))
        named = {each.values["bank_account"] for each in sources} - {None}
        self.accounts = set(
            BankAccount.objects.filter(number__in=named, retired_at=None).values_list("party", "number")
        )
        quoted = {squeeze(each.values["order_number"] or "") for each in sources}
        open_orders = commercial.orders().filter(number_key__in=quoted, state=Order.State.OPEN)
        self.open_orders = set(open_orders.values_list("number_key", flat=True))

    def _parties(self, values: Values) -> tuple[Party, Party | None]:
        theirs = self.run.party(values["party"])
        return theirs, self.run.company(values["company"], theirs)

    def _key(self, values: Values) -> ChainKey:
        (theirs, ours), direction = self._parties(values), values["direction"] or Direction.PAYABLE
        if not (number_key := chain.folded(values["number"])):
            raise bad_row("Its number has no letter or digit.")
        issuer = ours if ours and direction == Direction.RECEIVABLE else theirs
        return ChainKey(direction, issuer.id, standing.class_of(values), number_key)

    def take(self, source: Source) -> UUID:
        values = source.values
        standing.require_money(values)
        key, left, (theirs, ours) = self._key(values), standing.outstanding(values), self._parties(values)
        lines, sign, total = _lines(source), standing.sign_of(values), abs(values["total"])
        series = self._series(key, values, theirs)
        shared = {
            "counterparty_id": theirs.id,
            "entity_id": ours and ours.id,
            "total": total,
            **{name: values[name] for name in ("number", "issued_on", "currency")},
        }
        derived = self._derived(source, key, theirs, sign * left)
        bill_id = self.writes.add(Bill, **key._asdict(), **shared, **derived, series=series)
        buyer = theirs if key.direction == Direction.RECEIVABLE else ours
        self._add_revision(bill_id, values, shared, lines, buyer)
        if left != total and values["status"] != State.VOID:
            self._add_payment(bill_id, values, sign * (total - left))
        if derived["looks_for"]:
            self.notes.append(bill_id)
        if squeeze(values["order_number"] or "") in self.open_orders and values["status"] != State.VOID:
            self.on_order[bill_id] = source.legacy_id
        owed = money.display(left, values["currency"])
        self.writes.audit(bill_id, "legacy.imported", f"{origin(source)}, with {owed} outstanding")
        return bill_id

    def _series(self, key: ChainKey, values: Values, theirs: Party) -> int:
        used, day = self.chains[key], values["issued_on"]
        if not all(chain.may_be_a_new_series(other, day) for _, other in used):
            raise bad_row(
                f"{theirs} {values['number']} is recorded already. If it is the same bill, see that what was "
                "paid is recorded on it, and leave this out."
            )
        used.append((max((series for series, _ in used), default=0) + 1, day))
        return used[-1][0]

    def _derived(self, source: Source, key: ChainKey, theirs: Party, balance: Decimal) -> Values:
        values, is_note = source.values, key.doc_class in queries.NOTES
        stop = values["status"] if values["status"] in standing.STOPS else ""
        settlement, account = values["settlement"] or Settlement.TRANSFER, values["bank_account"]
        if stop or balance <= 0:
            state = stop or (State.IN_CREDIT if balance else State.PAID)
        elif key.direction == Direction.RECEIVABLE:
            state = State.OPEN
        elif account and settlement == Settlement.TRANSFER and (theirs.id, account) not in self.accounts:
            state = State.STOPPED
            self.remarks[source.legacy_id] = (
                f"{account} is not known for {theirs}. Verify it on the bill's page."
            )
        else:
            state = State.RECORDED
        by_terms = terms.due_date(values["issued_on"], values["payment_terms"] or theirs.default_terms)
        return {
            "state": state,
            "stop": stop,
            "stop_reason": stop and "It was so in the older system.",
            "balance": balance,
            "undeducted": balance,
            "settlement": settlement,
            "chosen_settlement": values["settlement"] or "",
            "due_on": values["due_on"] or by_terms,
            "is_listed": not is_note,
            # A note that is used up is in what its invoice says was paid.
            "looks_for": chain.loose(values["original_number"]) if is_note and balance else "",
        }

    def _add_revision(
        self, bill_id: UUID, values: Values, shared: Values, lines: list[Values], buyer: Party | None
    ) -> None:
        tax = values["tax"] and abs(values["tax"])
        revision_id = self.writes.add(
            Revision,
            **shared | {name: values[name] or "" for name in TEXTS},
            bill_id=bill_id,
            revision_no=1,
            is_current=True,
            due_on=values["due_on"],
            tax=tax,
            subtotal=None if tax is None else shared["total"] - tax,
            posted_on=values["posted_on"] or values["issued_on"],
        )
        self.writes.change(Bill, bill_id, current_id=revision_id)
        for position, line in enumerate(lines, 1):
            self.writes.add(Line, revision_id=revision_id, position=position, **line)
        stated = {"total": shared["total"], "tax": tax, "withholding": None}
        stated |= {"invoice_date": values["issued_on"], "due_date": values["due_on"]}
        # The older system's lines are as it booked them, so they are not held against a paper's.
        facts = materiality.facts(values | _as_text(stated) | {"line_items": []}, buyer=buyer and buyer.id)
        self.writes.add(
            Printing, revision_id=revision_id, facts=facts | {"withholding": None}, received_at=self.now
        )

    def _add_payment(self, bill_id: UUID, values: Values, amount: Decimal) -> None:
        self.writes.add(
            Payment,
            bill_id=bill_id,
            amount=amount,
            currency=values["currency"],
            paid_on=values["paid_on"] or values["posted_on"] or values["issued_on"],
            method=Payment.Method.TRANSFER,
            reference="Settled in the older system" + ("" if values["paid_on"] else ", day unknown"),
        )

    def save(self) -> None:
        self.writes.save()
        for note_id in self.notes:
            adjustments.link(self.actor, queries.bills().get(id=note_id))
        rules = today()
        # What they billed is no longer left on the order for another bill to match.
        for bill in queries.bills().filter(id__in=self.on_order, adjusts=None).reverse():
            examined = checking.examine(bill, policies.of_bill("order_matching", bill, rules)).examined
            checking.keep_matches(bill, examined)
            if bill.doc_class == Class.INVOICE and not (examined and examined.matches):
                self.remarks[self.on_order[bill.id]] = (
                    f"Nothing shows which goods of the open order {bill.head.order_number} it billed, so they "
                    "could be billed again. Match it on its page, or revise the order to what is left."
                )


def _lines(source: Source) -> list[Values]:
    """Positive on a credit note too."""
    added, values = sum((each["amount"] for each in source.lines), ZERO), source.values
    total = abs(values["total"])
    if source.lines and abs(added) not in (total, total - abs(values["tax"] or ZERO)):
        raise bad_row(
            f"Its lines add up to {money.plain(added)}, which is not its total, with or without tax."
        )
    return [
        {name: each[name] or "" for name in LINE_TEXTS}
        | {name: each[name] and abs(each[name]) if added < 0 else each[name] for name in LINE_FIGURES}
        | {"amount": -each["amount"] if added < 0 else each["amount"]}
        for each in source.lines
    ]


def _as_text(values: dict[str, Any]) -> dict[str, str | None]:
    return {name: None if each is None else str(each) for name, each in values.items()}
