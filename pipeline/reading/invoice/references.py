"""The document's own number, and the numbers of other things that it refers to."""

import re
from collections.abc import Collection, Iterator

from pipeline.reading.evidence import Candidate, Finding, choose
from pipeline.reading.layout.labelled import code_at, values_of
from pipeline.reading.layout.sheet import Label, Sheet
from pipeline.reading.values.folding import squeeze

WAYS = {"inline": 1.0, "right": 0.9, "far": 0.2, "below": 0.6}
OWN_NUMBER = {
    "invoice_number": 4.0,
    "document_number": 3.0,
    "receipt_number": 2.5,
    "number": 1.6,
    "reference": 0.8,
}
BY_TYPE = {
    "invoice": {"invoice": 2.8},
    "credit_note": {"credit_number": 5.0, "credit_note": 4.0, "invoice_number": 2.6, "document_number": 3.4, "number": 2.4, "invoice": 1.0},
    "debit_note": {"debit_note": 3.5, "invoice": 1.0},
    "proforma_invoice": {"proforma_invoice": 3.5, "invoice": 2.0},
    "receipt": {"receipt_number": 3.8, "receipt": 2.8, "invoice": 2.8},
    "other": {"other_document": 3.5, "order_number": 2.0, "shipment_reference": 2.0, "invoice_number": 1.0},
}  # fmt: skip
MOST_LABELS = 40


def document_number(sheet: Sheet, kind: str, table: Collection[int]) -> Finding:
    candidates = list(codes(sheet, OWN_NUMBER | BY_TYPE[kind], table))
    for each in candidates:
        assert each.span
        assert each.label
        each.evidence["place"] = 0.3 if sheet.depth(each.span) < 0.45 else 0.0
        if each.evidence["label"] < 2.5:
            each.evidence |= _of_bare_label(sheet, each)
        if len(each.value) < 2 or re.fullmatch(r"\d+[.,]\d\d", each.value):
            each.evidence["form"] = -1.5
    finding = choose(candidates, least=1.2, key=squeeze)
    if span := finding.span:
        value = squeeze(span.text)
        finding.signals["repeated"] = float(len(value) > 3 and sheet.text.count(span.text) > 1)
        finding.signals["runs on"] = float(
            bool(re.match(r" ?[^\s,;)]*\d| [a-z]{1,3}$|[^\s,;.:)]", span.after))
            and not _date_follows(sheet, finding)
        )
    return finding.doubt("No number was found for this document.", when=not finding.chosen)


def reference(
    sheet: Sheet, weights: dict[str, float], table: Collection[int], not_this: str | None
) -> Finding:
    """An optional reference: absent unless a label names it."""
    candidates = [
        each for each in codes(sheet, weights, table) if len(each.value) > 1 and each.value != not_this
    ]
    return choose(candidates, least=2.2, key=squeeze)


def revision_marker(sheet: Sheet) -> Finding:
    numbered = [
        each
        for each in codes(sheet, {"revision_number": 3.0}, ())
        if len(each.value) <= 3 and each.value.strip("0")
    ]
    worded = [
        Candidate(label.span.text, label.span, None, {"label": 2.5})
        for label in sheet.labelled("revision")
        if label.whole and sheet.depth(label.span) < 0.6 and len(label.span.phrase.text) < 60
    ]
    return choose(
        [each for each in numbered if each.span and sheet.depth(each.span) < 0.6] + worded, least=2.2
    )


def codes(sheet: Sheet, weights: dict[str, float], table: Collection[int]) -> Iterator[Candidate]:
    for concept, weight in weights.items():
        for label in sheet.labelled(concept)[:MOST_LABELS]:
            if label.span.line.index in table:
                continue
            for rank, (span, way) in enumerate(each for each in values_of(sheet, label)):
                if (code := code_at(sheet, span)) and len(code.text) <= 60:
                    evidence = {
                        "label": weight,
                        "way": WAYS[way] - 0.1 * rank,
                        "qualified": _qualified(sheet, label),
                    }
                    if way != "inline" and code.after.strip(" .,"):
                        evidence["crowded"] = -1.0
                    if way in ("far", "below") and label.concepts & BY_TYPE.keys():
                        evidence["title"] = -0.6
                    yield Candidate(code.text, code, label.span, evidence)


def _qualified(sheet: Sheet, label: Label) -> float:
    """Words before a label may make it another thing's: "Contract No.", "for your invoice 12"."""
    if label.opens:
        return 0.0
    known = [
        each for each in sheet.labels_within(label.span.phrase) if 0 <= label.span.start - each.span.end <= 3
    ]
    if any(each.concepts & (BY_TYPE.keys() | {"heading"}) for each in known):
        return 0.0
    return -2.0 if label.concepts & {"number", "reference"} else -1.0


def _of_bare_label(sheet: Sheet, candidate: Candidate) -> dict[str, float]:
    """A bare "No." is the document's number when it stands by the title or the date, and not in an address."""
    span = candidate.span
    assert span
    near = [each for row in sheet.labels[max(span.line.index - 2, 0) : span.line.index + 3] for each in row]
    return {
        "by the title": 0.8
        * any(each.concepts & (BY_TYPE.keys() | {"date", "invoice_date"}) for each in near),
        "address": -3.0
        * (
            span.after[:1] == ","
            or any("street" in each.concepts for each in sheet.labels_within(span.phrase))
        ),
    }


def _date_follows(sheet: Sheet, finding: Finding) -> bool:
    span = finding.span
    return bool(span) and any(0 <= each.span.start - span.end <= 2 for each in sheet.dates[span.line.index])
