"""QR codes, which carry payment details exactly."""

from typing import Any

import zxingcpp

from pipeline.reading.inputs.frame import Frame
from pipeline.reading.inputs.text import printable
from pipeline.reading.page import Barcode

QR = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)


def find(grey: Any, frame: Frame) -> list[Barcode]:
    """`grey` is a two-dimensional buffer of bytes, whose pixels `frame` places on the page."""
    found = []
    for code in zxingcpp.read_barcodes(grey, QR, text_mode=zxingcpp.TextMode.Plain):
        at = code.position
        corners = (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
        found.append(
            Barcode(printable(code.text), frame.box_around((corner.x, corner.y) for corner in corners))
        )
    return found
