"""The places where a party may be named, and what the words around each say of its role."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice

from pipeline.reading import vocabulary
from pipeline.reading.layout.lines import Span
from pipeline.reading.layout.sheet import LETTER, PUNCTUATION, Label, Sheet
from pipeline.reading.values import countries, currencies, names

PARTIES = ("seller", "buyer", "ship_to")
ROLES = (*PARTIES, "payee", "bank", "maker")
LEADS = frozenset({*ROLES, "name", "signer"})
NUMBERED = frozenset({"other_number", "tax_id", "tax_word", "invoice", "invoice_number", "bank_account"})
SEPARATOR = re.compile(r" [-|•·*/–] |[|•·▪●]|,(?=.*\d)|; | ?\((?=[^)]*\d)|: ")
POSTCODE = re.compile(
    r"(?<![\d-])\d{4,6}(?!\d)|\d\d-\d{3}|\d{3} \d\d\b|\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}\b"
    r"|[a-z]\d[a-z] ?\d[a-z]\d"
)
STREET = re.compile(
    r"(?:strasse|strase|str|weg|straat|laan|gasse|allee|platz|vej|gatan|ova|ska)\.? ?\d"
    r"|^[1-9]\d+[a-z]?,? [a-z]{3}|[a-z]{4},? \d+ ?[a-z]?(?:,|$)"
)
CAPITALISED_RUN = re.compile(r"(?:(?:[A-ZÀ-Þ][\w'&-]*|[A-Z]\.|&),? ){1,6}$")
NOTICE = re.compile(r"(?:copyright|©|\(c\)|[\s,.-]|\d{4})+")
TITLES = frozenset({"invoice", "receipt", "credit_note"})
PAPERWORK = TITLES | {"invoice_number", "date", "invoice_date"}
WORD = re.compile(r"[^\W\d_][\w&.]")
TOWN = re.compile(r", [a-z .]{2,20},? \d{5,6}(?:-\d{4})?\W*(?:usa?|united states)?$")
"""What follows a town's name: ", Ohio 45801"."""
YEAR_IN_NAME = re.compile(r"(?<=[a-z] )(?:19|20)\d\d(?= [a-z])")
NO_NAME = re.compile(
    r"^no\W*\d|(?<!^)(?<!\d)\d{3}|\d[.,]\d|%|^(?:mrs?|ms|herrn?|frau|(?:company )?name)\.?$|^[(\[].*[)\]]$"
)
JOINERS = frozenset({"and", "und", "for", "the", "von", "van", "der", "des", "del", "für"})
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
    second: Span | None = None
    """The rest of a name that wraps."""
    legal: bool = field(init=False)

    def __post_init__(self) -> None:
        self.legal = names.has_legal_form(self.name)


def namings_of(sheet: Sheet, table: Collection[int]) -> list[Naming]:
    pages = {page.number for page in (*sheet.pages[:2], sheet.pages[-1])}
    found = []
    for line in sheet.lines:
        if line.page.number in pages and line.index not in table:
            for phrase in line.phrases:
                found += _in_phrase(sheet, phrase) if WORD.search(line.text, phrase.start, phrase.end) else ()
    table_top = min(table, default=len(sheet.lines))
    seconds = {(each.second.line.index, each.second.start) for each in found if each.second}
    for each in found:
        # Under the table, "To" heads a payment slip, and names who is to be paid.
        if each.label and each.label.folded == "to" and each.span.line.index > table_top:
            each.role = ""
    return [each for each in found if (each.span.line.index, each.span.start) not in seconds]


