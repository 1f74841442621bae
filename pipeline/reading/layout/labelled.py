"""From a label to the value that it names, and from a value to its label."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from pipeline.reading.layout.lines import Span
from pipeline.reading.layout.sheet import LETTER, PUNCTUATION, Label, Sheet

CODE = re.compile(r"[^\W_][\w./#-]*")
LEAD_IN = re.compile(
    r"(?:\([^()]{1,40}\)|(?:no|nr|n|c|num|number|nummer)(?![\w/-])|no(?=\d))[\s.:#-]*|[\s.:#(\[]+"
)
AND_DATE = re.compile(r"(?:[/&]|and|und|et) ?(?:date|dt|datum|data|fecha)\W*")
FAR_EMS = 22


class Placed(NamedTuple):
    span: Span
    way: str
    """Where it stands from its label: "inline", "right", "far" or "below"."""


def values_of(sheet: Sheet, label: Label) -> Iterator[Placed]:
    """The text that may be a label's value, likeliest first."""
    anchor, inline = label.span, False
    if (
        anchor.text.isupper()
        and len(anchor.text) <= 4
        and "number" not in label.concepts
        and re.match(r"[-/]?\d", anchor.after)
    ):
        # In "PO-1234" the label is the value's own prefix.
        yield Placed(Span(anchor.line, anchor.start, anchor.phrase.end), "far")
        return
    for span in islice(sheet.rightward(anchor), 3):
        within = span.line is anchor.line and span.start <= anchor.end + len(anchor.after)
        if (
            not (rest := _past_lead_in(span))
            or _repeats(sheet, label, rest)
            or AND_DATE.fullmatch(rest.folded)
        ):
            continue
        inline = within
        yield Placed(
            rest, "inline" if within else "far" if span.x0 - anchor.x1 > FAR_EMS * span.size else "right"
        )
        break
    # Labels set close together in a heading row run into one phrase.
    if inline and not any(each.span.start > anchor.end for each in sheet.labels_within(anchor.phrase)):
        return
    for span in islice(sheet.downward(anchor, ems=2.8), 2):
        if _repeats(sheet, label, span):
            continue
        if (rest := _past_lead_in(_under(span, anchor))) and not _has_own_label(sheet, span, label):
            yield Placed(rest, "below")
        return


def code_at(sheet: Sheet, span: Span) -> Span | None:
    """The reference that opens a span: "INV-0042", or a spaced one like "FV 12 / 2026"."""
    text = span.text
    tokens = list(islice(re.finditer(r"\S+", text), 7))
    taken = 0
    for index, token in enumerate(tokens):
        word = token[0].rstrip(",;:")
        last = index + 1 == len(tokens)
        if word in ("/", "-") and taken == index > 0:
            continue
        if _is_date(sheet, span.part(*token.span())) or not CODE.fullmatch(word.rstrip(")]")):
            break
        has_digit = any(map(str.isdigit, word))
        if index == 0 and not has_digit and word.isupper() and len(word) <= 5 and not last:
            continue
        joined = index > 0 and (tokens[index - 1][0][-1] in "/-" or (has_digit and not taken))
        if not (
            (index == 0 and has_digit)
            or (joined and (has_digit or word.isupper()))
            or (taken and _grouped(tokens))
        ):
            break
        taken = index + 1
        if word != token[0]:
            break
    code = span.part(0, tokens[taken - 1].end()).trimmed(PUNCTUATION + "/)]") if taken else None
    return code if code and any(map(str.isdigit, code.text)) else None


def label_before(sheet: Sheet, span: Span) -> tuple[Span | None, list[Label]]:
    """The words just left of a value, and the labels among them."""
    words = next(sheet.leftward(span), None)
    if not words or not LETTER.search(words.text):
        return None, []
    whole = words.phrase
    return words, [each for each in sheet.labels_within(whole) if each.span.start < words.end]


def label_above(sheet: Sheet, span: Span) -> list[Label]:
    """The labels over a value that opens its phrase, nearest first."""
    for words in islice(sheet.upward(span, ems=2.8), 2):
        if any(map(str.isdigit, words.text)):
            break
        if labels := sheet.labels_within(words):
            return sorted(labels, key=lambda each: -each.span.overlap(span))
    return []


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
    if not anchor.before:
        return phrase
    line = phrase.line
    first = next(
        (n for n in range(phrase.first, phrase.last + 1) if line.words[n].x1 > anchor.x0), phrase.first
    )
    return Span(line, line.offsets[first], phrase.end)


def _has_own_label(sheet: Sheet, span: Span, label: Label) -> bool:
    words, labels = label_before(sheet, span)
    if not words or not labels or any(map(str.isdigit, words.text)):
        return False
    return labels[-1].closes and (words.phrase.text.endswith(":") or span.x0 - words.x1 < 4 * span.size)


def _is_date(sheet: Sheet, token: Span) -> bool:
    return any(
        token.start == each.span.start and token.end <= each.span.end + 1
        for each in sheet.dates[token.line.index]
    )


def _grouped(tokens: list[re.Match[str]]) -> bool:
    """A number printed in groups, like "123 456 789", and nothing else."""
    return all(token[0].isdigit() for token in tokens[1:]) and len(tokens[0][0]) <= 5
