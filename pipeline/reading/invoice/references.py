"""The document's own number, and the numbers of other things that it refers to."""

import re
from collections.abc import Collection, Iterator
from itertools import islice

from pipeline.reading.evidence import Candidate, Finding, choose
from pipeline.reading.layout.labelled import code_at, label_above, values_of
from pipeline.reading.layout.lines import Span
from pipeline.reading.layout.sheet import Label, Sheet
from pipeline.reading.values.folding import squeeze

WAYS = {"inline": 1.0, "right": 0.9, "far": 0.2, "below": 0.6, "above": 0.0}
OWN_NUMBER = {
    "invoice_number": 4.0,
    "document_number": 3.0,
    "receipt_number": 2.5,
    "number": 1.6,
    "reference": 0.8,
}
BY_TYPE = {
    "invoice": {"invoice": 3.0},
    "credit_note": {
        "credit_number": 5.0,
        "credit_note": 4.0,
        "document_number": 3.4,
        "invoice_number": 2.6,
        "number": 2.4,
        "invoice": 1.0,
    },
    "debit_note": {"debit_note": 3.5, "invoice": 1.0},
    "proforma_invoice": {"proforma_invoice": 3.5, "invoice": 2.0},
    "receipt": {"receipt_number": 3.8, "receipt": 2.8, "invoice": 2.8, "order_number": 0.6},
    "other": {"other_document": 3.5, "order_number": 2.0, "shipment_reference": 2.0, "invoice_number": 1.0},
}
ADJUSTED = {
    "credit_note": {"invoice_number": 3.0, "invoice": 2.6},
    "debit_note": {"invoice_number": 3.0, "invoice": 2.6},
    "invoice": {"proforma_invoice": 2.6},
}
"""By a document's type, the labels under which it names the paper that it adjusts or settles."""
TITLES = frozenset(BY_TYPE)
BARE = frozenset({"number", "reference"})
INVOICE_FORM = re.compile(r"(?<![\w/-])(?:INV|RE|RG|FAC?T?|FV|FT)[-/_]?\d{2}[\w/-]+")
LONE_CODE = re.compile(r"#? ?(?:[A-Z]{1,5}[\d/-]*\d{3}[\w/-]*|\d{4,10}|\d{1,4}[-/]\d{3,}[\w/-]*)")
LETTERS_ONLY = re.compile(r"[A-Z]{3,}(?:[-/][A-Z]+)+|[A-Z]{6,12}")
RUNS_ON = re.compile(r" ?[^\s,;)(]*\d| (?:[/-] )?[a-z]{1,3}(?:$| \d)|[^\s,;.:)]")
MOST_LABELS = 40
LONGEST_CODE = 60


def document_number(sheet: Sheet, kind: str, table: Collection[int]) -> Finding:
    candidates = [
        _as_own_number(sheet, label, candidate)
        for label, candidate in _codes(sheet, OWN_NUMBER | BY_TYPE[kind], table)
    ]
    if len(candidates) == 1 and _is_among_the_facts(sheet, candidates[0]):
        candidates[0].evidence["the only one"] = 0.8
    finding = choose([*candidates, *_by_form(sheet, table), *_by_title(sheet)], least=1.2, key=squeeze)
    if (
        not finding.span
        and kind == "invoice"
        and (order := reference(sheet, {"order_number": 3.0}, table, None)).span
    ):
        return order.doubt("Only an order's number is printed.")
    if not (span := finding.span):
        return finding.doubt("No number was found for this document.")
    date_follows = any(0 <= each.span.start - span.end <= 3 for each in sheet.dates[span.line.index])
    labels_next = any(0 < each.span.start - span.end <= 2 for each in sheet.labels[span.line.index])
    finding.signals["repeated"] = float(len(span.text) > 3 and sheet.text.count(span.text) > 1)
    finding.signals["runs on"] = float(
        bool(RUNS_ON.match(span.after)) and not date_follows and not labels_next
    )
    finding.doubt(
        "More characters follow it that may belong to it.",
        when=finding.signals["runs on"] and len(span.after) < 12,
    )
    return finding.doubt(
        "The number seems to go on after a break.", when=span.after in ("-", "/") or _wraps(sheet, span)
    )