def role_of(sheet: Sheet, phrase: Span) -> tuple[str, Span | None, int]:
    """The role whose label heads a phrase's block, that label, and how many lines come between."""
    beside = _label_beside(sheet, phrase)
    start = beside.span.phrase if beside and not beside.concepts & set(ROLES) else phrase
    block = [phrase, *islice(sheet.upward(start, ems=5.5), 7)]
    for rank, words in enumerate(block):
        label = _leading_label(sheet, words) or _label_beside(sheet, words)
        role = next((each for each in ROLES if label and each in label.concepts), None)
        heads = bool(label and label.closes and words.holds(label.span))
        if label and role and (role in PARTIES or not rank or (rank == 1 and heads and role != "bank")):
            passed = [each for each in block[1:rank] if not _is_field(sheet, each)]
            return role, label.span, len(passed) + (rank > 0 and not heads and not _is_number(words))
        if rank + 1 < len(block) and _parts_blocks(sheet, block[rank + 1], words):
            break
    return "", None, 0


def _parts_blocks(sheet: Sheet, upper: Span, lower: Span) -> bool:
    """A wide gap ends a block, but a role's label may stand well above it."""
    label = _leading_label(sheet, upper)
    return lower.middle - upper.middle > 2.5 * lower.size and not (label and label.closes)


def is_address(sheet: Sheet, span: Span) -> bool:
    text = YEAR_IN_NAME.sub("", span.folded)
    if any(span.holds(each.span) for each in sheet.dates[span.line.index]):
        return False
    labels = sheet.labels_within(span)
    if ":" in text and labels and not labels[0].concepts & {"street", "number", "heading"}:
        return False
    if any("street" in each.concepts for each in labels) and re.search(r"[\d,]", text):
        return True
    if labels and labels[0].span.start == span.start and labels[0].concepts & NUMBERED:
        return False
    return len(LETTER.findall(text)) > 3 and bool(POSTCODE.search(text) or STREET.search(text))


def _in_phrase(sheet: Sheet, phrase: Span) -> Iterator[Naming]:
    rest = phrase
    lead = _leading_label(sheet, phrase)
    if lead and not lead.closes:
        rest = Span(phrase.line, lead.span.end, phrase.end).trimmed(PUNCTUATION[:-2]) or phrase
    head = None if lead and lead.closes else _head(_without_title(sheet, rest))
    if head and _is_name(sheet, head):
        second = _wrapped(sheet, head)
        naming = Naming(head, f"{head.text} {second.text}" if second else head.text, second=second)
        naming.role, naming.label, naming.rank = role_of(sheet, phrase)
        if lead and "signer" in lead.concepts:
            naming.role, naming.label, naming.rank = "payee", lead.span, 0
        yield naming
    else:
        head = None
    yield from _in_sentence(sheet, phrase, head.end if head else phrase.start)


def _without_title(sheet: Sheet, span: Span) -> Span:
    """A heading may join the issuer's name and the title: "Acme Invoice", "Invoice from Acme"."""
    titles = [each.span for each in sheet.labels_within(span) if each.whole and each.concepts & TITLES]
    if titles and titles[-1].end == span.end and titles[-1].start > span.start + 3:
        rest = Span(span.line, span.start, titles[-1].start).trimmed(" -|")
        return rest if rest and len(rest.words) > 1 else span
    return span


def _in_sentence(sheet: Sheet, phrase: Span, start: int) -> Iterator[Naming]:
    """Names further on in a phrase, known by a legal form or by words like "payable to"."""
    line = phrase.line
    cues = [
        each
        for each in sheet.labels_within(phrase)
        if each.concepts & {"payee", "maker", "seller"} and each.span.start > start and " " in each.span.text
    ]
    for cue in cues:
        rest = Span(line, cue.span.end, phrase.end).trimmed(PUNCTUATION) if not cue.closes else None
        if rest and not rest.text[0].islower() and (head := _head(rest)) and _is_name(sheet, head):
            yield Naming(
                head, head.text, "maker" if "maker" in cue.concepts else "payee", cue.span, in_sentence=True
            )
            return
    for form in names.LEGAL_FORM.finditer(line.text, start, phrase.end):
        if run := CAPITALISED_RUN.search(line.text, start, form.start()):
            span = Span(line, run.start(), form.end())
            if _is_name(sheet, span):
                yield Naming(span, span.text, in_sentence=True)


