"""Everything after the sums: how to pay, small print, each page's footer and a stamp."""

import datetime
from decimal import Decimal

from pipeline.reading.synthetic.printing.canvas import GREY
from pipeline.reading.synthetic.printing.payment_codes import print_payment_code
from pipeline.reading.synthetic.printing.sheet import Sheet
from pipeline.reading.synthetic.sums import minor_unit, rounded

EARLY_PAYMENT = datetime.timedelta(days=10)


def print_closing(sheet: Sheet) -> None:
    paper = sheet.paper
    if paper.reverse_charge:
        sheet.gold["reverse_charge"] = True
        sheet.paragraph(sheet.phrase("reverse_charge"))
    if paper.home_currency and sheet.sums.tax:
        _tax_at_home(sheet, *paper.home_currency)
    _terms(sheet)
    _settlement(sheet)
    for note in paper.notes:
        sheet.paragraph(note)
    if sheet.layout.small_print:
        sheet.paragraph(sheet.phrase("small_print"), size=6.5)
    slip_pages = print_payment_code(sheet) if sheet.layout.qr_code else 0
    if sheet.layout.terms_page and not slip_pages:
        _terms_page(sheet)
    pages = sheet.canvas.pages[: len(sheet.canvas.pages) - slip_pages]
    for number, sheet.canvas.current in enumerate(pages, 1):
        _footer(sheet, sheet.phrase("page", page=number, pages=len(pages)))
    if paper.stamp:
        sheet.canvas.current = pages[0]
        x, y = sheet.canvas.width * 0.43, sheet.layout.margin - 4
        sheet.canvas.text(x, y, paper.stamp, size=20, bold=True, colour=(0.8, 0.2, 0.2), angle=8)


def _tax_at_home(sheet: Sheet, currency: str, rate: Decimal) -> None:
    notation = sheet.layout.notation
    tax = rounded(sheet.sums.tax * rate * sheet.sign, minor_unit(currency))
    exchange = f"1 {sheet.paper.currency} = {notation.number(rate)} {currency}"
    sheet.paragraph(f"{sheet.labelled('tax_total', notation.money(tax, currency))} ({exchange})")


def _terms_page(sheet: Sheet) -> None:
    sheet.turn_page()
    for clause in range(1, 9):
        sheet.paragraph(f"{clause}. {sheet.phrase('small_print')}", size=7.5)


def _terms(sheet: Sheet) -> None:
    paper = sheet.paper
    if paper.due_date and sheet.layout.due_date_in_sentence:
        due = sheet.date(paper.due_date)
        made_up = sheet.layout.made_up_labels
        sheet.paragraph(sheet.labelled("due_date", due) if made_up else sheet.phrase("pay_by", date=due))
        sheet.arguable.add("payment_terms")
    if percent := paper.early_payment_percent:
        sheet.arguable.add("payment_terms")
        sheet.gold.pop("payment_terms", None)
        sentence = sheet.phrase(
            "early_payment",
            percent=sheet.layout.notation.percent(percent),
            date=sheet.date(paper.date + EARLY_PAYMENT),
            amount=sheet.amount(sheet.sums.total * (100 - percent) / 100, currency=True),
        )
        sheet.paragraph(sentence)


def _settlement(sheet: Sheet) -> None:
    paper, lines = sheet.paper, []
    if paper.settlement:
        sheet.record("settlement", paper.settlement)
        lines.append(sheet.phrase(paper.settlement))
    if paper.settlement == "card":  # charged to a card is also a way of having been paid
        sheet.gold["settlement"] = ["card", "paid"]
        sheet.arguable.add("prepaid_amount")
    if paper.settlement == "direct_debit" and paper.buyer and paper.buyer.bank_account:
        lines.append(sheet.account(paper.buyer.bank_account))
    elif not sheet.layout.footer:
        lines += _bank(sheet)
    if paper.payment_reference:
        sheet.record("payment_reference", paper.payment_reference)
        lines.append(sheet.labelled("payment_reference", paper.payment_reference))
    if lines:
        sheet.paragraph("\n".join(lines))


def _bank(sheet: Sheet) -> list[str]:
    supplier = sheet.paper.supplier
    if not supplier.bank_account:
        return []
    sheet.record("bank_account", supplier.bank_account)
    bank = [sheet.labelled("bank", supplier.bank_name)] if supplier.bank_name else []
    return [*bank, sheet.account(supplier.bank_account)]


def _footer(sheet: Sheet, page_label: str) -> None:
    canvas, supplier, top = sheet.canvas, sheet.paper.supplier, sheet.bottom + 22
    canvas.text(sheet.right, canvas.height - 22, page_label, size=7, align="right", colour=GREY)
    if not sheet.layout.footer:
        return
    contact = [sheet.labelled("phone", supplier.phone)] if supplier.phone else []
    contact += [supplier.email] if supplier.email else []
    if supplier.tax_id:
        sheet.record("vendor_tax_id", supplier.tax_id)
        contact.append(sheet.labelled("tax_id", supplier.tax_id))
    blocks = [[supplier.name, supplier.street, supplier.city], contact, _bank(sheet)]
    canvas.rule(sheet.left, top - 11, sheet.right, top - 11)
    if sheet.layout.colons:
        for block, share in zip(blocks, (0, 0.33, 0.65), strict=True):
            size = canvas.fitting_size(max(block, key=len, default=""), sheet.width * 0.31, 7.2)
            sheet.lines(sheet.left + sheet.width * share, top, block, size=size)
    else:
        sheet.lines(canvas.width / 2, top, map(" · ".join, blocks), align="centre", size=7.2)
