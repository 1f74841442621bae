"""Where the lines of print are in a picture, and how they slant."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from pipeline.reading.inputs.ocr import mosaic, networks

PAGE_PIXELS = 650_000
"""The detector's view of a page. Much below this it loses small print."""
INK_THRESHOLD = 0.3
MIN_SCORE = 0.45
GROWTH = 1.6
"""The detector marks only the core of a line. This is its authors' ratio for growing it back."""
END_REACH, END_GAP, END_MARGIN = 0.8, 0.35, 0.25
"""In line heights."""
QUIET_ROW = 0.1
HEIGHT_OF_INK = 1.45
"""A line's height with its margins, at which the recogniser reads best."""
LONG = 3.0


class Line(NamedTuple):
    x: float
    y: float
    length: float
    height: float
    angle: float
    """Degrees clockwise from the picture's x axis."""

    @property
    def is_long(self) -> bool:
        return self.length > LONG * self.height

    def is_across(self, angle: float) -> bool:
        return 45 < (self.angle - angle) % 180 < 135

    def point(self, along: float) -> tuple[float, float]:
        """The place on the line's axis at a fraction of its length."""
        reach, angle = (along - 0.5) * self.length, math.radians(self.angle)
        return self.x + reach * math.cos(angle), self.y + reach * math.sin(angle)

    def reversed(self) -> "Line":
        return self._replace(angle=self.angle + 180)


def find_lines(grey: np.ndarray, scale: float) -> list[Line]:
    """Each line lies along its longer side, with an angle from -45 up to 135 degrees."""
    rows, columns = (max(32, round(side * scale / 32) * 32) for side in grey.shape)
    heat = mosaic.heat_map(_resized(grey, columns, rows), networks.detector())
    mask = cv2.dilate((heat > INK_THRESHOLD).astype(np.uint8), np.ones((2, 2), np.uint8))
    to_picture = np.array([grey.shape[1] / columns, grey.shape[0] / rows], np.float32)
    lines = []
    for outline in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        inside = np.zeros((height, width), np.uint8)
        cv2.fillPoly(inside, [outline], 1, offset=(-left, -top))
        score = cv2.mean(heat[top : top + height, left : left + width], inside)[0]
        if min(width, height) > 3 and score >= MIN_SCORE:
            lines.append(_grown(outline.astype(np.float32) * to_picture))
    return lines


def page_scale(grey: np.ndarray) -> float:
    return min(1.5, math.sqrt(PAGE_PIXELS / grey.size))


def aligned(line: Line, angle: float) -> Line:
    """The line at the page's angle, unless it plainly has its own. A short line's box says little about that."""
    drift = line.length * abs(math.sin(math.radians(line.angle - angle)))
    if line.is_long:
        return (
            line._replace(angle=angle)
            if drift < 0.4 * line.height and line.length < 8 * line.height
            else line
        )
    if line.is_across(angle):
        return Line(line.x, line.y, line.height, line.length, angle)
    return line._replace(angle=angle)


def cut_out(grey: np.ndarray, line: Line) -> np.ndarray:
    """The line's pixels, level."""
    length, height = max(2, round(line.length)), max(2, round(line.height))
    cos, sin = math.cos(math.radians(line.angle)), math.sin(math.radians(line.angle))
    axes = np.array([[cos, -sin], [sin, cos]])
    corner = np.round((line.x, line.y) - axes @ (length / 2, height / 2))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(
        grey, np.column_stack([axes, corner]), (length, height), flags=flags, borderMode=cv2.BORDER_REPLICATE
    )


def fitted(grey: np.ndarray, line: Line) -> Line:
    """The line with an even margin around its ink. The detector overstates the height of small print."""
    strip = cut_out(grey, line)
    # Letters change from ink to paper all along a row. Rules, fills and margins do not.
    two_tone = cv2.threshold(strip, 0, 1, cv2.THRESH_OTSU)[1]
    changes = np.count_nonzero(np.diff(two_tone, axis=1), axis=1)
    quiet = np.flatnonzero(changes <= QUIET_ROW * changes.max())
    middle = len(changes) // 2
    top = int(quiet[quiet < middle].max(initial=-1)) + 1
    bottom = int(quiet[quiet >= middle].min(initial=len(changes)))
    height = (bottom - top) * HEIGHT_OF_INK
    if not 0.45 * line.height < height < line.height:
        return line
    shift, angle = (top + bottom - len(changes)) / 2, math.radians(line.angle)
    x, y = line.x - shift * math.sin(angle), line.y + shift * math.cos(angle)
    return Line(x, y, max(line.length - (line.height - height), 0.6 * height), height, line.angle)


def with_whole_ends(inked: np.ndarray, line: Line) -> Line:
    """The line, ending a little past its ink. The detector often cuts off a minus sign, a bracket or a 1."""
    reach = max(2, round(END_REACH * line.height))
    strip = cut_out(inked, line._replace(length=line.length + 2 * reach))
    rows = strip[round(0.2 * len(strip)) : round(0.8 * len(strip))]
    # A column inked from top to bottom is a table's rule.
    lettered = rows.any(axis=0) & ~(strip[0] & strip[-1]).astype(bool)
    before, after = (_overhang(end, reach, line.height) for end in (lettered, lettered[::-1]))
    x, y = line.point(0.5 + (after - before) / 2 / line.length)
    return line._replace(x=x, y=y, length=line.length + before + after)


def _overhang(lettered: np.ndarray, reach: int, height: float) -> float:
    """How much earlier a line must start, given its columns from `reach` pixels before its start."""
    columns = np.flatnonzero(lettered[: reach + round(height / 2)])
    if not len(columns):
        return 0.0
    breaks = np.flatnonzero((np.diff(columns) > END_GAP * height) & (columns[:-1] < reach))
    first = columns[breaks[-1] + 1] if len(breaks) else columns[0]
    # Ink that runs on past the reach is a rule or a neighbour.
    return max(float(reach - first + END_MARGIN * height), 0.0) if first > 1 else 0.0


def _resized(grey: np.ndarray, columns: int, rows: int) -> np.ndarray:
    shrinks = rows < grey.shape[0]
    return cv2.resize(grey, (columns, rows), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def _grown(outline: np.ndarray) -> Line:
    (x, y), (length, height), angle = cv2.minAreaRect(outline)
    if height > length:
        length, height, angle = height, length, angle + 90
    margin = GROWTH * length * height / (length + height)
    return Line(x, y, length + margin, height + margin, (angle + 45) % 180 - 45)
