"""Whether a PDF's text is what a person sees: not hidden, covered, or in a font that maps to nonsense."""

import re
from collections import defaultdict
from typing import NamedTuple

import pymupdf

from pipeline.reading.inputs import boxes
from pipeline.reading.inputs.boxes import BoxIndex
from pipeline.reading.inputs.pdf.artwork import Artwork, CoveredLetter
from pipeline.reading.inputs.pdf.words import Printed
from pipeline.reading.page import Box, Word

MIN_SIZE = 1.5
"""Points. Nobody reads smaller print."""
UNMAPPED = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\uf8ff\ufffd-\uffff]")
ICON = re.compile("[\ue000-\uf8ff]")
LETTER_OR_DIGIT = re.compile(r"[^\W_]")
LATIN_WORD = re.compile("[!-\u024f]{4,}")
# What real words and numbers seldom have: symbols among letters, flipping case, or long runs of consonants.
IMPLAUSIBLE = re.compile(
    r"[^\W\d][!\"#$%&*+;<=>?\[\\\]^`{|}~]+\w|[!\"#$%&+;<=>?\[\\\]^`{|}~]{2}\w|[a-z][A-Z]\w*[a-z][A-Z]"
    r"|(?i:[b-df-hj-np-tv-xz]{6}|^[b-df-hj-np-tv-xz]{4,}$|q[b-df-hj-np-tv-z])|[À-ÿ¡-¿]{3}"
)
MIN_WORDS_TO_JUDGE, MOST_WORDS_JUDGED = 12, 40
NONSENSE_SHARE = 0.4
INK_CONTRAST = 24
INK_SHARE = 0.06
INK_SCALE = 1.5


class Verdict(NamedTuple):
    seen: list[Printed]
    unread: list[Box]
    """Places that show print which the text does not give."""


def judge(printed: list[Printed], artwork: Artwork, drawing: pymupdf.DisplayList) -> Verdict:
    printed = [each for each in printed if each.word.size >= MIN_SIZE and not ICON.fullmatch(each.word.text)]
    nonsense = _nonsense_fonts(printed)
    covered, claimed = BoxIndex(artwork.covered_letters()), set[tuple[Box, CoveredLetter]]()
    seen, partly_covered, maybe_hidden, untrusted = [], [], [], []
    for each in printed:
        word, style = each
        covers = _claim_letters(word, covered, claimed) if covered else []
        invisible = style.invisible and not artwork.traced_text.touching(boxes.of(word))
        if invisible or any(covers) or style.font in nonsense or UNMAPPED.search(word.text):
            untrusted.append(each)
        elif style.invisible:
            maybe_hidden.append(each._replace(word=word._replace(bold=True)))
        elif style.pale or 2 * len(covers) > len(word.text):
            maybe_hidden.append(each)
        elif covers and LETTER_OR_DIGIT.search(word.text):  # Leader dots often run on under a value.
            partly_covered.append(each)
        else:
            seen.append(each)
    seen, patched = _without_patches(seen, partly_covered) if partly_covered else (seen, [])
    if not maybe_hidden and not untrusted:
        return Verdict(seen, patched)

    ink = _Ink(drawing, boxes.around(boxes.of(each.word) for each in maybe_hidden + untrusted))
    # A minus sign has too little ink to judge by, and too much meaning to lose.
    seen += [each for each in maybe_hidden if each.word.text == "-"]
    seen += _showing([each for each in maybe_hidden if each.word.text != "-"], seen, ink)
    return Verdict(seen, patched + [boxes.of(each.word) for each in _showing(untrusted, seen, ink)])


def _claim_letters(
    word: Word, covered: BoxIndex[CoveredLetter], claimed: set[tuple[Box, CoveredLetter]]
) -> list[bool]:
    """For each covered letter of the word, whether it is surely hidden.

    Words claim letters in drawing order, so a word written over a covered one finds none left.
    """
    box, spare, opaque = boxes.of(word), list(word.text), []
    for entry in sorted(covered.touching(box), key=lambda each: each[1].order):
        at, letter = entry
        if letter.text in spare and entry not in claimed and boxes.holds(box, boxes.middle(at)):
            spare.remove(letter.text)
            claimed.add(entry)
            opaque.append(letter.opaque)
    return opaque


def _without_patches(seen: list[Printed], partly_covered: list[Printed]) -> tuple[list[Printed], list[Box]]:
    """A digit painted over and written anew makes one word of two. Only OCR reads that as it shows."""
    under = BoxIndex((boxes.of(each.word), each) for each in partly_covered)
    patched = set()
    for each in seen:
        box = boxes.of(each.word)
        for at, old in under.touching(box):
            if boxes.overlap(box, at) > 0.6 * boxes.area(box):
                patched |= {each, old}
    return [each for each in seen + partly_covered if each not in patched], [
        boxes.of(each.word) for each in patched
    ]


def _nonsense_fonts(printed: list[Printed]) -> set[str]:
    samples: defaultdict[str, set[str]] = defaultdict(set)
    for word, style in printed:
        if len(sample := samples[style.font]) < MOST_WORDS_JUDGED and LATIN_WORD.fullmatch(word.text):
            sample.add(word.text)
    return {font for font, words in samples.items() if _is_nonsense(words)}


def _is_nonsense(words: set[str]) -> bool:
    odd = sum(IMPLAUSIBLE.search(word) is not None for word in words)
    return len(words) >= MIN_WORDS_TO_JUDGE and odd > NONSENSE_SHARE * len(words)


def _showing(suspects: list[Printed], seen: list[Printed], ink: "_Ink") -> list[Printed]:
    """Those suspects whose place has ink that no word in plain sight accounts for."""
    plain = BoxIndex((boxes.of(each.word), each.word.size) for each in seen)

    def is_overwritten(word: Word) -> bool:
        box = boxes.of(word)
        taken = sum(boxes.overlap(box, at) for at, size in plain.touching(box) if size < 2 * word.size)
        return taken > 0.3 * boxes.area(box)

    return [each for each in suspects if not is_overwritten(each.word) and ink.marks(boxes.of(each.word))]


class _Ink:
    """A part of the page as it is shown."""

    def __init__(self, drawing: pymupdf.DisplayList, region: Box) -> None:
        self._scale = min(INK_SCALE, 3000 / max(*boxes.sides(region), 1))
        matrix = pymupdf.Matrix(self._scale, self._scale)
        pixmap = drawing.get_pixmap(matrix=matrix, colorspace=pymupdf.csGRAY, alpha=False, clip=region)
        self._levels, (self._x, self._y, right, bottom) = pixmap.samples, pixmap.irect
        self._width, self._height = right - self._x, bottom - self._y

    def marks(self, box: Box) -> bool:
        """Pixels are compared within a row, so that neither a fill nor a rule counts as print."""
        left, right = (min(max(round(x * self._scale) - self._x, 0), self._width) for x in box[::2])
        top, bottom = (min(max(round(y * self._scale) - self._y, 0), self._height) for y in box[1::2])
        wanted = INK_SHARE * (right - left) * (bottom - top)
        for y in range(top, bottom) if right > left else ():
            row = sorted(self._levels[y * self._width + left : y * self._width + right])
            ground = row[len(row) // 2]
            wanted -= sum(abs(level - ground) > INK_CONTRAST for level in row)
            if wanted < 0:
                return True
        return False
