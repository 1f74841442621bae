"""Which pixels are ink, whatever the light on the paper."""

import cv2
import numpy as np

from pipeline.reading.inputs.ocr.detection import Line

CONTRAST = 25
NEIGHBOURHOOD = 31


def of(grey: np.ndarray) -> np.ndarray:
    smooth = cv2.blur(grey, (2, 2))
    return cv2.adaptiveThreshold(
        smooth, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, NEIGHBOURHOOD, CONTRAST
    )


def covered_by(lines: list[Line], ink: np.ndarray) -> np.ndarray:
    mask = np.zeros_like(ink)
    for line in lines:
        corners = cv2.boxPoints(((line.x, line.y), (line.length, line.height), line.angle))
        cv2.fillConvexPoly(mask, corners.round().astype(np.int32), 1)
    return mask
