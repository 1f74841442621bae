"""From the pieces of text that a PDF page draws to its words, judged by where the pieces stand."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import pymupdf

from pipeline.reading.inputs.frame import Frame
from pipeline.reading.page import Word

# Each change of font or colour ends a piece, so that a piece has one style.
TEXT_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_PRESERVE_SPANS

# Distances are in font sizes.
WORD_GAP = 0.15
BASELINE_DRIFT = 0.25
OVERPRINT = 0.1
ASCENT, DESCENT = 0.8, 0.2

FIRST_BACKWARD_SIGN = "\u0300"
"""From here on come accents that step back over their letter, and scripts that run right to left."""
BOLD_FONT = re.compile(r"bold|black|heavy|demi", re.IGNORECASE)
BOLD_FLAG = 16
FILLED, STROKED = 16, 32
PALE = 0xE0
RESPELLED = str.maketrans("\u00ad\u2010\u2011", "---", "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff")


class Style(NamedTuple):
    font: str
    size: float
    bold: bool
    invisible: bool
    pale: bool
    angle: int
    """Degrees clockwise that the writing runs at."""

    def matches(self, other: "Style") -> bool:
        """Whether one word can be written in both."""
        return (self.invisible, self.pale, self.angle) == (other.invisible, other.pale, other.angle)


class Printed(NamedTuple):
    word: Word
    style: Style


class _Piece(NamedTuple):
    """Placed in the frame of its own line, in which the writing runs left to right."""

    text: str
    start: float
    end: float
    baseline: float
    style: Style
    after_space: bool


def printed_words(drawing: pymupdf.DisplayList) -> list[Printed]:
    """In the order in which they are drawn."""
    pieces = _pieces(pymupdf.TextPage(drawing.get_textpage(TEXT_FLAGS)))
    return [_printed(word) for line in _lines(pieces) for word in _join_spaced_out(line)]


def without_overprints(printed: list[Printed]) -> list[Printed]:
    """A word drawn again almost on top of itself is one bold word."""
    kept: list[Printed] = []
    places: defaultdict[str, list[int]] = defaultdict(list)
    for each in printed:
        word, reach = each.word, OVERPRINT * each.word.size
        for index in places[word.text][-40:]:
            twin = kept[index].word
            if abs(twin.y0 - word.y0) < reach and abs(twin.x0 - word.x0) < reach:
                kept[index] = each._replace(word=twin._replace(bold=True))
                break
        else:
            places[word.text].append(len(kept))
            kept.append(each)
    return kept


def writing_angle(printed: list[Printed]) -> int:
    """The quarter turn that most of the page's writing runs at."""
    letters: defaultdict[int, int] = defaultdict(int)
    for word, style in printed:
        letters[style.angle] += len(word.text)
    return round(max(letters, key=letters.__getitem__, default=0) / 90) % 4 * 90


def _pieces(text: pymupdf.TextPage) -> Iterator[_Piece]:
    for line, found in _lines_with_words(text):
        cos, sin = line["dir"]
        angle = round(math.degrees(math.atan2(sin, cos))) % 360
        spans = [(span["bbox"], span["origin"], _style(span, angle)) for span in line["spans"]]
        for left, top, right, bottom, letters, _, _, index in found:
            middle = (left + right) / 2, (top + bottom) / 2
            _, (x, y), style = (
                spans[0] if len(spans) == 1 else min(spans, key=lambda span: _apart(span[0], middle))
            )
            if angle:
                along, reach = (
                    middle[0] * cos + middle[1] * sin,
                    _reach(right - left, bottom - top, cos, sin, style.size),
                )
                left, right, y = along - reach, along + reach, y * cos - x * sin
            if letters.isascii() or (letters := letters.translate(RESPELLED).strip()):
                yield _Piece(letters, left, right, y, style, index > 0)


def _lines_with_words(text: pymupdf.TextPage) -> Iterator[tuple[dict[str, Any], list[tuple[Any, ...]]]]:
    """PyMuPDF gives styles and word boxes apart, in one order. Each leaves out lines that the other has."""
    lines = [line for block in text.extractDICT()["blocks"] for line in block["lines"]]
    start = 0
    for _, group in groupby(text.extractWORDS(), key=itemgetter(5, 6)):
        found = list(group)
        left, top, right, bottom = found[0][:4]
        for index in range(start, len(lines)):
            box = lines[index]["bbox"]
            if box[0] - 0.01 <= left <= right <= box[2] + 0.01 and box[1] <= (top + bottom) / 2 <= box[3]:
                yield lines[index], found
                start = index + 1
                break


def _apart(box: tuple[float, ...], point: tuple[float, float]) -> float:
    return max(box[0] - point[0], point[0] - box[2], box[1] - point[1], point[1] - box[3], 0)


