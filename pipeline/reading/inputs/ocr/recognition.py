"""What one line of print says, and where along it each word stands."""

import math
import unicodedata
from typing import NamedTuple

import cv2
import numpy as np

from pipeline.reading.inputs.ocr.detection import Line
from pipeline.reading.inputs.ocr.networks import Recogniser

STEP = 8
"""The recogniser answers once for this many pixels of width."""
MAX_WIDTH = 4000
COLUMN_GAP = 1.25
"""In line heights, centre to centre. The recogniser often omits the space in a gap this wide."""


class Token(NamedTuple):
    text: str
    start: float
    end: float
    """Fractions of the line's length."""
    confidence: float


class Transcript(NamedTuple):
    line: Line
    tokens: list[Token]
    score: float
    """The mean confidence of its characters."""


class _Character(NamedTuple):
    text: str
    centre: float
    confidence: float


def transcribe(grey: np.ndarray, line: Line, recogniser: Recogniser) -> Transcript:
    chances = recogniser.network(_strip(grey, line, recogniser))
    characters = _characters(chances, recogniser.alphabet)
    runs = _words(characters, COLUMN_GAP * line.height / line.length)
    if not runs:
        return Transcript(line, [], 0.0)
    score = float(np.mean([each.confidence for run in runs for each in run]))
    pitches = [(run[-1].centre - run[0].centre) / (len(run) - 1) for run in runs if len(run) > 1]
    pitch = float(np.median(pitches)) if pitches else 0.4 * line.height / line.length
    return Transcript(line, [_token(run, pitch) for run in runs], score)


def _strip(grey: np.ndarray, line: Line, recogniser: Recogniser) -> np.ndarray:
    """The line, cut out level and drawn at the recogniser's size."""
    length, height = max(2, round(line.length)), max(2, round(line.height))
    cos, sin = math.cos(math.radians(line.angle)), math.sin(math.radians(line.angle))
    axes = np.array([[cos, -sin], [sin, cos]])
    corner = np.round((line.x, line.y) - axes @ (length / 2, height / 2))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    level = cv2.warpAffine(
        grey, np.column_stack([axes, corner]), (length, height), flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    steps = round(length / height * recogniser.height * recogniser.stretch / STEP)
    size = min(max(steps, 4) * STEP, MAX_WIDTH), recogniser.height
    shrinks = height > 1.5 * recogniser.height
    return cv2.resize(level, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def _characters(chances: np.ndarray, alphabet: list[str]) -> list[_Character]:
    """Greedy CTC decoding: each run of one class is one character, and class 0 is none."""
    best = chances.argmax(axis=1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    centres = (starts + np.append(starts[1:], len(best))) / 2 / len(best)
    confidences = np.maximum.reduceat(chances[np.arange(len(best)), best], starts)
    found = zip(best[starts].tolist(), centres.tolist(), confidences.tolist(), strict=True)
    return [_Character(alphabet[index], centre, confidence) for index, centre, confidence in found if index]


def _words(characters: list[_Character], gap: float) -> list[list[_Character]]:
    runs: list[list[_Character]] = [[]]
    for each in characters:
        if each.text.isspace() or (runs[-1] and each.centre - runs[-1][-1].centre > gap):
            runs.append([])
        if not each.text.isspace():
            runs[-1].append(each)
    return [run for run in runs if run]


def _token(run: list[_Character], pitch: float) -> Token:
    # The alphabet has full-width twins of digits and punctuation, which look alike on paper.
    text = "".join(
        unicodedata.normalize("NFKC", each.text) if each.text >= "\uff00" else each.text for each in run
    )
    start, end = max(0.0, run[0].centre - pitch / 2), min(1.0, run[-1].centre + pitch / 2)
    return Token(text, start, end, min(each.confidence for each in run))
