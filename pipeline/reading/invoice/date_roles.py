"""What each printed date is the date of, from the words beside or over it."""

import re
from collections.abc import Collection
from typing import NamedTuple

from pipeline.reading.layout.labelled import label_above, label_before, label_below
from pipeline.reading.layout.lines import Span
from pipeline.reading.layout.sheet import Label, PrintedDate, Sheet
from pipeline.reading.values.dates import WrittenDate

ROLES = ("due_date", "invoice_date", "paid_date", "other_date", "period", "date", "until")
TITLES = frozenset({"invoice", "credit_note", "debit_note", "proforma_invoice", "receipt"})
NUMBERS = frozenset({"invoice_number", "credit_number", "receipt_number", "document_number"})
OWN = TITLES | NUMBERS | {"number"}
OTHERS = frozenset({"order_number", "shipment_reference", "original_number", "other_document", "other_date"})
RANGE = re.compile(r" ?(?:-|~|to|through|until|bis(?: zum)?|au|al?|t/m|tot(?: en met)?|do|ate|hasta) ?")
OPEN_RANGE = re.compile(r"(?:[a-z]{3} \d\d?|\d\d?\.? [a-z]{3,9}|\d\d?\.\d\d?\.) (?:-|to|bis) $")
"""The start of a range that leaves its year to the end: "Jul 19 - "."""
MOST_DATES = 120


class Dated(NamedTuple):
    span: Span
    written: WrittenDate
    role: str
    """One of ROLES; "qualified" for the date of something unknown; empty with no label at all."""
    label: Span | None


def dated(sheet: Sheet, table: Collection[int]) -> list[Dated]:
    printed = [each for row in sheet.dates for each in row if each.span.line.index not in table]
    if len(printed) > MOST_DATES:
        printed = printed[: MOST_DATES // 2] + printed[-MOST_DATES // 2 :]
    return [Dated(*each, *_role(sheet, each)) for each in printed]


def ranges(start: Span, end: Span) -> bool:
    between = start.line.folded[start.end : end.start].replace("\t", " ")
    return start.line is end.line and bool(RANGE.fullmatch(between))


def _role(sheet: Sheet, printed: PrintedDate) -> tuple[str, Span | None]:
    span = printed.span
    row = sheet.dates[span.line.index]
    at = row.index(printed)
    if (at and ranges(row[at - 1].span, span)) or OPEN_RANGE.search(span.before):
        return "period", None
    role, label = _labelled(sheet, span)
    if at + 1 < len(row) and ranges(span, row[at + 1].span) and role not in ("invoice_date", "due_date"):
        return "period", label if role in ("period", "other_date") else None
    return role, label


def _labelled(sheet: Sheet, span: Span) -> tuple[str, Span | None]:
    words, labels = label_before(sheet, span)
    if not labels and span.before.endswith("/ "):
        # "Invoice No. / Date" beside "4471 / 03.01.2026".
        words, labels = label_before(sheet, span.phrase)
    role, label = _named(labels, words.line.folded[: words.end]) if words else ("", None)
    if not label and not span.before and words and any(map(str.isdigit, words.text)):
        # The cell before it holds a value of its own.
        role = ""
    # In a tight grid the cells of a row run together, so what precedes a date may be another value.
    follows_value = not label and len(span.before) < 40 and re.search(r"\d $", span.before)
    if (span.before.strip(" :") and not follows_value) or (
        role and words and span.x0 - words.x1 < 6 * span.size
    ):
        return role, label
    if role == "qualified" or (label and words and len(words.line.text[label.end : words.end]) > 6):
        # Far to the left, a small word such as "by" or "du" inside other words labels nothing.
        role, label = ("", None) if label_above(sheet, span) or label_below(sheet, span) else (role, label)
    if not role and (under := label_below(sheet, span)) and not under.concepts.isdisjoint(ROLES):
        return _named([under], "")
    above = label_above(sheet, span)
    if not above or above[0].concepts.isdisjoint(ROLES):
        return role, label
    over = above[0]
    # With a label on either side, the one over the date counts unless it has a date beside itself.
    if role and (
        not over.closes or any(each.span.x0 > over.span.x1 for each in sheet.dates[over.span.line.index])
    ):
        return role, label
    if over.concepts & {"date", "period"} and over.span.text == over.span.phrase.text:
        # A bare "Date" may be the second line of a label, or belong to the number in the box before it.
        wrapped, before = next(sheet.upward(over.span, ems=1.6), None), next(sheet.leftward(over.span), None)
        above += sheet.labels_within(wrapped) if wrapped and not re.search(r"\d", wrapped.text) else []
        if before and over.span.folded == "dated":
            above += sheet.labels_within(before.phrase)
    return _named([*(each for each in above[1:] if each.span.x0 <= over.span.x1), over], "")


def _named(labels: list[Label], text: str) -> tuple[str, Span | None]:
    """The role that the last date label gives, unless other figures stand between it and the date."""
    at = next((n for n in reversed(range(len(labels))) if not labels[n].concepts.isdisjoint(ROLES)), None)
    if at is None:
        # With no word for a date, one that follows the name of another paper is that paper's.
        is_number = labels and labels[-1].concepts & NUMBERS and len(text) - labels[-1].span.end < 5
        return "other_date" if is_number or (labels and labels[-1].concepts & OTHERS) else "", None
    last = labels[at]
    between = text[last.span.end :]
    if re.search(r"\d{4}|\d[./-]\d", between) or len(between) > 28:
        return "", None
    role = next(each for each in ROLES if each in last.concepts)
    earlier = {concept for each in labels[:at] for concept in each.concepts}
    if role == "invoice_date" and re.search(r"\d+ [a-z]+ (?:[a-z]+ )?$", last.span.before):
        # Terms such as "30 days from invoice date" label nothing.
        role = "qualified"
    elif role == "until":
        role = "due_date" if earlier & {"due_date", "payment_word", "terms", "transfer"} else "qualified"
    elif role == "date":
        role = _bare(last, earlier, between)
    return role, last.span


def _bare(label: Label, earlier: set[str], between: str) -> str:
    """A bare "date" is that of whatever is named before it."""
    if "due_date" in earlier:
        return "due_date"
    if earlier & OTHERS:
        return "other_date"
    if earlier & (OWN | {"invoice_date"}) and label.whole and len(label.span.before) < 55:
        about_other = "payment_word" in earlier or len(re.findall(r"[^\W\d_]{4,}", label.span.before)) > 2
        return "qualified" if about_other else "invoice_date"
    followed = re.search(r"[^\W\d_]{4}", between) and not re.search(r"time|date|datum|zeit|heure", between)
    return (
        "date"
        if label.opens and not followed and not earlier & {"payment_word", "other_number"}
        else "qualified"
    )
