"""Marks of a digit's size that stand alone, level with a line of print but in no line themselves."""

import math

import cv2
import numpy as np

from pipeline.reading.inputs.ocr.detection import HEIGHT_OF_INK, Line
from pipeline.reading.inputs.ocr.ink import covered_by

MAX_MARKS = 60


def find(ink: np.ndarray, lines: list[Line], skew: float) -> list[Line]:
    if not lines:
        return []
    taken = covered_by(lines, ink)
    slope = math.tan(math.radians(skew))
    levels = np.array([line.y - slope * line.x for line in lines])
    heights = np.array([line.height for line in lines]) / HEIGHT_OF_INK
    least = 0.55 * heights.min()

    marks = []
    for outline in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        if (
            height < least
            or not 0.2 * height < width < height
            or taken[top : top + height, left : left + width].any()
        ):
            continue
        x, y = left + width / 2, top + height / 2
        alike = (0.55 * heights < height) & (height < 1.2 * heights)
        if (alike & (np.abs(levels - (y - slope * x)) < height)).any() and _stands_alone(ink, outline):
            marks.append(Line(x, y, width + 0.8 * height, HEIGHT_OF_INK * height, skew))
    return marks[:MAX_MARKS]


def _stands_alone(ink: np.ndarray, outline: np.ndarray) -> bool:
    """A piece of a broken rule, a signature or a picture has ink close by."""
    left, top, width, height = cv2.boundingRect(outline)
    margin = height // 4 + 1
    around = ink[max(top - margin, 0) : top + height + margin, max(left - margin, 0) : left + width + margin]
    return int(around.sum()) < 1.15 * int(ink[top : top + height, left : left + width].sum())
