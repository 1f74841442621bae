"""Which pixels are ink, whatever the light on the paper."""

import cv2
import numpy as np

from pipeline.reading.inputs.ocr.detection import Line, cut_out

CONTRAST = 25
NEIGHBOURHOOD = 31


def of(grey: np.ndarray) -> np.ndarray:
    smooth = cv2.blur(grey, (2, 2))
    return cv2.adaptiveThreshold(
        smooth, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, NEIGHBOURHOOD, CONTRAST
    )


def has_island(ink: np.ndarray, line: Line) -> bool:
    """Whether any of the line's ink ends near it, as a letter does and a rule does not."""
    around = cut_out(ink, line._replace(length=line.length + line.height, height=2 * line.height))
    _, _, boxes, middles = cv2.connectedComponentsWithStats(around)
    rows, columns = around.shape
    return any(
        0 < left < left + width < columns and 0 < top < top + height < rows
        for (left, top, width, height, _), (x, y) in zip(boxes[1:], middles[1:], strict=True)
        if max(width, height) > line.height / 5
        and abs(x - columns / 2) < line.length / 2
        and abs(y - rows / 2) < line.height / 2
    )


def covered_by(lines: list[Line], ink: np.ndarray) -> np.ndarray:
    mask = np.zeros_like(ink)
    for line in lines:
        corners = cv2.boxPoints(((line.x, line.y), (line.length, line.height), line.angle))
        cv2.fillConvexPoly(mask, corners.round().astype(np.int32), 1)
    return mask
