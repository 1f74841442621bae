"""The places where a party may be named, and what the words around each say of its role."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice

from pipeline.reading.layout.lines import Span
from pipeline.reading.layout.sheet import LETTER, PUNCTUATION, Label, Sheet
from pipeline.reading.values import countries, names

ROLES = ("seller", "buyer", "ship_to", "payee", "bank", "maker")
LEADS = frozenset({*ROLES, "name", "signer"})
CONTACT = frozenset({"other_number", "tax_id", "tax_word"})
SEPARATOR = re.compile(r" [-|•·*/–] |[|•·▪●]|, |,(?=[a-z])|; | \((?=[^)]*\d)|\((?=[^)]*\d{4})|: ")
POSTCODE = re.compile(
    r"(?<![\d-])\d{4,6}(?!\d)|\d\d-\d{3}|\d{3} \d\d\b|\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}\b|[a-z]\d[a-z] ?\d[a-z]\d"
)
STREET_ENDING = re.compile(
    r"(?:strasse|strase|str|weg|straat|laan|gasse|allee|platz|vej|gatan|ova|ska)\.? ?\d"
)
CAPITALISED_RUN = re.compile(r"(?:(?:[A-ZÀ-Þ][\w.'&-]*|&),? ){1,6}$")
LONGEST_NAME = 80


@dataclass(slots=True, eq=False)
class Naming:
    span: Span
    name: str
    role: str = ""
    label: Span | None = None
    rank: int = 0
    """How many phrases stand between it and its label."""
    in_sentence: bool = False

    @property
    def legal(self) -> bool:
        return bool(names.LEGAL_FORM.search(self.name.lower()))


def namings_of(sheet: Sheet, table: Collection[int]) -> list[Naming]:
    pages = {page.number for page in (*sheet.pages[:2], sheet.pages[-1])}
    found = []
    for line in sheet.lines:
        if line.page.number in pages and line.index not in table:
            for phrase in line.phrases:
                found += _in_phrase(sheet, phrase)
    return found


def role_of(sheet: Sheet, phrase: Span) -> tuple[str, Span | None, int]:
    """The role whose label heads the block that a phrase is in, that label, and how far down the phrase is."""
    start = phrase
    if (left := _label_beside(sheet, phrase)) and not left.concepts & set(ROLES):
        start = left.span.phrase
    block = [phrase, *islice(sheet.upward(start, ems=3.3), 7)]
    for rank, words in enumerate(block):
        label = _leading_label(sheet, words) or _label_beside(sheet, words)
        role = label and next((each for each in ROLES if each in label.concepts), None)
        if label and role and (rank < 2 or role in ROLES[:3]):
            passed = [each for each in block[1:rank] if not _is_field(sheet, each)]
            inline = rank > 0 and not (
                label.closes and label.span.line is words.line and words.holds(label.span)
            )
            return role, label.span, len(passed) + inline
        if rank and rank + 1 < len(block) and words.middle - block[rank + 1].middle > 2.4 * words.size:
            if not _leading_label(sheet, block[rank + 1]):
                break
    return "", None, 0


def is_address(sheet: Sheet, span: Span) -> bool:
    text = span.folded
    if sheet.dates[span.line.index] and any(span.holds(each.span) for each in sheet.dates[span.line.index]):
        return False
    labels = sheet.labels_within(span)
    if (
        labels
        and labels[0].span.start == span.start
        and not labels[0].concepts & {"street", "number", "heading"}
        and ":" in text
    ):
        return False
    if any("street" in each.concepts for each in labels) and re.search(r"[\d,]", text):
        return True
    worded = len(LETTER.findall(text)) > 3
    return worded and bool(
        POSTCODE.search(text)
        or STREET_ENDING.search(text)
        or re.search(r"^\d+[a-z]?,? [a-z]{3}|[a-z]{4},? \d+ ?[a-z]?(?:,|$)", text)
    )


def _in_phrase(sheet: Sheet, phrase: Span) -> Iterator[Naming]:
    rest = phrase
    lead = _leading_label(sheet, phrase)
    if lead and not lead.closes:
        rest = Span(phrase.line, lead.span.end, phrase.end).trimmed(PUNCTUATION[:-2]) or phrase
    head = None if lead and lead.closes else _head(rest)
    if head and _is_name(sheet, head):
        naming = Naming(head, _joined(sheet, head))
        naming.role, naming.label, naming.rank = role_of(sheet, phrase)
        if lead and "signer" in lead.concepts:
            naming.role, naming.label, naming.rank = "payee", lead.span, 0
        yield naming
    else:
        head = None
    yield from _in_sentence(sheet, phrase, head.end if head else phrase.start)


def _in_sentence(sheet: Sheet, phrase: Span, start: int) -> Iterator[Naming]:
    """Names further on in a phrase, known by a legal form or by words like "payable to"."""
    line = phrase.line
    cues = [
        each
        for each in sheet.labels_within(phrase)
        if each.concepts & {"payee", "maker"} and each.span.start > start
    ]
    for cue in cues:
        rest = Span(line, cue.span.end, phrase.end).trimmed(PUNCTUATION) if not cue.closes else None
        if rest and (head := _head(rest)) and _is_name(sheet, head):
            yield Naming(
                head, head.text, "payee" if "payee" in cue.concepts else "maker", cue.span, in_sentence=True
            )
            return
    for form in names.LEGAL_FORM.finditer(line.folded, start, phrase.end):
        if run := CAPITALISED_RUN.search(line.text, start, form.start()):
            span = Span(line, run.start(), form.end())
            if _is_name(sheet, span):
                yield Naming(span, span.text, in_sentence=True)


def _head(span: Span) -> Span | None:
    """The name that opens a phrase: as far as its legal form, or else the first separator."""
    text = span.folded
    if notice := re.match(r"(?:copyright|©|\(c\)|[\s\d,-]{5,})+", text):
        return _head(span.part(notice.end())) if notice.end() < len(text) and not text[0].isdigit() else None
    form, cut = names.LEGAL_FORM.search(text), SEPARATOR.search(text)
    end = cut.start() if cut else len(text)
    if form and form.start() <= end + 2:
        end = form.end()
        while more := names.LEGAL_FORM.match(text, end + 1):
            end = more.end()
        end += text[end : end + 1] == ")"
    elif cut and cut[0] == ": ":
        return None
    return span.part(0, end).trimmed(" ,;-*") if end else None


def _joined(sheet: Sheet, head: Span) -> str:
    """A name whose legal form, or second half, wraps onto the next line."""
    below = next(sheet.downward(head, ems=1.8), None) if not head.after.strip(" ,") else None
    if below and not names.LEGAL_FORM.search(head.folded):
        form = names.LEGAL_FORM.match(f" {below.folded}", 1)
        if form and form.end() > 3:
            return f"{head.text} {below.text[: form.end() - 1]}"
        if (head.text.endswith("&") or below.text.startswith("& ")) and (rest := _head(below)):
            return f"{head.text} {rest.text}"
    return head.text


def _is_name(sheet: Sheet, span: Span) -> bool:
    text, folded = span.text, span.folded
    letters = len(LETTER.findall(text))
    if (
        letters < 2
        or len(text) > LONGEST_NAME
        or letters < len(text) / 2
        or re.search(r"\S@\S+\.|www\.|://|:", folded)
    ):
        return False
    words = text.split()
    lower = sum(word.islower() and len(word) > 2 for word in words)
    if form := names.LEGAL_FORM.search(folded):
        return form.start() > 1 and len(words) <= 10 and lower <= 4 and (lower < 2 or text[0].isupper())
    if len(words) > 8 or lower > max(len(words) / 2, 1) or text[-1] in "!?" or letters < 3:
        return False
    labels = [each for each in sheet.labels_within(span.phrase) if each.whole and span.overlap(each.span) > 0]
    known = sum(len(each.span.text) for each in labels if each.concepts != {"attention"})
    if known > 0.55 * len(text) or countries.is_country(text) or is_address(sheet, span):
        return False
    titled = any(
        each.concepts & {"invoice", "receipt", "credit_note", "invoice_number", "date", "invoice_date"}
        and len(each.span.text) > 3
        for each in labels
    )
    return (
        not titled
        and not re.search(r"\d{3}|\d[.,]\d", text)
        and not re.fullmatch(r"(?:mrs?|ms|herrn?|frau)\.?", folded)
    )


def _leading_label(sheet: Sheet, phrase: Span) -> Label | None:
    """A role's label that opens a phrase, and is not just the first word of a name or a sentence."""
    labels = sheet.labels_within(phrase)
    if not labels or labels[0].span.start > phrase.start + 1 or not labels[0].whole:
        return None
    label = labels[0]
    if not label.concepts & LEADS:
        return None
    if label.closes:
        return None if label.concepts == {"signer"} else label
    after = label.span.after
    if after.lstrip(" .")[:1] in (":", "/", "(") or (" " in label.span.text and "bank" not in label.concepts):
        return label
    signs = "signer" in label.concepts and phrase.line.text[label.span.end :].lstrip(" ,")[:1].isupper()
    return label if signs or label.concepts & {"payee"} else None


def _label_beside(sheet: Sheet, phrase: Span) -> Label | None:
    """A label in the cell to the left, unless it heads a block of its own."""
    words = next(sheet.leftward(phrase), None)
    if not words or _leading_label(sheet, phrase):
        return None
    label = _leading_label(sheet, words.phrase)
    if not label or not label.closes:
        return None
    if "name" in label.concepts:
        return label
    below = next(sheet.downward(label.span, ems=2.2), None)
    heads_block = below and not below.text.endswith(":") and not _is_field(sheet, below)
    return label if phrase.x0 - words.x1 < (2 if heads_block else 14) * phrase.size else None


def _is_field(sheet: Sheet, phrase: Span) -> bool:
    """A labelled line such as "Number: 12", which may stand between a role's label and the name."""
    labels = sheet.labels_within(phrase)
    return ":" in phrase.text or bool(
        labels
        and labels[0].span.start == phrase.start
        and (labels[0].closes or "other_number" in labels[0].concepts)
    )
