"""From a label to the value that it names, and from a value to its label."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from pipeline.reading.layout.lines import Span
from pipeline.reading.layout.sheet import LETTER, PUNCTUATION, Label, Sheet
from pipeline.reading.values import currencies

CODE = re.compile(
    r"(?:(?P<prefix>[^\W\d_]{1,5})[-/]? )?(?=[\w./#-]*\d)[^\W_][\w./#-]*(?:(?: ?[/-] | /|(?<=[/-]) )[A-Z]*\d[\w./-]*)*"
)
IN_GROUPS = re.compile(r"[A-Z\d]{1,5}(?: \d{2,6}){1,6}")
IN_CAPITALS = re.compile(
    r"(?=.{2,28}$)(?!.* [A-Z]{4,}$)[A-Z\d](?:[A-Z\d/.:_–-]|[ ,](?=\S)|\([A-Z\d]+\)(?=\w))*[A-Z\d]"
)
NOT_PREFIXES = frozenset(
    {"is", "on", "of", "for", "van", "de", "al", "to", "at", "in", "am", "mit", "date", "page", "total"}
)
OWN_PREFIXES = ("PO", "INV", "DC", "BL", "RFQ")
"""As in "PO-1234", where the label is part of the value."""
OWN_PREFIX = re.compile(rf"(?:{'|'.join(OWN_PREFIXES)})[-/]?\d")
LEAD_IN = re.compile(
    r"(?:\([^()]{1,40}\)|/ ?date:|(?:no|nr|n|c|num|number|nummer|is)(?![\w/-])|no(?=\d))[\s.:#-]*|[\s.:#(\[]+"
)
MORE_LABEL = re.compile(r"(?:[/&]|and |und |et )\D*|[^\da-z]*[\u0370-\u1fff\u2e80-\ud7ff][^\da-z]*")
"""The label goes on, as in "No. & Date", or is said again in another script."""
FAR_EMS = 22
GRID_EMS = 3.9


class Placed(NamedTuple):
    span: Span
    way: str
    """Where it stands from its label: "inline", "right", "far", "below" or "above"."""


def values_of(sheet: Sheet, label: Label) -> Iterator[Placed]:
    """The text that may be a label's value, likeliest first."""
    anchor = label.span
    if anchor.after[:1] == "," and anchor.text.isalpha():
        # A word that happens to spell an abbreviation, as the town of Reno does.
        return
    if OWN_PREFIX.match(anchor.line.text, anchor.start) and "number" not in label.concepts:
        if not re.search(r"\w/$", anchor.before):  # Or it is the middle of a longer number.
            yield Placed(Span(anchor.line, anchor.start, anchor.phrase.end), "far")
        return
    if anchor.end - anchor.start == 2 and anchor.after[:1].isdigit() and "number" not in label.concepts:
        return
    beside = _beside(sheet, label)
    if beside:
        yield beside
    # Labels set close together in a heading row run into one phrase.
    crowded = any(each.span.start > anchor.end for each in sheet.labels_within(anchor.phrase))
    if (not beside or beside.way != "inline" or crowded) and (below := _below(sheet, label)):
        yield below
    over = next(sheet.upward(anchor, ems=2.0), None) if label.closes and not anchor.before else None
    if over and label_below(sheet, over) is label:
        yield Placed(over, "above")


def _beside(sheet: Sheet, label: Label) -> Placed | None:
    anchor = label.span
    for span in islice(sheet.rightward(anchor), 3):
        rest = _past_lead_in(span)
        if rest and not _repeats(sheet, label, rest) and not MORE_LABEL.fullmatch(rest.folded + rest.after):
            if span.line is anchor.line and span.start <= anchor.end + len(anchor.after):
                return Placed(rest, "inline")
            is_far = span.x0 - anchor.x1 > FAR_EMS * span.size and not span.line.page.grid
            return Placed(rest, "far" if is_far else "right")
    return None


def _below(sheet: Sheet, label: Label) -> Placed | None:
    for span in islice(sheet.downward(label.span, ems=_reach(label.span, 3.1)), 2):
        if not _repeats(sheet, label, span):
            rest = _past_lead_in(_under(span, label.span))
            return Placed(rest, "below") if rest and not _has_own_label(sheet, span) else None
    return None