def _head(span: Span) -> Span | None:
    """The name that opens a phrase: as far as its legal form, or else the first separator."""
    text = span.folded
    if (notice := NOTICE.match(text)) and re.search(r"copyright|©|\(c\)", notice[0]):
        return _head(span.part(notice.end())) if notice.end() < len(text) else None
    form, cut = names.LEGAL_FORM.search(span.text), SEPARATOR.search(text)
    end = cut.start() if cut else len(text)
    if form and form.start() <= end + 2:
        end = form.end()
        while more := names.LEGAL_FORM.match(span.text, end + 1):
            end = more.end()
        end += text[end : end + 1] == ")"
    elif cut and cut[0] == ": ":
        return None
    return span.part(0, end).trimmed(" ,;-*") if end else None


def _wrapped(sheet: Sheet, head: Span) -> Span | None:
    """The second line of a name: its legal form, what follows an "and", or more of the same large type."""
    below = next(sheet.downward(head, ems=1.7), None) if not head.after.strip(" ,") else None
    if not below or names.LEGAL_FORM.search(head.text):
        return None
    if (form := names.LEGAL_FORM.match(f" {below.text}", 1)) and form.end() > 3:
        return below.part(0, form.end() - 1)
    rest = _head(below)
    if not rest or not _is_name(sheet, rest):
        return None
    linked = head.text.split()[-1] in ("&", *JOINERS) or rest.text.startswith("& ")
    same_type = abs(rest.size - head.size) < 0.03 * head.size and head.size > 1.3 * sheet.body_size
    return (
        rest
        if linked or (same_type and len(head.words) < 4 and head.text.isupper() == rest.text.isupper())
        else None
    )


def _is_name(sheet: Sheet, span: Span) -> bool:
    text, folded = span.text, YEAR_IN_NAME.sub("", span.folded)
    letters = len(LETTER.findall(text))
    if letters < max(2, len(text) / 2) or len(text) > LONGEST_NAME or re.search(r"\S@\S+\.|www\.|:", folded):
        return False
    words = text.split()
    lower = sum(word.islower() and len(word) > 2 and word not in JOINERS for word in words)
    labels = [each for each in sheet.labels_within(span.phrase) if each.whole and span.overlap(each.span) > 0]
    if form := names.LEGAL_FORM.search(text):
        in_sentence = any(each.concepts & set(ROLES) and " " in each.span.text for each in labels)
        return (
            form.start() > 1 and len(words) <= 10 and lower <= 4 * text[0].isupper() + 1 and not in_sentence
        )
    if (
        len(words) > 8
        or lower > max(len(words) / 2, 1)
        or text[-1] in "!?%"
        or letters < 3
        or TOWN.match(span.after)
    ):
        return False
    known = sum(len(each.span.text) for each in labels if not each.concepts <= {"attention", "name"})
    if (
        known > 0.55 * len(text)
        or countries.is_country(text)
        or currencies.meanings(text)
        or is_address(sheet, span)
    ):
        return False
    if any(each.concepts & PAPERWORK and len(each.span.text) > 3 for each in labels) or (
        labels and labels[0].concepts & {"tax_id", "bank_account"} and labels[0].span.start == span.start
    ):
        return False
    captions = sum(end - start for start, end, *_ in vocabulary.lexicon("sums").scan(folded))
    return captions < 0.6 * len(text) and not NO_NAME.search(folded) and not (text.islower() and "." in text)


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
    signs = "signer" in label.concepts and not re.search(r" [a-z]{4}", phrase.text[len(label.span.text) :])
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


def _is_number(phrase: Span) -> bool:
    """As in "Customer: 10442", where the name comes on the next line."""
    return bool(re.search(r"(?:^|[: ])[\d-]{3,}$", phrase.text))


def _is_field(sheet: Sheet, phrase: Span) -> bool:
    """A labelled line such as "Number: 12", which may stand between a role's label and the name."""
    labels = sheet.labels_within(phrase)
    return ":" in phrase.text or bool(
        labels
        and labels[0].span.start == phrase.start
        and (labels[0].closes or "other_number" in labels[0].concepts)
    )
