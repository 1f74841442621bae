"""A statement's table as lines."""

import re
from decimal import Decimal
from typing import Any

from aradus.errors import Refused
from aradus.imports import columns
from aradus.imports.columns import Column
from aradus.imports.tables import Problem, Row, Table
from pipeline.notations import CURRENCY
from settlement.statements.matching import Theirs

# "Balance" is no header of `outstanding`, because on most statements it is the running balance.
COLUMNS = (
    Column(
        "number",
        "invoice number,invoice no,document number,document no,doc no,invoice,document,reference,ref,our ref,no,"
        "belegnummer,belegnr,beleg,rechnungsnummer,facture,numero",
        columns.code,
    ),
    Column("date", "invoice date,document date,doc date,transaction date,belegdatum,datum,fecha", "date"),
    Column("amount", "total,invoice amount,original amount,gross,value,betrag,montant,importe", "number"),
    Column("debit", "debits,charges,dr,soll", "number"),
    Column("credit", "credits,payments,cr,haben", "number"),
    Column("outstanding", "open,open amount,amount due,balance due,remaining,unpaid,offen", "number"),
    CURRENCY,
    Column(
        "type", "kind,document type,transaction type,transaction,belegart,description,details", longest=2000
    ),
)
AMOUNTS = ("amount", "debit", "credit", "outstanding")
KINDS = {
    "credit": re.compile(r"(?:credit (?:note|memo)|gutschrift|avoir)\b|(?:credit|cn|crn|cm)$", re.I),
    "payment": re.compile(r"(?:payment|receipt|remittance|zahlung|paiement)\b|(?:pay|pmt)$", re.I),
    "invoice": re.compile(r"(?:invoice|debit note|rechnung|facture)\b|inv$", re.I),
}
CARRIED = re.compile(
    r"(?:opening|closing|previous) balance|balance (?:\w+ )?forward|balance [bc]/f|saldo", re.I
)


def read(table: Table) -> tuple[list[Theirs], list[Problem], list[str]]:
    if "number" not in table.mapping or table.mapping.keys().isdisjoint(AMOUNTS):
        raise Refused(
            f"A statement needs a row of headers with a number and an amount. Row {table.header.number} has "
            f"{', '.join(list(table.headers)[:30])}. Rename them, or say which they are.",
            code="unclear_table",
        )
    rows, problems, notes = table.read()
    lines = []
    for row in rows:
        if any(CARRIED.match(row.values[name] or "") for name in ("number", "type")):
            notes.append(f"Row {row.number} carries a balance, and is not checked.")
        elif all(row.values[name] is None for name in AMOUNTS):
            problems.append(Problem(row.number, "It has no amount. Fill it in."))
        else:
            lines.append(_line(row))
    return lines, sorted(problems), notes


def _line(row: Row) -> Theirs:
    values = row.values
    said = values["type"] or values["number"] or ""
    kind = next((name for name, pattern in KINDS.items() if pattern.match(said)), "")
    amount = _amount(values)
    if amount is not None and kind in ("credit", "payment"):
        amount = -abs(amount)
    marked = [values[name].currencies for name in AMOUNTS if values[name] is not None]
    currency = values["currency"] or next((each[0] for each in marked if len(each) == 1), "")
    return Theirs(
        row.number, values["number"] or "", values["date"], amount, values["outstanding"], currency, kind
    )


def _amount(values: dict[str, Any]) -> Decimal | None:
    if values["amount"] is not None:
        return Decimal(values["amount"])
    if values["debit"] is None and values["credit"] is None:
        return None
    return Decimal((values["debit"] or 0) - abs(values["credit"] or 0))
