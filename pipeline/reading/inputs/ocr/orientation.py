"""Which way up a picture of a page is, and how askew."""

from statistics import fmean

import cv2
import numpy as np

from pipeline.reading.inputs.ocr import detection, ink, networks
from pipeline.reading.inputs.ocr.detection import Line
from pipeline.reading.inputs.ocr.recognition import transcribe

PLAINLY_UPRIGHT = 0.98
MIN_SKEW = 0.15
"""Degrees. Less moves a row by under two points across the page."""
SKEW_SAMPLE = 20_000


def quarter_turns(grey: np.ndarray, lines: list[Line]) -> int:
    """How often to turn the picture clockwise. The lines' shape gives the axis, their text the way."""
    slant = _slant(lines)
    along = [line for line in lines if abs(line.angle - slant) < 20 and line.length > 2 * line.height]
    wordlike = sorted(along, key=lambda line: abs(line.length / line.height - 5))[:6]
    if not wordlike:
        return 0
    sample = [detection.fitted(grey, line) for line in wordlike]
    backwards = _legibility(grey, sample[:3]) < PLAINLY_UPRIGHT and (
        _legibility(grey, [line.reversed() for line in sample]) > _legibility(grey, sample) + 0.05
    )
    return -(round(slant / 90) + 2 * backwards) % 4


def skew(inked: np.ndarray, lines: list[Line]) -> float:
    """Degrees clockwise. The lines' boxes give it roughly; at the true angle the ink falls into sharp rows."""
    angle = _slant(lines)
    points = cv2.findNonZero(inked & ink.covered_by(lines, inked))
    if points is None or abs(angle) >= 45:
        return 0.0
    points = points.reshape(-1, 2)
    xs, ys = points[:: len(points) // SKEW_SAMPLE + 1].T.astype(np.float32)

    def sharpness(degrees: float) -> int:
        levels = ys - xs * np.float32(np.tan(np.radians(degrees)))
        return int((np.bincount(((levels - levels.min()) / 2).astype(np.intp)) ** 2).sum())

    for reach, step in ((5, 0.25), (0.25, 0.05)):
        angle = max(np.arange(angle - reach, angle + reach + step / 2, step).tolist(), key=sharpness)
    return round(angle, 2) if abs(angle) >= MIN_SKEW else 0.0


def _slant(lines: list[Line]) -> float:
    """The angle that most of the print lies at, to a few degrees."""
    long = sorted((line for line in lines if line.is_long), key=lambda line: line.angle)
    if not long:
        return 0.0
    weights = np.cumsum([line.length**2 / line.height for line in long])
    return long[int(np.searchsorted(weights, weights[-1] / 2))].angle


def _legibility(grey: np.ndarray, lines: list[Line]) -> float:
    return fmean(transcribe(grey, line, networks.quick_recogniser()).merit for line in lines)
