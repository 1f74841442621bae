"""From places in a picture, or on a page as it was stored, to places on the upright page."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pipeline.reading.page import Box, Word

if TYPE_CHECKING:
    import numpy as np


@dataclass(frozen=True, slots=True)
class Frame:
    """A place is a complex number, so that one product both turns and scales it."""

    width: float
    height: float
    factor: complex = 1
    shift: complex = 0

    @classmethod
    def turning(cls, size: tuple[float, float], degrees: float) -> Frame:
        """A page turned clockwise about its middle, in the smallest frame that holds all of it."""
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        width = size[0] * abs(cos) + size[1] * abs(sin)
        height = size[0] * abs(sin) + size[1] * abs(cos)
        factor = complex(cos, sin)
        return cls(width, height, factor, (complex(width, height) - complex(*size) * factor) / 2)

    @classmethod
    def about_origin(cls, degrees: float) -> Frame:
        return cls(0, 0, cmath.rect(1, math.radians(degrees)))

    @property
    def scale(self) -> float:
        return abs(self.factor)

    def of_pixels(self, pixels: tuple[int, ...]) -> Frame:
        """The same frame, for places in a picture of the whole page."""
        diagonal = abs(complex(self.width, self.height) - 2 * self.shift)
        return replace(self, factor=self.factor * diagonal / math.hypot(*pixels))

    def region(self, box: Box) -> Frame:
        """The frame of a level crop of `box`, at this frame's scale."""
        return Frame(box[2] - box[0], box[3] - box[1], self.scale, complex(box[0], box[1]))

    def matrix_into(self, other: Frame) -> np.ndarray:
        """The affine map from this frame's pixels to those of `other`."""
        import numpy as np

        factor, shift = self.factor / other.factor, (self.shift - other.shift) / other.factor
        return np.array([[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag]])

    def point(self, x: float, y: float) -> tuple[float, float]:
        place = complex(x, y) * self.factor + self.shift
        return place.real, place.imag

    def box_around(self, points: Iterable[tuple[float, float]]) -> Box:
        xs, ys = zip(*(self.point(x, y) for x, y in points), strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def box(self, box: Box) -> Box:
        return self.box_around((x, y) for x in box[::2] for y in box[1::2])

    def word(self, word: Word) -> Word:
        left, top, right, bottom = self.box((word.x0, word.y0, word.x1, word.y1))
        return word._replace(x0=left, y0=top, x1=right, y1=bottom)
