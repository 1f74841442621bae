"""From a PDF page's glyphs to words, judged by where they stand and not by the spaces between them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from pipeline.reading.inputs.frame import Frame
from pipeline.reading.inputs.pdf.artwork import Cover, CoveredLetters
from pipeline.reading.page import Word

# Distances are in font sizes.
WORD_GAP = 0.15
MAX_LETTER_SPACING = 0.7
BASELINE_DRIFT = 0.25
OVERPRINT = 0.1
ASCENT, DESCENT = 0.8, 0.2

FIRST_BACKWARD_SIGN = "\u0300"
"""From here on come accents that step back over their letter, and scripts that run right to left."""
BOLD_FONT = re.compile(r"bold|black|heavy|demi", re.IGNORECASE)
BOLD_FLAG = 16
FILLED, STROKED = 16, 32
PALE = 0xE0
ZERO_WIDTH = frozenset("\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff")
RESPELLED = str.maketrans({"\u00ad": "-", "\u2010": "-", "\u2011": "-"})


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
    covers: list[Cover]
    """One for each of its letters that something was drawn over."""


class _Glyph(NamedTuple):
    """Placed in the frame of its own line, in which the writing runs left to right."""

    text: str
    start: float
    end: float
    baseline: float
    style: Style
    after_space: bool
    cover: Cover | None


def printed_words(blocks: list[dict[str, Any]], covered: CoveredLetters) -> list[Printed]:
    """`blocks` is MuPDF's raw dictionary of a page."""
    runs = (word for line in _lines(_glyphs(blocks, covered)) for word in _join_spelled_out(_split(line)))
    return _without_overprints([_printed(run) for run in runs])


def writing_angle(printed: list[Printed]) -> int:
    """The quarter turn that most of the page's writing runs at."""
    letters: Counter[int] = Counter()
    for word, style, _ in printed:
        letters[round(style.angle / 90) % 4 * 90] += len(word.text)
    return max(letters, key=letters.__getitem__, default=0)


def _glyphs(blocks: list[dict[str, Any]], covered: CoveredLetters) -> Iterator[_Glyph]:
    after_space = False
    for line in (line for block in blocks for line in block.get("lines", ())):
        cos, sin = line["dir"]
        angle = round(math.degrees(math.atan2(sin, cos))) % 360
        for span in line["spans"]:
            style = _style(span, angle)
            for char in span["chars"]:
                text = char["c"]
                if text.isspace():
                    after_space = True
                elif text not in ZERO_WIDTH:
                    (x, y), (left, top, right, bottom) = char["origin"], char["bbox"]
                    covers = covered and covered.get((text, round(x), round(y)))
                    if angle:
                        x, y = x * cos + y * sin, y * cos - x * sin
                        middle = ((left + right) * cos + (top + bottom) * sin) / 2
                        left, right = x, 2 * middle - x
                    yield _Glyph(text, left, right, y, style, after_space, covers.pop() if covers else None)
                    after_space = False


def _style(span: dict[str, Any], angle: int) -> Style:
    paint, size = span["char_flags"] & (FILLED | STROKED), span["size"]
    if span["font"].startswith("Type3") and not angle:
        # Such a font may draw at any scale, so its stated size can mean nothing.
        drawn = span["bbox"][3] - span["bbox"][1]
        size = size if 0.5 * size < drawn < 2 * size else drawn
    return Style(
        font=span["font"],
        size=max(round(size, 2), 0.01),
        bold=bool(span["flags"] & BOLD_FLAG or paint == FILLED | STROKED or BOLD_FONT.search(span["font"])),
        invisible=not paint or not span["alpha"],
        pale=min((span["color"] & 0xFFFFFF).to_bytes(3)) >= PALE or span["alpha"] < 255 - PALE,
        angle=angle,
    )


