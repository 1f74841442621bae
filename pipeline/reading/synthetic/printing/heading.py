"""Everything above the table: letterhead, title, addresses and facts."""

import re

from pipeline.reading.synthetic.content import Party
from pipeline.reading.synthetic.printing import facts
from pipeline.reading.synthetic.printing.canvas import GREY, PALE, WHITE, Align
from pipeline.reading.synthetic.printing.sheet import Sheet


def print_heading(sheet: Sheet) -> None:
    layout, top = sheet.layout, sheet.y
    sheet.record("vendor_name", sheet.paper.supplier.name)
    _letterhead(sheet)
    title_on_top = layout.title_on_top and layout.issuer not in ("centre", "band")
    if title_on_top:
        side: Align = "left" if layout.issuer == "right" else "right"
        sheet.y = max(sheet.y, _title(sheet, top + 8, side, sheet.width * 0.42))
    sheet.y += sheet.leading * 1.6
    gathered = facts.gather(sheet)
    across = layout.facts in ("grid", "strip")
    _addresses(sheet, [] if across else gathered)
    if sheet.date_in == "dateline":
        dateline = sheet.phrase(
            "dateline", town=_town(sheet.paper.supplier), date=sheet.date(sheet.paper.date)
        )
        sheet.y = sheet.lines(sheet.right, sheet.y, [dateline], align="right") + 4
    if not title_on_top:
        sheet.y = _title(sheet, sheet.y + 10, "left", sheet.width) + 4
    if across and gathered:
        facts.print_across(sheet, gathered)
    if layout.total_on_top and sheet.paper.document_type == "invoice":
        _amount_to_pay(sheet)
    if layout.greeting and sheet.paper.document_type == "invoice":
        sheet.paragraph(sheet.phrase("greeting"))
    sheet.y += sheet.leading * 0.5


def _town(party: Party) -> str:
    return max(re.findall(r"[^\W\d]+", party.city), key=len, default=party.city)


def _amount_to_pay(sheet: Sheet) -> None:
    due = sheet.sums.due
    text = sheet.labelled(
        "total_or_due" if due == sheet.sums.total else "amount_due", sheet.amount(due, currency=True)
    )
    size = sheet.layout.size * 1.35
    left = sheet.right - sheet.canvas.measure(text, size, bold=True) - 16
    sheet.canvas.box(left, sheet.y - size - 2, sheet.right, sheet.y + 8, fill=PALE)
    sheet.canvas.text(left + 8, sheet.y, text, size=size, bold=True, colour=sheet.layout.accent)
    sheet.y += size + sheet.leading


def _letterhead(sheet: Sheet) -> None:
    layout, canvas, supplier = sheet.layout, sheet.canvas, sheet.paper.supplier
    if layout.issuer in ("block", "sender_line", "footer"):
        if layout.logo:
            _logo(sheet, sheet.left, sheet.y - 10)
        sheet.y += 34
        return
    size = canvas.fitting_size(supplier.name, sheet.width * 0.48, layout.size * 1.7, bold=True)
    details = _supplier_details(sheet)
    if layout.issuer == "band":
        canvas.box(0, 0, canvas.width, sheet.y + 22, fill=layout.accent)
        canvas.text(sheet.left, sheet.y, supplier.name, size=size * 1.2, bold=True, colour=WHITE)
        strapline = "  ·  ".join(details)
        size = canvas.fitting_size(strapline, sheet.width, layout.size * 0.9)
        sheet.y = sheet.lines(sheet.left, sheet.y + 38, [strapline], size=size)
        return
    align: Align = "right" if layout.issuer == "right" else "centre" if layout.issuer == "centre" else "left"
    x = {"left": sheet.left, "right": sheet.right, "centre": canvas.width / 2}[align]
    if layout.logo and align == "left":
        _logo(sheet, x, sheet.y - 6)
        x += 42
    canvas.text(x, sheet.y + 6, supplier.name, size=size, bold=True, align=align, colour=layout.accent)
    if align == "centre":
        details = [", ".join(details[:2]), "  |  ".join(details[2:])]
    sheet.y = sheet.lines(x, sheet.y + 9 + sheet.leading, details, align=align, size=layout.size * 0.92)


def _logo(sheet: Sheet, x: float, y: float) -> None:
    accent = sheet.layout.accent
    tint = (round(accent[0] / 2 + 0.5, 2), round(accent[1] / 2 + 0.5, 2), round(accent[2] / 2 + 0.5, 2))
    sheet.canvas.box(x, y, x + 22, y + 22, fill=accent)
    sheet.canvas.box(x + 11, y + 11, x + 31, y + 31, fill=tint)


