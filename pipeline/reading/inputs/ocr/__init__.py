"""OCR: from a picture of a page to its words, upright."""

import math
from statistics import fmean, median

import cv2
import numpy as np
from PIL.Image import Image

from pipeline.reading.inputs import barcodes
from pipeline.reading.inputs.frame import Frame
from pipeline.reading.inputs.ocr import detection, networks
from pipeline.reading.inputs.ocr.detection import Line
from pipeline.reading.inputs.ocr.recognition import Transcript, transcribe
from pipeline.reading.page import Box, Page, Word

cv2.setNumThreads(1)

SURE = 0.9
"""A line that scores less is read again by the careful recogniser."""
LEGIBLE = 0.6
MIN_SKEW = 0.15
"""Degrees. Less moves a row by under two points across the page."""
SIZE_OF_HEIGHT = 0.75
"""A line's font size, as a share of the height that the detector gives it."""
REREAD_TEXT_PIXELS = 20


def read_page(picture: Image, size: tuple[float, float], number: int) -> Page:
    """`size` is the picture's, in points."""
    grey = np.asarray(picture)
    lines = detection.find_lines(grey, detection.page_scale(grey))
    if quarters := _quarter_turns(grey, lines):
        # The detector, too, is surer of print that stands upright.
        grey = np.ascontiguousarray(np.rot90(grey, -quarters))
        lines = detection.find_lines(grey, detection.page_scale(grey))
    slant = detection.slant(lines)
    skew = round(slant, 2) if MIN_SKEW <= abs(slant) < 45 else 0.0
    transcripts = [_read_line(grey, detection.aligned(line, skew), skew) for line in lines]

    frame = Frame.turning(size[::-1] if quarters % 2 else size, -skew).of_pixels(grey.shape[::-1])
    legible = [each for each in transcripts if each.score >= LEGIBLE]
    return Page(
        number,
        frame.width,
        frame.height,
        [word for each in legible for word in _words(each, frame, skew)],
        ocr=True,
        barcodes=barcodes.find(grey, frame),
        doubts=_doubts(transcripts),
        turn=(90 * quarters - skew) % 360,
    )


def read_region(picture: Image, size: tuple[float, float], page: Page, box: Box) -> list[Word]:
    """The words whose middle is in `box`, which is in the upright frame of `page`."""
    text_size = median([word.size for word in page.words if _is_within(word, box)] or [10.0])
    left, top = max(box[0] - 2 * text_size, 0), max(box[1] - text_size, 0)
    right, bottom = min(box[2] + 2 * text_size, page.width), min(box[3] + text_size, page.height)
    if right - left < 1 or bottom - top < 1:
        return []
    source = Frame.turning(size, page.turn).of_pixels(picture.size)
    crop = source.region((left, top, right, bottom))
    grey = cv2.warpAffine(
        np.asarray(picture),
        source.matrix_into(crop),
        (math.ceil(crop.width / crop.scale), math.ceil(crop.height / crop.scale)),
        flags=cv2.INTER_CUBIC,
        borderMode=cv2.BORDER_REPLICATE,
    )
    scale = min(REREAD_TEXT_PIXELS * crop.scale / text_size, math.sqrt(2 * detection.PAGE_PIXELS / grey.size))
    lines = [detection.aligned(line, 0) for line in detection.find_lines(grey, scale)]
    wanted = [line for line in lines if box[1] <= crop.point(line.x, line.y)[1] <= box[3]]
    transcripts = [transcribe(grey, line, networks.careful_recogniser()) for line in wanted]
    return [word for each in transcripts for word in _words(each, crop, 0) if _is_within(word, box)]


def _quarter_turns(grey: np.ndarray, lines: list[Line]) -> int:
    """How often to turn the picture clockwise. The lines' shape gives the axis, their text the way."""
    slant = detection.slant(lines)
    along = [line for line in lines if abs(line.angle - slant) < 20 and line.length > 2 * line.height]
    sample = sorted(along, key=lambda line: abs(line.length / line.height - 7))[:5]
    if not sample:
        return 0

    def legibility(lines: list[Line]) -> float:
        return fmean(transcribe(grey, line, networks.quick_recogniser()).score for line in lines)

    forwards = legibility(sample)
    backwards = forwards < 0.97 and legibility([line.reversed() for line in sample]) > forwards + 0.05
    return -(round(slant / 90) + 2 * backwards) % 4


def _read_line(grey: np.ndarray, line: Line, skew: float) -> Transcript:
    ways = [line, line.reversed()] if _is_sideways(line, skew) else [line]
    best = max((transcribe(grey, way, networks.quick_recogniser()) for way in ways), key=_score)
    if best.score < SURE:
        return max(best, transcribe(grey, best.line, networks.careful_recogniser()), key=_score)
    return best


def _score(transcript: Transcript) -> float:
    return transcript.score


def _is_sideways(line: Line, skew: float) -> bool:
    return 45 < (line.angle - skew) % 180 < 135


def _words(transcript: Transcript, frame: Frame, skew: float) -> list[Word]:
    line = transcript.line
    size = line.height * frame.scale * SIZE_OF_HEIGHT
    across, down = (size / 2, 0.0) if _is_sideways(line, skew) else (0.0, size / 2)
    words = []
    for text, start, end, confidence in transcript.tokens:
        (x0, y0), (x1, y1) = frame.point(*line.point(start)), frame.point(*line.point(end))
        if down:
            y0 = y1 = (y0 + y1) / 2
        box = min(x0, x1) - across, min(y0, y1) - down, max(x0, x1) + across, max(y0, y1) + down
        words.append(Word(text, *box, size, confidence=round(confidence, 4)))
    return words


def _is_within(word: Word, box: Box) -> bool:
    return box[0] <= (word.x0 + word.x1) / 2 <= box[2] and box[1] <= (word.y0 + word.y1) / 2 <= box[3]


def _doubts(transcripts: list[Transcript]) -> list[str]:
    # Specks, ticks and logos are short. A long line that cannot be read is print.
    lost = sum(
        each.score < LEGIBLE and each.line.length > detection.LONG * each.line.height for each in transcripts
    )
    if not lost:
        return []
    lines = "1 line" if lost == 1 else f"{lost} lines"
    return [f"{lines} of print could not be read: too faint, handwritten, or in a script that OCR lacks."]
