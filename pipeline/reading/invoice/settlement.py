"""How a document is to be settled: its terms, the way of payment, and who accounts for the tax."""

import re
from collections.abc import Collection
from decimal import Decimal

from pipeline.reading.evidence import Candidate, Finding, choose, found
from pipeline.reading.invoice.blocks import is_address
from pipeline.reading.invoice.dating import days_in
from pipeline.reading.layout.labelled import values_of
from pipeline.reading.layout.lines import Span
from pipeline.reading.layout.sheet import Label, Sheet

WAYS = {"paid": 3.2, "direct_debit": 2.9, "transfer": 2.2, "card": 1.0}
"""Points for a mention in passing. Cards are mostly just on offer."""
CONDITION = re.compile(
    r"\b(?:if|when|once|until|unless|(?<!will )be|can|may|accept\w*|wenn|falls|sofern|si|se|indien|tot)\b"
)
CHARGED = re.compile(r"charged|ending|belastet|eingezogen|[x*•]{3}")
DENIAL = re.compile(r"(?:\(y/n\)|basis|applicable|\W)*(?:no|n|nein|non|n/?a|not)\b")
LONGEST_TERMS = 130


def read(sheet: Sheet, *, nothing_due: bool, asks: bool) -> Finding:
    """`asks` says that an amount due above zero is printed."""
    methods = (*sheet.labelled("payment_method")[:5], *sheet.labelled("terms")[:5])
    answers = [words.phrase for label in methods for words, _ in values_of(sheet, label)]
    candidates = [
        Candidate(way, label.span, None, {"said": _strength(way, label, answers)})
        for way in WAYS
        for label in sheet.labelled(way)[:10]
        if label.whole
    ]
    stamps = (each.span for each in sheet.labelled("paid_stamp")[:10] if _is_stamp(sheet, each.span))
    candidates += [Candidate("paid", stamp, None, {"stamp": 5.0}) for stamp in stamps]
    if nothing_due:
        candidates.append(Candidate("paid", None, None, {"nothing due": 6.0}))
    finding = choose(candidates, least=1.8)
    by_transfer_too = any(each.value == "transfer" for each in finding.rivals) and finding.margin < 1
    finding.doubt("The document names several ways to pay.", when=finding.chosen and by_transfer_too)
    return finding.doubt(
        "It says paid, but an amount is due.", when=finding.value == "paid" and asks and not nothing_due
    )


def terms(sheet: Sheet, table: Collection[int]) -> Finding:
    labels = [
        each for each in sheet.labelled("terms")[:10] if each.opens and each.span.line.index not in table
    ]
    answers = [
        (words, label)
        for label in labels
        if label.closes or ":" in label.span.after[:3]
        for words, _ in values_of(sheet, label)
        if _may_be_terms(sheet, words)
    ]
    if answers:
        words, label = max(answers, key=lambda each: bool(days_in(each[0].folded)))
        return found(words.text + "." * words.after.startswith("."), words, label.span)
    for label in (*sheet.labelled("payment_word")[:10], *sheet.labelled("due_date")[:10], *labels):
        phrase = label.span.phrase
        if len(phrase.text) < LONGEST_TERMS and not phrase.text[0].islower() and days_in(phrase.folded):
            return found(phrase.text, phrase)
    return Finding()


def reverse_charge(sheet: Sheet, tax: Decimal | None) -> Finding:
    for label in sheet.labelled("reverse_charge")[:5]:
        answer = next(sheet.rightward(label.span), None)
        if not tax and not (answer and DENIAL.match(answer.folded)):
            return found(True, label.span)
    return Finding()


def _strength(way: str, label: Label, answers: list[Span]) -> float:
    """A way of payment that answers a label is a statement; one in passing may be a mere offer."""
    if any(each.holds(label.span) for each in answers):
        return 4.0 + WAYS[way] / 100
    if way == "card" and CHARGED.search(label.span.phrase.folded):
        return 3.3
    return 1.0 if way != "transfer" and CONDITION.search(label.span.before) else WAYS[way]


def _is_stamp(sheet: Sheet, span: Span) -> bool:
    alone = span.text == span.phrase.text and not any(
        number.money for _, number in sheet.numbers[span.line.index]
    )
    return alone and span.text.isupper()


def _may_be_terms(sheet: Sheet, words: Span) -> bool:
    if days_in(words.folded):
        return True
    first = next(iter(sheet.labels_within(words)), None)
    is_label = (
        first
        and first.span.start == words.start
        and first.concepts.isdisjoint(WAYS)
        and (first.closes or ":" in words.text)
    )
    is_date = any(each.span.start == words.start for each in sheet.dates[words.line.index])
    return not (is_label or is_date or is_address(sheet, words))