def _reach(width: float, height: float, cos: float, sin: float, size: float) -> float:
    """Half the length of slanted writing, from the level box around it."""
    cos, sin = abs(cos), abs(sin)
    return max((width - size * sin) / cos if cos > sin else (height - size * cos) / sin, 0) / 2


def _style(span: dict[str, Any], angle: int) -> Style:
    size = span["size"]
    if span["font"].startswith("Type3") and not angle:
        # Such a font may draw at any scale, so its stated size can mean nothing.
        drawn = span["bbox"][3] - span["bbox"][1]
        size = size if 0.5 * size < drawn < 2 * size else drawn
    return _style_of(
        span["font"], size, span["flags"], span["char_flags"], span["color"], span["alpha"], angle
    )


@lru_cache(maxsize=256)
def _style_of(font: str, size: float, flags: int, paint: int, colour: int, alpha: int, angle: int) -> Style:
    paint &= FILLED | STROKED
    return Style(
        font=font,
        size=max(round(size, 2), 0.01),
        bold=bool(flags & BOLD_FLAG or paint == FILLED | STROKED or BOLD_FONT.search(font)),
        invisible=not paint or not alpha,
        pale=min((colour & 0xFFFFFF).to_bytes(3)) >= PALE or alpha < 255 - PALE,
        angle=angle,
    )


def _lines(pieces: Iterator[_Piece]) -> Iterator[list[_Piece]]:
    """Words drawn one after another on a baseline, less than a letter apart. Pieces that touch are one word."""
    line: list[_Piece] = []
    previous = None
    for piece in pieces:
        if previous and not _continues(previous, piece):
            if _restrikes(previous, piece):
                line[-1] = line[-1]._replace(style=line[-1].style._replace(bold=True))
                continue
            yield line
            line = [piece]
        elif previous and _gap(previous, piece) < (WORD_GAP / 3 if piece.after_space else WORD_GAP):
            line[-1] = _joined(line[-1], piece)
        else:
            line.append(piece)
        previous = piece
    if line:
        yield line


def _continues(before: _Piece, after: _Piece) -> bool:
    size = after.style.size
    return (
        abs(after.baseline - before.baseline) < BASELINE_DRIFT * size
        and (after.start > before.end - size / 2 or after.text >= FIRST_BACKWARD_SIGN)
        and _gap(before, after) < 1
        and (after.style is before.style or after.style.matches(before.style))
        and not _restrikes(before, after)
    )


def _restrikes(before: _Piece, after: _Piece) -> bool:
    return (
        after.text == before.text
        and after.style == before.style
        and math.hypot(after.start - before.start, after.baseline - before.baseline)
        < OVERPRINT * after.style.size
    )


def _gap(before: _Piece, after: _Piece) -> float:
    gap = after.start - before.end if after.end > before.start else before.start - after.end
    return gap / after.style.size


def _joined(word: _Piece, piece: _Piece) -> _Piece:
    longer = piece if len(piece.text) > len(word.text) else word
    return longer._replace(
        text=word.text + piece.text, start=min(word.start, piece.start), end=max(word.end, piece.end)
    )


def _join_spaced_out(line: list[_Piece]) -> Iterator[_Piece]:
    """Mend words set as `I N V O I C E`. Between two such words the gap is wider."""
    if len(line) < 4:
        yield from line
        return
    for short, group in groupby(line, key=lambda piece: len(piece.text) < 3):
        run = list(group)
        if not (short and _is_spaced_out(run)):
            yield from run
            continue
        gaps = [_gap(before, after) for before, after in pairwise(run)]
        widest, word = 1.3 * sorted(gaps)[len(gaps) // 2] + WORD_GAP / 3, run[0]
        for gap, piece in zip(gaps, run[1:], strict=True):
            if gap > widest:
                yield word
            word = piece if gap > widest else _joined(word, piece)
        yield word


def _is_spaced_out(run: list[_Piece]) -> bool:
    """Unlike `2 x 5 m`, or a telephone number in pairs."""
    letters = "".join(piece.text for piece in run)
    if len(run) < 4 or len(letters) > 1.3 * len(run):
        return False
    return letters.isalpha() or letters.isdigit() or (len(run) > 5 and "x" not in letters)


def _printed(piece: _Piece) -> Printed:
    text, left, right, baseline, style, _ = piece
    box = left, baseline - ASCENT * style.size, right, baseline + DESCENT * style.size
    if style.angle:
        box = Frame.about_origin(style.angle).box(box)
    text = text if text.isascii() else unicodedata.normalize("NFC", text)
    return Printed(Word(text, *box, style.size, style.bold), style)
