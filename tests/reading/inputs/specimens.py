"""Small files with known words in known places."""

import io

import pymupdf
import zxingcpp
from PIL import Image, ImageOps

from pipeline.reading.inputs import open_file

LINES = (
    "Northgate Packaging Ltd",
    "Invoice number INV-20417",
    "Payment is due within thirty days",
    "Total payable 1,499.00",
)
WORDS = sorted(" ".join(LINES).split())
EPC = "BCD\n002\n1\nSCT\n\nNorthgate Packaging Ltd\nDE89370400440532013000\nEUR1499.00"


def blank_page():
    return pymupdf.open().new_page(width=595, height=842)


def letter_page():
    page = blank_page()
    for index, line in enumerate(LINES):
        page.insert_text((72, 100 + 40 * index), line, fontsize=12)
    return page


def saved(page, **options):
    return page.parent.tobytes(**options)


def picture_of(page, dpi=150, clip=None):
    return Image.open(io.BytesIO(page.get_pixmap(dpi=dpi, clip=clip).tobytes())).convert("RGB")


def encoded(picture, kind="PNG", **options):
    buffer = io.BytesIO()
    picture.save(buffer, kind, **options)
    return buffer.getvalue()


def scan_of(page):
    scan = blank_page()
    scan.insert_image(scan.rect, stream=encoded(picture_of(page), "JPEG"))
    return scan


def qr_picture(text):
    code = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode)
    pixels = memoryview(code.to_image(add_quiet_zones=False))
    return Image.frombytes("L", pixels.shape[::-1], pixels.tobytes())


def first_page(content):
    return open_file(content).pages()[0]


def texts(page):
    return sorted(word.text for word in page.words)


def word_named(page, text):
    return next(word for word in page.words if word.text == text)


def ink_fractions(jpeg):
    """The box around everything dark in a picture."""
    picture = Image.open(io.BytesIO(jpeg)).convert("L")
    box = ImageOps.invert(picture).point(lambda level: 255 * (level > 100)).getbbox()
    return [edge / side for edge, side in zip(box, picture.size * 2, strict=True)]


def word_fractions(page):
    left, top, right, bottom = zip(*(word[1:5] for word in page.words), strict=True)
    return page.fractions((min(left), min(top), max(right), max(bottom)))