def _lines(glyphs: Iterator[_Glyph]) -> Iterator[list[_Glyph]]:
    """Glyphs drawn one after another on a baseline, with no gap wider than a letter."""
    line: list[_Glyph] = []
    for glyph in glyphs:
        if line:
            last, size = line[-1], glyph.style.size
            level = abs(glyph.baseline - last.baseline) < BASELINE_DRIFT * size
            restruck = abs(glyph.start - last.start) < (last.end - last.start) / 3
            if level and restruck and glyph.text == last.text:
                line[-1] = last._replace(style=last.style._replace(bold=True))
                continue
            onwards = glyph.start > last.start - OVERPRINT * size or glyph.text >= FIRST_BACKWARD_SIGN
            follows = onwards and _gap(last, glyph) < 1
            if not (level and follows and (glyph.style is last.style or glyph.style.matches(last.style))):
                yield line
                line = []
        line.append(glyph)
    if line:
        yield line


def _gap(before: _Glyph, after: _Glyph) -> float:
    return max(after.start - before.end, before.start - after.end) / after.style.size


def _split(line: list[_Glyph]) -> list[list[_Glyph]]:
    """A word ends at a gap that is wider than the line's own letter spacing."""
    gaps = [_gap(before, after) for before, after in pairwise(line)]
    unspaced = sorted(gap for gap, glyph in zip(gaps, line[1:], strict=True) if not glyph.after_space)
    spacing = unspaced[len(unspaced) // 4] if len(unspaced) > 2 else 0.0
    spacing = spacing if 0 < spacing < MAX_LETTER_SPACING else 0.0
    words = [[line[0]]]
    for gap, glyph in zip(gaps, line[1:], strict=True):
        # A space that takes no room is not one that a person sees.
        if gap > (WORD_GAP / 3 if glyph.after_space else spacing + WORD_GAP):
            words.append([glyph])
        else:
            words[-1].append(glyph)
    return words


def _join_spelled_out(words: list[list[_Glyph]]) -> list[list[_Glyph]]:
    """Mend headings typed as `I N V O I C E`. Between two such words the gap is wider."""
    joined: list[list[_Glyph]] = []
    letters: list[_Glyph] = []
    for word in [*words, []]:
        if len(word) == 1 and word[0].text.isalpha():
            letters.append(word[0])
            continue
        if letters:
            gaps = [_gap(before, after) for before, after in pairwise(letters)]
            widest = 1.5 * min(gaps) if len(letters) > 3 else -math.inf
            joined.append([letters[0]])
            for gap, letter in zip(gaps, letters[1:], strict=True):
                if gap > widest:
                    joined.append([])
                joined[-1].append(letter)
            letters = []
        joined.append(word)
    return joined[:-1]


def _printed(run: list[_Glyph]) -> Printed:
    middle = run[len(run) // 2]
    style = middle.style
    left, right = min(run[0].start, run[-1].start), max(run[0].end, run[-1].end)
    top, bottom = middle.baseline - ASCENT * style.size, middle.baseline + DESCENT * style.size
    box = left, top, right, bottom
    if style.angle:
        box = Frame.about_origin(style.angle).box(box)
    text = "".join([glyph.text for glyph in run]).translate(RESPELLED)
    return Printed(
        Word(text, *box, style.size, style.bold), style, [glyph.cover for glyph in run if glyph.cover]
    )


def _without_overprints(printed: list[Printed]) -> list[Printed]:
    """A word drawn again almost on top of itself is one bold word."""
    kept: list[Printed] = []
    seen: defaultdict[tuple[str, bool, int], list[int]] = defaultdict(list)
    for each in printed:
        word, style, _ = each
        reach, row = OVERPRINT * word.size, round(word.y0 / 4)
        near = (
            index
            for at in (row - 1, row, row + 1)
            for index in seen.get((word.text, style.invisible, at), ())
        )
        for index in near:
            twin = kept[index].word
            if abs(twin.x0 - word.x0) < reach and abs(twin.y0 - word.y0) < reach:
                kept[index] = each._replace(word=twin._replace(bold=True))
                break
        else:
            seen[word.text, style.invisible, row].append(len(kept))
            kept.append(each)
    return kept
