"""OCR: from a picture of a page to its words, upright."""

import math
from collections.abc import Sequence
from operator import attrgetter
from statistics import median

import cv2
import numpy as np
from PIL.Image import Image

from pipeline.reading.inputs import barcodes, boxes
from pipeline.reading.inputs.frame import Frame
from pipeline.reading.inputs.ocr import detection, ink, networks, orientation, stray_marks
from pipeline.reading.inputs.ocr.detection import Line
from pipeline.reading.inputs.ocr.recognition import MAX_SKIPPED, Transcript, transcribe
from pipeline.reading.page import Box, Page, Word

cv2.setNumThreads(1)

SURE = 0.9
"""A line that scores less is read again by the careful recogniser."""
LEGIBLE = 0.6
SIZE_OF_HEIGHT = 0.9
"""A line's font size, as a share of its height."""
REREAD_TEXT_PIXELS = 20
WATERMARK_SIZE = 36
LIKE_RULES = set("17CEFHIJLTl[]|+-_一十厂")
"""What the recogniser makes of a table's corners and crossings."""


def read_page(
    picture: Image, size: tuple[float, float], number: int, known: Sequence[Word] = (), turn: int = 0
) -> Page:
    """`size` is the picture's, in points. `known` words stand upright at `turn`; only the rest is read."""
    whole = np.asarray(picture)
    grey = _without(known, whole, picture.width / size[0])
    lines = detection.find_lines(grey, detection.page_scale(grey))
    mostly_known = len(known) > 2 * len(lines)
    if quarters := turn // 90 if mostly_known else orientation.quarter_turns(grey, lines):
        # The detector, too, is surer of print that stands upright.
        grey = np.ascontiguousarray(np.rot90(grey, -quarters))
        lines = detection.find_lines(grey, detection.page_scale(grey))
    inked = ink.of(grey)
    skew = 0.0 if mostly_known else orientation.skew(inked, lines)
    wanted = (line for line in lines if not (mostly_known and _is_watermark(line)))
    transcripts = [_read_line(grey, inked, line, skew) for line in wanted]
    transcripts += _lone_digits(
        grey, stray_marks.find(inked, [each.line for each in transcripts if each.tokens], skew)
    )

    upright = Frame.turning(size, 90 * quarters - skew)
    level = Frame.turning(size[::-1] if quarters % 2 else size, -skew).of_pixels(grey.shape)
    found = [word for each in transcripts if each.score >= LEGIBLE for word in _words(each, level, skew)]
    return Page(
        number,
        upright.width,
        upright.height,
        [*map(upright.word, known), *found],
        ocr=len(found) > len(known) or not known,
        barcodes=barcodes.find(whole, upright.of_pixels(whole.shape)),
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
    inked = ink.of(grey)
    lines = [
        detection.with_whole_ends(inked, detection.aligned(line, 0))
        for line in detection.find_lines(grey, scale)
    ]
    wanted = [line for line in lines if box[1] <= crop.point(line.x, line.y)[1] <= box[3]]
    transcripts = [transcribe(grey, line, networks.careful_recogniser()) for line in wanted]
    return [word for each in transcripts for word in _words(each, crop, 0) if _is_within(word, box)]


def _without(words: Sequence[Word], grey: np.ndarray, scale: float) -> np.ndarray:
    """Paint out each word in the colour around it. A watermark stays, because print lies under it."""
    grey = grey.copy() if words else grey
    for word in words:
        left, top, right, bottom = (max(round(edge * scale), 0) for edge in boxes.grown(boxes.of(word), 0.5))
        patch = grey[top:bottom, left:right]
        if patch.size and min(patch.shape) < WATERMARK_SIZE * scale:
            patch[:] = np.median(patch)
    return grey


def _read_line(grey: np.ndarray, inked: np.ndarray, line: Line, skew: float) -> Transcript:
    line = detection.with_whole_ends(inked, detection.fitted(grey, detection.aligned(line, skew)))
    ways = [line, line.reversed()] if line.is_across(skew) else [line]
    best = max((transcribe(grey, way, networks.quick_recogniser()) for way in ways), key=attrgetter("merit"))
    if best.merit < SURE:
        best = max(best, transcribe(grey, best.line, networks.careful_recogniser()), key=attrgetter("merit"))
    if best.text in LIKE_RULES and not ink.has_island(inked, line):
        return Transcript(line, [], 0.0, 0.0)
    return best


def _lone_digits(grey: np.ndarray, marks: list[Line]) -> list[Transcript]:
    """The detector overlooks a digit that stands alone, as a quantity of 1 so often does."""
    transcripts = (transcribe(grey, mark, networks.quick_recogniser()) for mark in marks)
    return [each for each in transcripts if each.score > SURE and each.text.isdigit()]


def _is_watermark(line: Line) -> bool:
    return line.length > 2 * line.height and 8 < line.angle % 90 < 82


def _words(transcript: Transcript, frame: Frame, skew: float) -> list[Word]:
    line = transcript.line
    size = line.height * frame.scale * SIZE_OF_HEIGHT
    across, down = (size / 2, 0.0) if line.is_across(skew) else (0.0, size / 2)
    words = []
    for text, start, end, confidence in transcript.tokens:
        (x0, y0), (x1, y1) = frame.point(*line.point(start)), frame.point(*line.point(end))
        if down:
            y0 = y1 = (y0 + y1) / 2
        box = min(x0, x1) - across, min(y0, y1) - down, max(x0, x1) + across, max(y0, y1) + down
        words.append(Word(text, *box, size, confidence=round(confidence, 4)))
    return words


def _is_within(word: Word, box: Box) -> bool:
    return boxes.holds(box, boxes.middle(boxes.of(word)))


def _is_lost(transcript: Transcript) -> bool:
    # The alphabet has only part of some scripts, and makes near-words of them.
    foreign = sum(letter.isalpha() and letter > networks.LAST_LATIN for letter in transcript.text)
    return transcript.score < (SURE if foreign > 2 else LEGIBLE) or transcript.skipped > 2 * MAX_SKIPPED


def _doubts(transcripts: list[Transcript]) -> list[str]:
    # Specks, ticks and logos are short. A long line that cannot be read is print.
    lost = sum(each.line.is_long and _is_lost(each) for each in transcripts)
    if not lost:
        return []
    lines = "1 line" if lost == 1 else f"{lost} lines"
    return [f"{lines} of print could not be read: too faint, handwritten, or in a script that OCR lacks."]
