"""What a PDF page draws besides text: pictures that may hold print, QR codes, and shapes laid over words."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import pymupdf
from pymupdf import mupdf

from pipeline.reading.inputs import boxes
from pipeline.reading.inputs.boxes import BoxIndex
from pipeline.reading.page import Box

PICTURES = ("fill-image", "fill-imgmask")
TEXT = ("fill-text", "stroke-text")
# In points.
QR_SIDES = 30, 300
QR_MODULE = 0.9, 6
SLIP_SIDES = 100, 400
LETTER_HEIGHTS = 3, 20
LOGO_HEIGHTS = 6, 60
MIN_COVER = 4
TRACING_SLACK = 2.5
MIN_QR_MODULES = 20
LETTERHEAD = 0.2
"""A share of the page's height."""


class CoveredLetter(NamedTuple):
    text: str
    order: int
    opaque: bool
    """A picture with no mask hides it for sure. A shape or a masked picture may be see-through."""


class Artwork:
    def __init__(self, drawing: pymupdf.DisplayList) -> None:
        self._drawing = drawing
        self.sheet: Box = tuple(drawing.rect)
        self._marks: list[tuple[str, Box]] = []
        self._replay(pymupdf.JM_new_bbox_device(self._marks, False))
        self.pictures = [box for kind, box in self._marks if kind in PICTURES]
        self.shapes = [box for kind, box in self._marks if kind == "fill-path"]

    def share(self, pictures: list[Box]) -> float:
        return sum(boxes.overlap(box, self.sheet) for box in pictures) / boxes.area(self.sheet)

    @cached_property
    def opaque_pictures(self) -> list[Box]:
        """Stamps and watermarks have a mask to let the page show through. Scans and patches have none."""
        pictures = pymupdf.TextPage(self._drawing.get_textpage(pymupdf.TEXT_PRESERVE_IMAGES)).extractIMGINFO()
        return [each["bbox"] for each in pictures if not each["has-mask"]]

    @property
    def letter_shapes(self) -> int:
        """How many shapes or pictures could be letters, drawn with no font."""
        low, high = LETTER_HEIGHTS
        sides = map(boxes.sides, self.shapes + self.pictures)
        return sum(low < tall < high and 1 < wide < high and abs(wide - tall) > 0.2 for wide, tall in sides)

    @property
    def has_drawn_logo(self) -> bool:
        """Whether the head of the page has shapes like letters, or one like a word."""
        head = (boxes.sides(box) for box in self.shapes if box[3] < LETTERHEAD * self.sheet[3])
        shapes = [wide / tall for wide, tall in head if LOGO_HEIGHTS[0] < tall < LOGO_HEIGHTS[1]]
        return sum(0.1 < shape < 2 for shape in shapes) >= 4 or any(2 <= shape < 12 for shape in shapes)

    @cached_property
    def traced_text(self) -> BoxIndex[None]:
        """Browsers embolden a font that has no bold by drawing its outlines, then the same text unseen."""
        return BoxIndex(
            (text, None)
            for (first, shape), (second, text) in pairwise(self._marks)
            if (first, second) == ("fill-path", "fill-text")
            and all(abs(one - other) < TRACING_SLACK for one, other in zip(shape, text, strict=True))
        )

    def qr_places(self) -> Iterator[Box]:
        """A QR code is drawn as a picture, in one of a payment slip, as a square path or as many small ones."""
        smallest, largest = QR_SIDES
        modules = []
        for kind, box in dict.fromkeys(mark for mark in self._marks if mark[0] not in TEXT):
            short, long = sorted(boxes.sides(box))
            if long < 1.15 * short:
                if smallest < short < largest:
                    yield box
                elif QR_MODULE[0] < short < QR_MODULE[1]:
                    modules.append(box)
            elif kind in PICTURES and short > SLIP_SIDES[0] and long > SLIP_SIDES[1]:
                yield box
        if len(modules) >= MIN_QR_MODULES:
            yield boxes.grown(boxes.around(modules), 8 * max(boxes.sides(modules[0])))

    def covered_letters(self) -> Iterator[tuple[Box, CoveredLetter]]:
        covers = BoxIndex(self._covers())
        spans: list[dict[str, Any]] = []
        if covers:
            self._replay(pymupdf.extra.JM_new_texttrace_device(spans))
        for span in spans:
            later = [each for each in covers.touching(span["bbox"]) if each[1] > span["seqno"]]
            for code, _, _, box in span["chars"] if later else ():
                if over := [order for at, order in later if boxes.holds(at, boxes.middle(box))]:
                    yield (
                        box,
                        CoveredLetter(chr(code), span["seqno"], any(map(self._is_opaque_picture, over))),
                    )

    def _covers(self) -> Iterator[tuple[Box, int]]:
        """Shapes and pictures that touch text drawn before them, with their place in the drawing order."""
        written: BoxIndex[None] = BoxIndex()
        for order, (kind, box) in enumerate(self._marks):
            if kind in TEXT:
                written.add(box, None)
            elif kind.startswith("fill") and min(boxes.sides(box)) > MIN_COVER and written.touching(box):
                yield box, order

    def _is_opaque_picture(self, order: int) -> bool:
        kind, box = self._marks[order]
        return kind == "fill-image" and any(
            boxes.overlap(box, each) > 0.9 * boxes.area(box) for each in self.opaque_pictures
        )

    def _replay(self, device: Any) -> None:
        """PyMuPDF's own `get_bboxlog` and `get_texttrace` would each parse the page again."""
        everywhere = mupdf.FzRect(mupdf.FzRect.Fixed_INFINITE)
        mupdf.fz_run_display_list(self._drawing.this, device, mupdf.FzMatrix(), everywhere, mupdf.FzCookie())
        mupdf.fz_close_device(device)