def code_at(sheet: Sheet, span: Span, *, named: bool = False) -> Span | None:
    """The reference that opens a span: "INV-0042", or a spaced one like "FV 12 / 2026".

    Where a label has `named` it a number, it may also look like a date, or start with a small word.
    """
    if named and (cell := _whole_cell(sheet, span)):
        return cell
    match = IN_GROUPS.fullmatch(span.text) or CODE.match(span.text)
    prefix = match and match.groupdict().get("prefix")
    if not match or (prefix and not _is_prefix(sheet, span.part(0, len(prefix)), named)):
        return None
    end = span.start + match.end()
    for printed, _ in sheet.dates[span.line.index]:
        if printed.start == span.start and printed.end >= end and not named:
            return None
        if printed.start > span.start and span.line.text[printed.start - 2 : printed.start] in ("/ ", "- "):
            end = min(end, printed.start)
    code = Span(span.line, span.start, end).trimmed(PUNCTUATION + "/")
    is_amount = code and re.match(r",\d{2,3}\b", code.after)
    return code if code and not is_amount and any(map(str.isdigit, code.text)) else None


def _whole_cell(sheet: Sheet, span: Span) -> Span | None:
    """What fills the cell of a number's label is that number, whatever its spaces and marks: "INV - 12 / A"."""
    if not IN_CAPITALS.fullmatch(span.text) or not any(map(str.isdigit, span.text)) or span.after.strip(" ."):
        return None
    dates = [each.span for each in sheet.dates[span.line.index]]
    others = (*dates, *(each.span for each in sheet.labels[span.line.index]))
    if any(span.start < each.start < span.end and len(each.text) > 3 for each in others):
        return None
    return None if " " in span.text and any(map(span.holds, dates)) else span


def _is_prefix(sheet: Sheet, word: Span, named: bool) -> bool:
    if word.folded in NOT_PREFIXES or word.text in currencies.CODES:
        return False
    if word.text.isupper() or word.text.upper() in OWN_PREFIXES:
        return True
    return named and len(word.text) <= 3 and not sheet.labels_within(word)


def label_before(sheet: Sheet, span: Span) -> tuple[Span | None, list[Label]]:
    """The words just left of a value, and the labels among them."""
    words = next(sheet.leftward(span), None)
    if not words or not LETTER.search(words.text):
        return None, []
    whole = words.phrase
    return words, [each for each in sheet.labels_within(whole) if each.span.start < words.end]


def label_above(sheet: Sheet, span: Span) -> list[Label]:
    """The labels over a value that opens its phrase, nearest first."""
    for words in islice(sheet.upward(span, ems=_reach(span, 2.8)), 2):
        if any(map(str.isdigit, words.text)):
            break
        if labels := sheet.labels_within(words):
            return sorted(labels, key=lambda each: -each.span.overlap(span))
    return []


def label_below(sheet: Sheet, span: Span) -> Label | None:
    """Designers set a small caption under its value. It is one when nothing else is as near to either."""
    words = next(sheet.downward(span, ems=2.0), None) if span.text == span.phrase.text else None
    labels = sheet.labels_within(words) if words else []
    if not words or len(labels) != 1 or labels[0].span.text != words.text:
        return None
    reach = 1.3 * (words.middle - span.middle)
    over, under = next(sheet.upward(span), None), next(sheet.downward(words), None)
    answered = next(sheet.rightward(words), None)
    is_taken = (
        (over and span.middle - over.middle < reach and sheet.labels_within(over))
        or (under and under.middle - words.middle < reach)
        or (answered and any(map(str.isdigit, answered.text)))
    )
    return None if is_taken else labels[0]


def _reach(span: Span, ems: float) -> float:
    """The padded cells of a grid set a label further from its value."""
    return GRID_EMS if len(span.line.phrases) > 2 and not span.line.page.ocr else ems


def _past_lead_in(span: Span) -> Span | None:
    at, text = 0, span.folded
    while match := LEAD_IN.match(text, at):
        at = match.end()
    return span.part(at) if at < len(text) else None


def _repeats(sheet: Sheet, label: Label, span: Span) -> bool:
    """Whether a span only says the label again, as on a bilingual form."""
    return not any(map(str.isdigit, span.text)) and any(
        each.concepts & label.concepts and each.span.end - each.span.start >= len(span.text) - 3
        for each in sheet.labels_within(span.phrase)
        if each is not label
    )


def _under(phrase: Span, anchor: Span) -> Span:
    """Drops the words of a phrase that stand left of a label, under the label before it."""
    if not anchor.before and not any(
        each.x1 <= anchor.x0 and each.overlap(phrase) > 0 for each in anchor.line.phrases
    ):
        return phrase
    line = phrase.line
    first = next(
        (n for n in range(phrase.first, phrase.last + 1) if line.words[n].x1 > anchor.x0), phrase.first
    )
    return Span(line, line.offsets[first], phrase.end)


def _has_own_label(sheet: Sheet, span: Span) -> bool:
    words, labels = label_before(sheet, span)
    if not words or not labels or any(map(str.isdigit, words.text)):
        return False
    heads_block = labels[-1].concepts & {"buyer", "seller", "ship_to"}
    return (
        labels[-1].closes
        and not heads_block
        and (words.phrase.text.endswith(":") or span.x0 - words.x1 < 4 * span.size)
    )