def _supplier_details(sheet: Sheet) -> list[str]:
    supplier = sheet.paper.supplier
    details = sheet.address(supplier)
    if supplier.phone:
        details.append(sheet.labelled("phone", supplier.phone))
    if supplier.email:
        details.append(supplier.email)
    if supplier.tax_id and not sheet.layout.footer:
        details.append(sheet.labelled("tax_id", supplier.tax_id))
        sheet.record("vendor_tax_id", supplier.tax_id)
    return details


def _title(sheet: Sheet, y: float, align: Align, width: float) -> float:
    paper, layout = sheet.paper, sheet.layout
    title = sheet.phrase(paper.document_type)
    title = title.upper() if layout.capitals else title
    if layout.number_in_title and paper.number:
        title = sheet.phrase("numbered", title=title, number=paper.number)
    if sheet.date_in == "title":
        title = sheet.phrase("dated", title=title, date=sheet.date(paper.date))
    x = sheet.right if align == "right" else sheet.left
    size = sheet.canvas.fitting_size(
        title, width, layout.size * (1.5 if layout.number_in_title else 2), bold=True
    )
    sheet.canvas.text(x, y, title, size=size, bold=True, align=align, colour=layout.accent)
    y += sheet.leading * 1.4
    if paper.revision_marker:
        # Of "Version 2", the number alone will do.
        marker, last_word = paper.revision_marker, paper.revision_marker.split()[-1]
        sheet.gold["revision_marker"] = marker if marker == last_word else [marker, last_word]
        y = sheet.lines(x, y, [paper.revision_marker], align=align)
    return y


def _addresses(sheet: Sheet, beside: list[facts.Fact]) -> None:
    """Fills two columns, row by row, with the parties and the facts."""
    paper, layout = sheet.paper, sheet.layout
    middle = sheet.left + sheet.width * 0.53
    near, far = (sheet.left, middle - 24), (middle, sheet.right)
    y = sheet.y
    if layout.issuer == "block":
        end = _party(sheet, near[0], y, "supplier", paper.supplier, _supplier_details(sheet))
        y = max(end, _buyer(sheet, far[0], y)) + sheet.leading
        ends, far = [_ship_to(sheet, far[0], y)], near
    else:
        if layout.buyer_on_right:
            near, far = far, near
        ends = [_buyer(sheet, near[0], y)]
        if paper.ship_to:
            ends.append(_ship_to(sheet, near[0], ends[0] + 8) if beside else _ship_to(sheet, far[0], y))
    if beside:
        ends.append(facts.print_block(sheet, beside, *far, y))
    sheet.y = max(ends) + sheet.leading


def _buyer(sheet: Sheet, x: float, y: float) -> float:
    buyer, supplier = sheet.paper.buyer, sheet.paper.supplier
    if sheet.layout.issuer == "sender_line":
        sender = " · ".join([supplier.name, supplier.street, supplier.city])
        size = sheet.canvas.fitting_size(sender, sheet.width * 0.46, 7)
        sheet.canvas.text(x, y, sender, size=size, colour=GREY)
        sheet.canvas.rule(x, y + 2, x + sheet.canvas.measure(sender, size), y + 2)
        y += sheet.leading * 1.4
    if buyer is None:
        return y
    details = sheet.address(buyer)
    if buyer.contact:
        details.insert(0, sheet.phrase("attention", name=buyer.contact))
    sheet.record("buyer_name", buyer.name)
    if buyer.tax_id:
        details.append(sheet.labelled("buyer_tax_id", buyer.tax_id))
        sheet.record("buyer_tax_id", buyer.tax_id)
    labelled = sheet.layout.buyer_label or sheet.paper.ship_to
    return _party(sheet, x, y, "buyer" if labelled else None, buyer, details)


def _ship_to(sheet: Sheet, x: float, y: float) -> float:
    party = sheet.paper.ship_to
    return _party(sheet, x, y, "ship_to", party, sheet.address(party)) if party else y


def _party(sheet: Sheet, x: float, y: float, role: str | None, party: Party, details: list[str]) -> float:
    canvas, layout = sheet.canvas, sheet.layout
    if role:
        canvas.text(x, y, sheet.caption(role) + sheet.colon, size=layout.size * 0.9, bold=True, colour=GREY)
        y += sheet.leading * 1.1
    size = canvas.fitting_size(party.name, sheet.width * 0.46, layout.size, bold=True)
    canvas.text(x, y, party.name, size=size, bold=layout.buyer_label)
    return sheet.lines(x, y + sheet.leading, details)
