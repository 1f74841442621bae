"""Every field of an invoice-like document, as findings."""

from decimal import Decimal

from pipeline.reading.evidence import Finding, found
from pipeline.reading.invoice import (
    adjustments,
    bank,
    currency,
    kind,
    references,
    settlement,
    tax_ids,
    tax_lines,
)
from pipeline.reading.invoice.bank import ScannedCode
from pipeline.reading.invoice.blocks import near_bank
from pipeline.reading.invoice.dating import Dating
from pipeline.reading.invoice.figures import figures_of, infer_roles, rates_in
from pipeline.reading.invoice.lines import Lines
from pipeline.reading.invoice.parties import Parties
from pipeline.reading.invoice.reckoning import Reckoner
from pipeline.reading.invoice.totals import Totals, in_other_currency
from pipeline.reading.layout.sheet import Sheet
from pipeline.reading.results import Hints
from pipeline.reading.values import currencies


def read(sheet: Sheet, hints: Hints) -> dict[str, Finding]:
    lines = Lines(sheet)
    table = lines.extent
    totals = _totals(sheet, lines)
    code = bank.scanned_code(sheet)
    paper = found(hints.document_type, None, told=1.0) if hints.document_type else kind.read(sheet, totals)
    paper_kind = paper.value if paper.value in references.BY_TYPE else "other"
    parties = Parties(sheet, table, hints.own_names, code.content.payee if code else "")
    fields = {
        "document_type": paper,
        "invoice_number": references.document_number(sheet, paper_kind, table),
        "revision_marker": references.revision_marker(sheet),
        "vendor_name": parties.vendor_finding,
        "buyer_name": parties.buyer_finding,
        **totals.findings(),
        **adjustments.read(totals.reckoner, totals.best),
        "currency": _currency(sheet, totals, lines, code),
        "line_items": lines.finding(),
        "tax_lines": tax_lines.read(totals.reckoner, totals.best),
    }
    fields |= tax_ids.read(sheet, parties, table, hints.own_tax_ids, fields["invoice_number"].value)
    fields |= Dating(sheet, lines.taken, paper_kind, fields["currency"].value).findings()
    fields |= _references(sheet, table, paper_kind, fields["invoice_number"].value)
    fields |= _payment(sheet, table, fields, code)
    _doubt_amounts(fields, totals, code)
    _doubt_absent_sums(sheet, fields, lines)
    if other := references.other_number(sheet, table):
        page = other.line.page.number
        for name in ("invoice_number", "total"):
            fields[name].doubt(
                f"Page {page} has another number, {other.text}: this file may hold several documents."
            )
    return fields


def _totals(sheet: Sheet, lines: Lines) -> Totals:
    rates = rates_in(sheet) | {
        rate for row in lines.rows if (rate := row.value("tax_rate")) and 0 < rate < 40
    }
    figures = figures_of(sheet, lines.body, lines.headings[-1] if lines.headings else None)
    if not figures:
        # The only amounts are in the table, so its last row may have been the total.
        return Totals(Reckoner(figures_of(sheet, ()), rates, None))
    added = lines.added and abs(lines.added)
    infer_roles(figures, added)
    return Totals(Reckoner(figures, rates, added))


def _currency(sheet: Sheet, totals: Totals, lines: Lines, code: ScannedCode | None) -> Finding:
    best = totals.best
    places = [best.total, *totals.reckoner.by_amount[best.total.amount]] if best else []
    finding = currency.read(sheet, places, lines.heading)
    if best and totals.rival and in_other_currency(totals.rival, best.total):
        finding.doubt("A total is printed in another currency too.")
    if code and code.content.currency in currencies.CODES and (finding.doubts or not finding.chosen):
        return Finding(code.candidate(code.content.currency), signals={"score": 6.0, "margin": 6.0})
    return finding


def _references(sheet: Sheet, table: set[int], paper_kind: str, number: str | None) -> dict[str, Finding]:
    adjusts = {"original_number": 3.5} | references.ADJUSTED.get(paper_kind, {})
    account = references.reference(sheet, {"account_number": 3.0, "account": 2.0}, table, number)
    if (
        account.chosen
        and account.span
        and account.chosen.evidence["label"] < 3
        and near_bank(sheet, account.span)
    ):
        account = Finding()
    return {
        "order_number": references.reference(
            sheet, {"order_number": 3.0, "your_reference": 1.7}, table, number
        ),
        "shipment_reference": references.reference(sheet, {"shipment_reference": 3.0}, table, number),
        "account_number": account,
        "original_number": references.reference(sheet, adjusts, table, number),
    }


def _payment(
    sheet: Sheet, table: set[int], fields: dict[str, Finding], code: ScannedCode | None
) -> dict[str, Finding]:
    total, due, paid = (fields[name].value for name in ("total", "amount_due", "prepaid_amount"))
    is_receipt = fields["document_type"].value == "receipt"
    nothing_due = bool(total) and (
        due == 0 or (paid == total and not due) or (is_receipt and not fields["due_date"].value)
    )
    way = settlement.read(sheet, nothing_due=nothing_due, asks=bool(due))
    account = bank.account(sheet, table, code, debited=way.value == "direct_debit")
    return {
        "reverse_charge": settlement.reverse_charge(sheet, fields["tax"].value),
        "payment_terms": settlement.terms(sheet, table),
        "settlement": found("transfer", None) if account.chosen and not way.chosen else way,
        "bank_account": account,
        "payment_reference": bank.reference(sheet, code),
    }


def _doubt_absent_sums(sheet: Sheet, fields: dict[str, Finding], lines: Lines) -> None:
    """A sum that was taken for a row, or that is printed only among the rows, would pass for absent."""
    subtotal, tax, total = (fields[name] for name in ("subtotal", "tax", "total"))
    if tax.value is None:
        taxed = any(row.value("tax") or row.value("tax_rate") for row in lines.rows)
        tax.doubt("The lines show tax, but its sum was not found.", when=taxed)
    if subtotal.value is None and tax.value and total.value:
        net = total.value - tax.value
        printed = any(
            abs(number.value) == net for line in sheet.ends for _, number in sheet.numbers[line.index]
        )
        subtotal.doubt(f"{net:,} is printed, and could be it.", when=printed)


def _doubt_amounts(fields: dict[str, Finding], totals: Totals, code: ScannedCode | None) -> None:
    total = fields["total"]
    if code and (asked := code.content.amount) and total.chosen:
        agrees = asked in (total.value, fields["amount_due"].value)
        total.signals["settled"] = float(agrees)
        total.doubt(f"The QR code asks for {asked:,}.", when=not agrees)
    unit = fields["currency"].value
    if totals.best and totals.best.total.number.decimals == 3 and unit not in currencies.THOUSANDTHS:
        total.doubt(f"The total {totals.best.total.span.text} has three decimals, and may be in thousands.")
    if totals.best and totals.best.total.number.ambiguous and (not unit or unit in currencies.THOUSANDTHS):
        printed, small = totals.best.total.span.text, total.value / Decimal(1000)
        for name in ("subtotal", "tax", "total", "line_items"):
            fields[name].doubt(
                f"The total {printed} could be {total.value} or {small}.", when=fields[name].value
            )
