"""Plain pages with words at chosen places, for papers that the invoice generator does not make."""

import pymupdf

from tests.support.office import pdf


def printed(*words, on=None):
    """Each of `words` is (x, y, text) or (x, y, text, size). `on` is a PDF to print them on."""
    file = pymupdf.open(stream=on) if on else pymupdf.open()
    page = file[0] if on else file.new_page()
    for x, y, text, *size in words:
        page.insert_text((x, y), text, fontsize=size[0] if size else 10)
    return file.tobytes()


def invoice_with(text, **changes):
    return printed((60, 640, text), on=pdf(**changes))


def weighing_slip(invoice="INV-1001", issuer="Alder Packaging Ltd", number="WS-77"):
    return printed(
        (60, 60, issuer, 14),
        (60, 76, "14 Harbour Road"),
        (60, 90, "Bristol BS1 5TY"),
        (60, 150, "Weighing Slip", 20),
        (60, 190, f"Document No: {number}"),
        (60, 206, "Date: 16 March 2026"),
        (60, 250, f"Against invoice: {invoice}"),
        (60, 266, "Net weight: 1,250.5 kg"),
    )
