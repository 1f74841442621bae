"""Every value on a document, filed under the words that label it, whether or not any vocabulary knows them.

Learning looks for the slots that hold a decided value. Applying looks into the same slots of the next document.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cached_property
from itertools import islice, takewhile
from typing import Any, NamedTuple

from pipeline.reading.layout.lines import Line, Span
from pipeline.reading.layout.sheet import Sheet
from pipeline.reading.memory.template import Anchor
from pipeline.reading.values import currencies, dates
from pipeline.reading.values.folding import fold

ANY = "*"
TOKEN = re.compile(r"[^\s:#(),;·|]+")
MASKED = re.compile(r"\*|[^\s:#(),;·|*]*\d[^\s:#(),;·|*]*|[^\W\d_]+")
LABEL_WORDS = 4
GRID = 40
BESIDE = ("after", "right")
"""A longer value or another scan narrows the gap to the label, and turns one of these into the other."""


class Slot(NamedTuple):
    span: Span
    """For a code or a text, only its first word."""
    printed: Any = None
    """The `WrittenDate` or the `Number`."""


Key = tuple[str, str, int]
"""An anchor's way, label and skip."""


def tokens_of(folded: str) -> list[str]:
    return [each if each.isalpha() else ANY for each in MASKED.findall(folded)]


def skeleton(text: str) -> str:
    """What stays the same in a label or a sentence from one document to the next."""
    folded = fold(text)
    for each in reversed(dates.find(folded)):
        folded = f"{folded[: each.start]} {folded[each.end :]}"
    return " ".join(each for each in tokens_of(folded) if each != ANY)


class Slots:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._masks: dict[int, str] = {}

    def named(self, kind: str, anchor: Anchor) -> list[Slot]:
        index, label = self.index(kind), anchor.label
        ways = (anchor.way, *BESIDE) if anchor.way in BESIDE else (anchor.way,)
        if self.sheet.ocr and anchor.way != "place":
            near = [each for way, each, skip in index if way in ways and skip == anchor.skip]
            label = next(iter(get_close_matches(label, near, 1, 0.85)), label)
        return next(filter(None, (index.get((way, label, anchor.skip)) for way in ways)), [])

    def precedes_a_figure(self, label: str) -> bool:
        return any(f" {label} {ANY}" in " " + " ".join(self.tokens(line.whole())) for line in self.sheet.ends)

    def index(self, kind: str) -> dict[Key, list[Slot]]:
        return self._dates if kind == "date" else self._amounts if kind == "amount" else self._words

    def tokens(self, span: Span) -> list[str]:
        return tokens_of(self._mask(span.line)[span.start : span.end])

    def words(self, span: Span) -> set[str]:
        return {each for each in self.tokens(span) if each != ANY}

    @cached_property
    def _dates(self) -> dict[Key, list[Slot]]:
        slots = (Slot(*each) for line in self.sheet.ends for each in self.sheet.dates[line.index])
        return _filed((key, slot) for slot in slots for key in self._keys(slot.span))

    @cached_property
    def _words(self) -> dict[Key, list[Slot]]:
        spans = (Span(line, *each.span()) for line in self.sheet.ends for each in TOKEN.finditer(line.folded))
        return _filed((key, Slot(span)) for span in spans for key in self._keys(span))

    @cached_property
    def _amounts(self) -> dict[Key, list[Slot]]:
        printed = (each for line in self.sheet.ends for each in self.sheet.numbers[line.index])
        slots = (Slot(*each) for each in printed if not each.number.percent)
        return _filed((key, slot) for slot in slots if (key := self._amount_key(slot.span)))

    def _mask(self, line: Line) -> str:
        """The folded line with each date and amount blanked to one *, so that offsets still hold."""
        if line.index not in self._masks:
            text = line.folded
            amounts = [each for each in self.sheet.numbers[line.index] if each.number.money]
            for span, _ in (*self.sheet.dates[line.index], *amounts):
                text = text[: span.start] + ANY.ljust(span.end - span.start) + text[span.end :]
            self._masks[line.index] = text
        return self._masks[line.index]

    def _lead(self, span: Span) -> list[str]:
        return tokens_of(self._mask(span.line)[span.start - len(span.before) : span.start])

    def _keys(self, span: Span) -> Iterator[Key]:
        if lead := self._lead(span):
            if _worded(lead):
                yield "after", " ".join(lead[-LABEL_WORDS:]), 0
                return
            span = span.phrase
        beside = {"right": self.sheet.leftward(span), "below": self.sheet.upward(span, ems=2.8)}
        labels = {way: self.tokens(each) for way, found in beside.items() if (each := next(found, None))}
        labels = {way: tokens for way, tokens in labels.items() if _worded(tokens) and tokens[-1] != ANY}
        for way, tokens in labels.items():
            yield way, " ".join(tokens[-LABEL_WORDS:] + lead), 0
        if not labels and not lead and (page := span.line.page) is self.sheet.pages[0]:
            for edge, x in (("left", span.phrase.x0), ("right", span.phrase.x1)):
                yield "place", f"{edge} {x / page.width * GRID:.0f} {span.middle / page.height * GRID:.0f}", 0

    def _amount_key(self, span: Span) -> Key | None:
        """Rates and bases come and go in the label of a sum, so only one run of its words counts."""
        row = self.sheet.beside(span)
        figures = takewhile(
            lambda each: not self._caption(each), (each for each in row if each.x0 >= span.x1)
        )
        skip = sum(ANY in self.tokens(each) for each in figures)
        if runs := _runs(self._lead(span)):
            return "after", runs[-1], 0
        left = (self._caption(each) for each in reversed(row) if each.x1 <= span.x0)
        if caption := next(filter(None, left), ""):
            return "right", caption, skip
        above = (self._caption(each) for each in islice(self.sheet.upward(span), 6))
        return ("below", caption, 0) if (caption := next(filter(None, above), "")) else None

    def _caption(self, phrase: Span) -> str:
        return "" if currencies.meanings(phrase.text) else next(iter(_runs(self.tokens(phrase))), "")


def _worded(tokens: list[str]) -> bool:
    return any(each != ANY for each in tokens)


def _runs(tokens: list[str]) -> list[str]:
    runs = (run.split() for run in " ".join(tokens).split(ANY))
    return [" ".join(run[-LABEL_WORDS:]) for run in runs if run]


def _filed(pairs: Iterator[tuple[Key, Slot]]) -> dict[Key, list[Slot]]:
    index = defaultdict(list)
    for key, slot in pairs:
        index[key].append(slot)
    return dict(index)