def reference(
    sheet: Sheet, weights: dict[str, float], table: Collection[int], not_this: str | None
) -> Finding:
    """An optional reference: absent unless a label names it."""
    candidates = (each for _, each in _codes(sheet, weights, table))
    return choose(
        (each for each in candidates if len(each.value) > 1 and each.value != not_this),
        least=2.2,
        key=squeeze,
    )


def other_number(sheet: Sheet, table: Collection[int]) -> Span | None:
    """A different invoice number on a later page: the file holds more than one invoice."""
    if len(sheet.pages) == 1:
        return None
    weights = {"invoice_number": 4.0, "credit_number": 4.0, "document_number": 3.0, "invoice": 3.0}
    spans = [each.span for _, each in _codes(sheet, weights, table) if each.span and each.score >= 3.5]
    known = {squeeze(each.text) for each in spans if each.line.page is sheet.pages[0]}
    different = (each for each in spans if len(each.text) > 1 and squeeze(each.text) not in known)
    return next(different, None) if known else None


def revision_marker(sheet: Sheet) -> Finding:
    spans = [
        Span(label.span.line, label.span.start, label.span.phrase.end)
        for label in sheet.labelled("revision_number")
        if re.fullmatch(r"[ .:#]*0?[1-9]\d?\)?", label.span.after)
    ]
    spans += [label.span for label in sheet.labelled("revision") if label.whole]
    headings = (each for each in spans if sheet.depth(each) < 0.6 and len(each.phrase.text) < 70)
    return choose(Candidate(each.text.rstrip(")"), each, None, {"label": 2.5}) for each in headings)


def _by_form(sheet: Sheet, table: Collection[int]) -> Iterator[Candidate]:
    """With no label, a number at the top that starts as invoice numbers do."""
    for line in sheet.lines[:25]:
        match = INVOICE_FORM.search(line.text) if line.index not in table else None
        if match and (code := code_at(sheet, Span(line, *match.span()))):
            yield Candidate(code.text, code, None, {"form": 2.0})


def _by_title(sheet: Sheet) -> Iterator[Candidate]:
    """With no label at all, a code that stands alone within a few lines of the title."""
    titles = (
        each for name in sorted(TITLES) for each in sheet.labelled(name)[:3] if each.closes and each.opens
    )
    for title in (each.span for each in titles if sheet.depth(each.span) < 0.45):
        near = (
            each
            for line in sheet.lines[title.line.index :][:2]
            for each in line.phrases
            if len(line.phrases) < 3
        )
        for phrase in (*islice(sheet.downward(title, ems=4), 3), *near):
            if LONE_CODE.fullmatch(phrase.text) and (code := code_at(sheet, phrase.trimmed("# ") or phrase)):
                yield Candidate(code.text, code, None, {"by the title": 1.3})


def _codes(
    sheet: Sheet, weights: dict[str, float], table: Collection[int]
) -> Iterator[tuple[Label, Candidate]]:
    for concept, weight in weights.items():
        labels = (each for each in sheet.labelled(concept)[:MOST_LABELS] if each.span.line.index not in table)
        for label in labels:
            for code, way in _codes_of(sheet, label, is_explicit=weight >= 4 and concept not in TITLES):
                evidence = {"label": weight, **_placing(sheet, label, code, way)}
                yield label, Candidate(code.text, code, label.span, evidence)


def _codes_of(sheet: Sheet, label: Label, is_explicit: bool) -> Iterator[tuple[Span, str]]:
    for span, way in values_of(sheet, label):
        named = is_explicit and way in ("inline", "right")
        in_letters = named and LETTERS_ONLY.fullmatch(span.text) and not sheet.labels_within(span)
        code = span if in_letters else code_at(sheet, span, named=named)
        if code and len(code.text) <= LONGEST_CODE:
            yield code, way


