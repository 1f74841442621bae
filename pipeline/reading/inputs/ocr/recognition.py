"""What one line of print says, and where along it each word stands."""

import re
from typing import NamedTuple

import cv2
import numpy as np

from pipeline.reading.inputs.ocr.detection import Line, cut_out
from pipeline.reading.inputs.ocr.networks import Recogniser

STEP = 8
"""The recogniser answers once for this many pixels of width."""
SHORT, SHORT_STRETCH = 6, 1.25
"""Amounts are short lines, with no language to mend a slip. More width reads them more surely."""
MAX_WIDTH = 4000
LIKELY_SPACE = 0.1
"""The recogniser is shy of spaces, so a fair chance of one counts."""
LETTER_REACH = 0.6
"""In line heights, from a letter's centre."""
MAX_SKIPPED = 0.7
"""In line heights: about one letter."""
COLUMN_GAP = 1.25
"""In line heights, centre to centre. The recogniser often omits the space in a gap this wide."""
# The alphabet has full-width twins of digits and punctuation, and several dashes. On paper they look alike.
LOOKALIKES = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | dict.fromkeys(map(ord, "–—−‐"), ord("-"))
SPLIT_AMOUNT = re.compile(r".*\d([.,] | [.,])(\d\d|\d{3}[.,]\d\d)(?![\d/:.,]).*")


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
    skipped: float
    """How much print, in line heights, gave no character. A script that is not in the alphabet gives none."""

    @property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens)

    @property
    def merit(self) -> float:
        return self.score / (2 if self.skipped > MAX_SKIPPED else 1)


class _Character(NamedTuple):
    text: str
    centre: float
    confidence: float


def transcribe(grey: np.ndarray, line: Line, recogniser: Recogniser) -> Transcript:
    strip = _strip(grey, line, recogniser)
    characters = _characters(recogniser.network(strip), recogniser.alphabet)
    runs = _words(characters, COLUMN_GAP * line.height / line.length)
    skipped = _skipped(strip, line, [each.centre for run in runs for each in run])
    if not runs:
        return Transcript(line, [], 0.0, skipped)
    score = float(np.mean([each.confidence for run in runs for each in run]))
    pitches = [(run[-1].centre - run[0].centre) / (len(run) - 1) for run in runs if len(run) > 1]
    pitch = float(np.median(pitches)) if pitches else 0.4 * line.height / line.length
    return Transcript(line, [_token(run, pitch) for run in _amounts_whole(runs, pitch)], score, skipped)


def _strip(grey: np.ndarray, line: Line, recogniser: Recogniser) -> np.ndarray:
    """The line, cut out level and drawn at the recogniser's size."""
    level = cut_out(grey, line)
    height, length = level.shape
    stretch = recogniser.stretch * (SHORT_STRETCH if length < SHORT * height else 1)
    steps = round(length / height * recogniser.height * stretch / STEP)
    size = min(max(steps, 4) * STEP, MAX_WIDTH), recogniser.height
    shrinks = height > 1.5 * recogniser.height
    return cv2.resize(level, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def _characters(chances: np.ndarray, alphabet: list[str]) -> list[_Character]:
    """Greedy CTC decoding: each run of one class is one character, and class 0 is none."""
    best = chances.argmax(axis=1)
    best[(best == 0) & (chances[:, -1] > LIKELY_SPACE)] = len(alphabet) - 1
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    centres = (starts + np.append(starts[1:], len(best))) / 2 / len(best)
    confidences = np.maximum.reduceat(chances[np.arange(len(best)), best], starts)
    found = zip(best[starts].tolist(), centres.tolist(), confidences.tolist(), strict=True)
    return [_Character(alphabet[index], centre, confidence) for index, centre, confidence in found if index]


def _skipped(strip: np.ndarray, line: Line, centres: list[float]) -> float:
    heights = line.length / line.height
    places = np.arange(strip.shape[1]) / strip.shape[1]
    letters = np.array([-np.inf, *centres, np.inf])
    after = np.searchsorted(letters, places)
    far = np.minimum(places - letters[after - 1], letters[after] - places) * heights > LETTER_REACH
    if not far.any():
        return 0.0
    # A column through letters is inked over much of its height. One through dots or a rule is not.
    two_tone = cv2.threshold(strip, 0, 1, cv2.THRESH_OTSU)[1]
    ink = two_tone != round(float(two_tone.mean()))
    spans = len(ink) - ink.argmax(axis=0) - ink[::-1].argmax(axis=0)
    lettered = ink.any(axis=0) & (spans > 0.3 * len(ink))
    return float((far & lettered).mean() * heights)


def _words(characters: list[_Character], gap: float) -> list[list[_Character]]:
    runs: list[list[_Character]] = [[]]
    for each in characters:
        if each.text.isspace() or (runs[-1] and each.centre - runs[-1][-1].centre > gap):
            runs.append([])
        if not each.text.isspace():
            runs[-1].append(each)
    return [run for run in runs if run]


def _amounts_whole(runs: list[list[_Character]], pitch: float) -> list[list[_Character]]:
    """In a typewriter's font a decimal mark leaves room that reads as a space."""
    joined = runs[:1]
    for run in runs[1:]:
        pair = " ".join("".join(each.text for each in part) for part in (joined[-1], run))
        if run[0].centre - joined[-1][-1].centre < 1.8 * pitch and SPLIT_AMOUNT.fullmatch(pair):
            joined[-1] = joined[-1] + run
        else:
            joined.append(run)
    return joined


def _token(run: list[_Character], pitch: float) -> Token:
    text = "".join(each.text for each in run).translate(LOOKALIKES)
    start, end = max(0.0, run[0].centre - pitch / 2), min(1.0, run[-1].centre + pitch / 2)
    return Token(text, start, end, min(each.confidence for each in run))
