"""QR codes that carry a transfer: the EPC code for euros and the Swiss payment part."""

import numpy as np
import zxingcpp
from stdnum import iban

from pipeline.reading.synthetic.content import Party
from pipeline.reading.synthetic.identifiers import is_iban
from pipeline.reading.synthetic.printing.canvas import BLACK, WHITE
from pipeline.reading.synthetic.printing.sheet import Sheet

EPC_SIDE, SWISS_SIDE, SLIP_HEIGHT = 84, 130, 298


def print_payment_code(sheet: Sheet) -> int:
    """Gives the number of pages added that carry no footer."""
    paper, account = sheet.paper, sheet.paper.supplier.bank_account
    payable = paper.settlement == "transfer" and paper.document_type != "credit_note" and sheet.sums.due > 0
    if not (payable and account and is_iban(account)):
        return 0
    if account.startswith("CH") and paper.currency in ("CHF", "EUR"):
        _print_swiss_slip(sheet, account)
        return 1
    if paper.currency == "EUR":
        _print_epc_code(sheet, account)
    return 0


def _print_epc_code(sheet: Sheet, account: str) -> None:
    paper = sheet.paper
    payload = ["BCD", "002", "1", "SCT", "", paper.supplier.name, account, f"EUR{sheet.sums.due:.2f}", ""]
    sheet.make_room(EPC_SIDE)
    _draw(sheet, sheet.left, sheet.y, EPC_SIDE, [*payload, *_references(sheet)])
    sheet.canvas.text(sheet.left + EPC_SIDE + 12, sheet.y + EPC_SIDE / 2, sheet.phrase("scan_to_pay"))
    sheet.y += EPC_SIDE + sheet.leading


def _print_swiss_slip(sheet: Sheet, account: str) -> None:
    paper, canvas, due = sheet.paper, sheet.canvas, f"{sheet.sums.due:.2f}"
    structured, message = _references(sheet)
    payload = ["SPC", "0200", "1", account, *_swiss_address(paper.supplier), *[""] * 7, due, paper.currency]
    payload += [*_swiss_address(paper.buyer), "SCOR" if structured else "NON", structured, message, "EPD"]
    canvas.new_page()
    top = canvas.height - SLIP_HEIGHT
    canvas.rule(0, top, canvas.width, top)
    canvas.rule(176, top, 176, canvas.height)
    creditor = [iban.format(account), paper.supplier.name, paper.supplier.street, paper.supplier.city]
    debtor = [paper.buyer.name, paper.buyer.street, paper.buyer.city] if paper.buyer else []
    blocks = {"Konto / Zahlbar an": creditor, "Referenz": [structured], "Zahlbar durch": debtor}
    for title, x, details_x, y in (("Empfangsschein", 14, 14, top + 46), ("Zahlteil", 190, 345, top + 26)):
        canvas.text(x, top + 26, title, size=11, bold=True)
        for heading, lines in blocks.items():
            if any(lines):
                canvas.text(details_x, y, heading, size=6, bold=True)
                y = sheet.lines(details_x, y + 10, lines, size=7.5) + 6
        for offset, heading, value in ((0, "Währung", paper.currency), (45, "Betrag", due)):
            canvas.text(x + offset, top + 210, heading, size=6, bold=True)
            canvas.text(x + offset, top + 222, value, size=8)
    _draw(sheet, 190, top + 48, SWISS_SIDE, payload)
    _swiss_cross(sheet, 190 + SWISS_SIDE / 2, top + 48 + SWISS_SIDE / 2)


def _swiss_cross(sheet: Sheet, x: float, y: float) -> None:
    for across, down, fill in ((10, 10, WHITE), (9, 9, BLACK), (5.5, 1.7, WHITE), (1.7, 5.5, WHITE)):
        sheet.canvas.box(x - across, y - down, x + across, y + down, fill=fill)


def _references(sheet: Sheet) -> tuple[str, str]:
    """The structured reference and the free text, of which a code carries one at most."""
    reference = sheet.paper.payment_reference or ""
    return (reference, "") if reference.startswith("RF") else ("", reference)


def _swiss_address(party: Party | None) -> list[str]:
    if party is None:
        return [""] * 7
    postcode, _, town = party.city.partition(" ")
    return ["S", party.name, party.street, "", postcode, town, party.country]


def _draw(sheet: Sheet, x: float, y: float, side: float, payload: list[str]) -> None:
    code = zxingcpp.create_barcode("\n".join(payload).rstrip(), zxingcpp.BarcodeFormat.QRCode, ec_level="M")
    pixels = np.asarray(zxingcpp.write_barcode_to_image(code, scale=3, add_quiet_zones=False))
    sheet.canvas.bitmap(x, y, side, len(pixels), pixels.tobytes())