def _placing(sheet: Sheet, label: Label, code: Span, way: str) -> dict[str, float]:
    return {
        "way": WAYS[way],
        "qualified": _qualified(sheet, label),
        "crowded": -1.0 * (way != "inline" and bool(code.after.strip(" .,")) and code.after[:2] != " /"),
        "off the title": -0.6 * (way in ("far", "below") and bool(label.concepts & TITLES)),
        "in a sentence": -0.8 * (len(label.span.before) > 40),
        "another's": -2.5 * (way != "inline" and _named_otherwise(sheet, code, label, way)),
    }


def _named_otherwise(sheet: Sheet, code: Span, label: Label, way: str) -> bool:
    """Whether the label of something else stands directly over the code."""
    if way != "below" and code.x0 - label.span.x1 < 12 * code.size:
        return False
    above = label_above(sheet, code)
    return (
        bool(above)
        and above[0].closes
        and above[0].span.line is not label.span.line
        and not above[0].concepts & label.concepts
    )


def _qualified(sheet: Sheet, label: Label) -> float:
    """Words before a label may make it another thing's: "Contract No.", "for your invoice 12"."""
    if label.opens:
        return 0.0
    before = [
        each for each in sheet.labels[label.span.line.index] if 0 <= label.span.start - each.span.end <= 3
    ]
    if any(each.concepts & (TITLES | {"heading", "tax_word"}) for each in before):
        return 0.0
    return -2.0 if label.concepts & BARE else -1.0


def _as_own_number(sheet: Sheet, label: Label, candidate: Candidate) -> Candidate:
    span, evidence = candidate.span, candidate.evidence
    assert span
    evidence["is the title"] = 1.0 * bool(label.concepts & TITLES and span.size > 1.25 * sheet.body_size)
    evidence["usual form"] = 0.7 * bool(INVOICE_FORM.match(span.text))
    evidence["no digits"] = -2.0 * bool(LETTERS_ONLY.fullmatch(span.text))
    evidence["place"] = (
        0.3 if sheet.depth(span) < 0.45 else -1.0 * (evidence["label"] < 3.5 and not sheet.narrow)
    )
    evidence["form"] = -1.5 * (len(span.text) < 2 or bool(re.fullmatch(r"\d+[.,]\d\d", span.text)))
    evidence["an amount"] = -5.0 * bool(
        re.fullmatch(r"\d{1,3}(?:,\d{3})+\.\d\d|\d{1,3}(?:\.\d{3})+,\d\d", span.text)
    )
    if label.concepts & (BARE | {"document_number"}):
        # A bare "No." is the document's when it stands by the title or the date, and not in an address.
        near = [
            each for row in sheet.labels[max(span.line.index - 2, 0) : span.line.index + 3] for each in row
        ]
        titled = any(each.concepts & TITLES for each in sheet.labels[label.span.line.index])
        evidence["by the title"] = 0.7 * titled + 0.8 * any(
            each.concepts & (TITLES | {"date", "invoice_date"}) for each in near
        )
        in_address = span.after[:1] == "," or any(
            "street" in each.concepts for each in sheet.labels_within(span.phrase)
        )
        evidence["address"] = -3.0 * in_address
    return candidate


def _is_among_the_facts(sheet: Sheet, candidate: Candidate) -> bool:
    """A bare "Number" that opens its cell, beside the date. A scan may have lost the words that qualify it."""
    label = candidate.label
    if sheet.ocr or not label or label.before or candidate.evidence["label"] != OWN_NUMBER["number"]:
        return False
    return any(each.concepts & {"date", "invoice_date"} for each in sheet.labels_near(label, 2, 2))


def _wraps(sheet: Sheet, span: Span) -> bool:
    """A long code in a narrow cell, with a few more characters right under it."""
    below = next(sheet.downward(span, ems=1.4), None) if len(span.text) > 11 else None
    if not below or len(below.line.phrases) > 1 or abs(below.x0 - span.x0) > 1 < abs(below.x1 - span.x1):
        return False
    return bool(re.fullmatch(r"[\dA-Z/-]{1,7}", below.text)) and any(map(str.isdigit, below.text))
