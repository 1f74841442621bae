"""Arithmetic on level rectangles."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

from pipeline.reading.page import Box, Word

Value = TypeVar("Value")


def of(word: Word) -> Box:
    return word.x0, word.y0, word.x1, word.y1


def sides(box: Box) -> tuple[float, float]:
    return box[2] - box[0], box[3] - box[1]


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def middle(box: Box) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def holds(box: Box, point: tuple[float, float]) -> bool:
    return box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3]


def overlap(one: Box, other: Box) -> float:
    width = min(one[2], other[2]) - max(one[0], other[0])
    height = min(one[3], other[3]) - max(one[1], other[1])
    return width * height if width > 0 and height > 0 else 0.0


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


class BoxIndex(Generic[Value]):
    """Finds the boxes that touch another without looking at the whole page."""

    BAND = 24
    LOWEST = 14_400
    """The foot of the tallest page that PDF allows. Shapes may be drawn without end."""

    def __init__(self, entries: Iterable[tuple[Box, Value]] = ()) -> None:
        self._bands: defaultdict[int, list[tuple[Box, Value]]] = defaultdict(list)
        for box, value in entries:
            self.add(box, value)

    def __bool__(self) -> bool:
        return bool(self._bands)

    def add(self, box: Box, value: Value) -> None:
        for band in self._bands_of(box):
            self._bands[band].append((box, value))

    def touching(self, box: Box) -> list[tuple[Box, Value]]:
        left, top, right, bottom = box
        near = (entry for band in self._bands_of(box) for entry in self._bands.get(band, ()))
        found = (
            (at, value)
            for at, value in near
            if at[0] < right and left < at[2] and at[1] < bottom and top < at[3]
        )
        return list(dict.fromkeys(found))

    def _bands_of(self, box: Box) -> range:
        return range(int(max(box[1], 0) // self.BAND), int(min(box[3], self.LOWEST) // self.BAND) + 1)
