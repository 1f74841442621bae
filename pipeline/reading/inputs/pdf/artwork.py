"""What a PDF page draws besides text: pictures that may hold print, QR codes, and shapes laid over words."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from itertools import pairwise

import pymupdf

from pipeline.reading.inputs import boxes
from pipeline.reading.inputs.boxes import BoxIndex
from pipeline.reading.page import Box

PICTURES = ("fill-image", "fill-imgmask")
TEXT = ("fill-text", "stroke-text")
# In points.
QR_SIDES = 30, 300
QR_MODULE = 0.5, 6
LETTER_HEIGHTS = 3, 20
MIN_COVER = 4
TRACING_SLACK = 2.5
MIN_QR_MODULES = 60


class Cover(Enum):
    UNCERTAIN = "a shape or a masked picture, which may be see-through"
    OPAQUE = "a picture with no mask"


CoveredLetters = dict[tuple[str, int, int], list[Cover]]
"""By letter and origin: what was drawn over it, each time that it was drawn there and then covered."""


class Artwork:
    def __init__(self, page: pymupdf.Page) -> None:
        self._page = page
        self._marks: list[tuple[str, Box]] = [(kind, self._as_shown(box)) for kind, box in page.get_bboxlog()]
        self.pictures = [box for kind, box in self._marks if kind in PICTURES]
        self.shapes = [box for kind, box in self._marks if kind == "fill-path"]

    def share(self, pictures: list[Box]) -> float:
        sheet = tuple(self._page.rect)
        return sum(boxes.overlap(box, sheet) for box in pictures) / boxes.area(sheet)

    @cached_property
    def opaque_pictures(self) -> list[Box]:
        """Stamps and watermarks have a mask to let the page show through. Scans and patches have none."""
        return [self._as_shown(each["bbox"]) for each in self._page.get_image_info() if not each["has-mask"]]

    @property
    def letter_shapes(self) -> int:
        """How many shapes or pictures could be letters, drawn with no font."""
        low, high = LETTER_HEIGHTS
        sides = map(boxes.sides, self.shapes + self.pictures)
        return sum(low < tall < high and 1 < wide < high and abs(wide - tall) > 0.2 for wide, tall in sides)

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
        """A QR code is drawn as a picture, as one square path, or as a crowd of small ones."""
        smallest, largest = QR_SIDES
        for kind, box in dict.fromkeys(self._marks):
            short, long = sorted(boxes.sides(box))
            square = kind not in TEXT and smallest < short and long < min(1.15 * short, largest)
            if square or (kind in PICTURES and short > 2.5 * smallest):
                yield box
        low, high = QR_MODULE
        paths = (box for kind, box in self._marks if kind.endswith("path"))
        small = (box for box in paths if max(boxes.sides(box)) < 15 * high)
        modules = [box for box in small if low < min(boxes.sides(box)) < high]
        if len(modules) >= MIN_QR_MODULES:
            yield boxes.around(modules)

    def covered_letters(self) -> CoveredLetters:
        covers, letters = BoxIndex(self._covers()), defaultdict(list)
        for span in self._page.get_texttrace() if covers else ():
            later = [
                each for each in covers.touching(self._as_shown(span["bbox"])) if each[1] > span["seqno"]
            ]
            for code, _, origin, drawn in span["chars"] if later else ():
                middle = boxes.middle(self._as_shown(drawn))
                if over := [order for box, order in later if boxes.holds(box, middle)]:
                    x, y, *_ = self._as_shown(origin * 2)
                    opaque = any(map(self._is_opaque_picture, over))
                    letters[chr(code), round(x), round(y)].append(Cover.OPAQUE if opaque else Cover.UNCERTAIN)
        return letters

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

    def _as_shown(self, box: Box) -> Box:
        return tuple(pymupdf.Rect(box) * self._rotation) if self._rotation else box

    @cached_property
    def _rotation(self) -> pymupdf.Matrix | None:
        return self._page.rotation_matrix if self._page.rotation else None
