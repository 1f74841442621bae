"""Words grouped into lines, and lines cut into phrases where a wide gap parts them."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from pipeline.reading.layout.misreadings import mended
from pipeline.reading.page import Box, Page, Word
from pipeline.reading.values.folding import fold

GAP = "\t"
"""Stands between two phrases in a line's text."""
PHRASE_GAP_EMS = 0.85
OCR_PHRASE_GAP_EMS = 1.15
"""OCR boxes hug the ink, which widens every space."""
RULE = re.compile(r"[._=*~·…-]{4,}|[\u200b-\u200f\ufeff\u00ad]")
PHRASE = re.compile(r"[^\t]+")
LONGEST_WORD, LONGEST_LINE = 200, 1000
"""In characters, and more than any page holds. What runs on is broken, as reading a line takes its length squared."""
PIECE = re.compile(rf"[^\0]{{1,{LONGEST_WORD}}}")


class Line:
    __slots__ = ("folded", "index", "middle", "offsets", "page", "phrases", "size", "text", "words")

    def __init__(self, page: Page, index: int, words: list[Word]) -> None:
        self.page, self.index, self.words = page, index, words
        self.offsets: list[int] = []
        text, previous = "", None
        widest = OCR_PHRASE_GAP_EMS if page.ocr else PHRASE_GAP_EMS
        for word in words:
            if previous:
                text += GAP if word.x0 - previous.x1 > widest * min(previous.size, word.size) else " "
            self.offsets.append(len(text))
            text += word.text
            previous = word
        self.text, self.folded = text, fold(text)
        typical = words[len(words) // 2]
        self.middle, self.size = (typical.y0 + typical.y1) / 2, max(typical.size, 1.0)
        self.phrases = [Span(self, *match.span()) for match in PHRASE.finditer(text)]

    def whole(self) -> "Span":
        return Span(self, 0, len(self.text))


class Span:
    """A stretch of one line's text, with its place on the page."""

    __slots__ = ("end", "first", "last", "line", "middle", "size", "start", "x0", "x1")

    def __init__(self, line: Line, start: int, end: int) -> None:
        self.line, self.start, self.end = line, start, end
        offsets = line.offsets
        self.first = first = bisect_right(offsets, start) - 1
        self.last = last = bisect_right(offsets, end - 1, first + 1) - 1
        head, tail = line.words[first], line.words[last]
        self.x0 = head.x0 if start == offsets[first] else _x_at(head, start - offsets[first])
        self.x1 = tail.x1 if end - offsets[last] >= len(tail.text) else _x_at(tail, end - offsets[last])
        self.size = head.size if head.size > 1 else 1.0
        self.middle = (head.y0 + head.y1) / 2

    def __repr__(self) -> str:
        return f"<{self.text!r} p{self.line.page.number} {self.x0:.0f},{self.line.middle:.0f}>"

    @property
    def text(self) -> str:
        return self.line.text[self.start : self.end].replace(GAP, " ")

    @property
    def folded(self) -> str:
        return self.line.folded[self.start : self.end]

    @property
    def words(self) -> list[Word]:
        return self.line.words[self.first : self.last + 1]

    @property
    def box(self) -> Box:
        words = self.words
        return self.x0, min(word.y0 for word in words), self.x1, max(word.y1 for word in words)

    @property
    def legibility(self) -> float:
        """The OCR confidence of its worst word."""
        return min(word.confidence for word in self.words)

    @property
    def phrase(self) -> "Span":
        return self.line.phrases[self.line.folded.count(GAP, 0, self.start)]

    @property
    def before(self) -> str:
        """The folded text of this span's phrase that precedes it."""
        return self.line.folded[self.line.folded.rfind(GAP, 0, self.start) + 1 : self.start]

    @property
    def after(self) -> str:
        return self.line.folded[self.end :].partition(GAP)[0]

    def part(self, start: int, end: int | None = None) -> "Span":
        return Span(self.line, self.start + start, self.end if end is None else self.start + end)

    def trimmed(self, characters: str) -> "Span | None":
        text = self.folded
        start, end = len(text) - len(text.lstrip(characters)), len(text.rstrip(characters))
        if start >= end:
            return None
        return self if end - start == len(text) else self.part(start, end)

    def holds(self, other: "Span") -> bool:
        return self.line is other.line and self.start <= other.start and other.end <= self.end

    def overlap(self, other: "Span") -> float:
        """The width that the two share; negative when they stand apart."""
        return min(self.x1, other.x1) - max(self.x0, other.x0)


def lines_of(pages: list[Page]) -> list[Line]:
    rows = ((page, row) for page in pages for whole in _rows(page) for row in _broken(whole, page))
    return [Line(page, index, row) for index, (page, row) in enumerate(rows)]


def _broken(row: list[Word], page: Page) -> Iterator[list[Word]]:
    """A sheet's rows stay whole: its cells are wrapped, and its columns limited."""
    start = length = 0
    for at, word in enumerate(() if page.grid else row):
        if length > LONGEST_LINE:
            yield row[start:at]
            start, length = at, 0
        length += len(word.text) + 1
    yield row[start:]


def _x_at(word: Word, characters: int) -> float:
    return word.x0 + (word.x1 - word.x0) * min(characters / len(word.text), 1.0)


def _legible(words: list[Word]) -> Iterator[Word]:
    """Leaves out rules and leader dots, and what runs up the margin."""
    for word in words:
        if len(word.text) > 2 and word.y1 - word.y0 > max(1.9 * word.size, 1.1 * (word.x1 - word.x0)):
            continue
        if len(word.text) <= LONGEST_WORD and (word.text.isalnum() or not RULE.search(word.text)):
            if word.text:
                yield word
            continue
        for piece in PIECE.finditer(RULE.sub(lambda rule: "\0" * len(rule[0]), word.text)):
            yield word._replace(text=piece[0], x0=_x_at(word, piece.start()), x1=_x_at(word, piece.end()))


def _rows(page: Page) -> list[list[Word]]:
    rows: list[list[Word]] = []
    level = height = 0.0
    for word in sorted(_legible(page.words), key=lambda each: each.y0 + each.y1):
        middle = (word.y0 + word.y1) / 2
        if rows and middle - level <= 0.42 * min(height, word.y1 - word.y0):
            rows[-1].append(word)
            level += (middle - level) / len(rows[-1])
        else:
            rows.append([word])
            level, height = middle, word.y1 - word.y0
    ordered = [sorted(row, key=lambda each: each.x0) for row in rows]
    return [mended(row) for row in ordered] if page.ocr else ordered
