"""All that one PDF page gives without OCR, and whether that is all that it shows."""

from collections.abc import Iterator
from typing import NamedTuple

import pymupdf

from pipeline.reading.inputs import boxes
from pipeline.reading.inputs.frame import Frame
from pipeline.reading.inputs.pdf import legibility, raster, words
from pipeline.reading.inputs.pdf.artwork import Artwork
from pipeline.reading.page import Barcode, Word

QR_SCALE = 3.0
QR_PIXELS = 1500
MAX_QR_PLACES = 12


class TextLayer(NamedTuple):
    """Places are on the page as a PDF viewer shows it."""

    size: tuple[float, float]
    words: list[Word]
    turn: int
    barcodes: list[Barcode]
    has_artwork: bool
    """Pictures or a drawn logo, which may hold print."""
    needs_ocr: bool


@raster.rough_colours()
def read(page: pymupdf.Page) -> TextLayer:
    drawing = page.get_displaylist()
    artwork = Artwork(drawing)
    visible, unread = legibility.judge(words.printed_words(drawing), artwork, drawing)
    seen = words.without_overprints(visible)
    shown = [each.word for each in seen]
    needs_ocr = bool(unread) or _has_print_in_artwork(artwork, shown)
    barcodes = (
        list({code.text: code for code in _barcodes(drawing, artwork)}.values()) if not needs_ocr else []
    )
    has_artwork = bool(artwork.pictures) or artwork.has_drawn_logo
    turn = -words.writing_angle(seen) % 360
    return TextLayer(boxes.sides(artwork.sheet), shown, turn, barcodes, has_artwork, needs_ocr)


def _has_print_in_artwork(artwork: Artwork, shown: list[Word]) -> bool:
    """The less text a page has, the smaller the picture that may be its real content."""
    share = artwork.share(artwork.pictures)
    return (
        (share > 0.35 and artwork.share(artwork.opaque_pictures) > 0.35)
        or (share > 0.1 and len(shown) < 40)
        or (not shown and bool(artwork.pictures or artwork.shapes))
        or artwork.letter_shapes > max(60, 2 * len(shown))
    )


def _barcodes(drawing: pymupdf.DisplayList, artwork: Artwork) -> Iterator[Barcode]:
    for place in sorted(artwork.qr_places(), key=boxes.area, reverse=True)[:MAX_QR_PLACES]:
        from pipeline.reading.inputs import barcodes

        scale = min(QR_SCALE, QR_PIXELS / max(boxes.sides(place)))
        pixmap = drawing.get_pixmap(
            matrix=pymupdf.Matrix(scale, scale),
            colorspace=pymupdf.csGRAY,
            alpha=False,
            clip=boxes.grown(place, 8),
        )
        if pixmap.width and pixmap.height:
            grey = pixmap.samples_mv.cast("B", (pixmap.height, pixmap.width))
            yield from barcodes.find(grey, Frame(0, 0, 1 / scale, complex(pixmap.x, pixmap.y) / scale))
