"""The date of issue, the due date and the billing period, and the order of day and month."""

import re
from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from pipeline.reading import vocabulary
from pipeline.reading.evidence import Candidate, Finding, choose, found
from pipeline.reading.invoice.captions import roles_of
from pipeline.reading.layout.labelled import label_above, label_before
from pipeline.reading.layout.lines import Span
from pipeline.reading.layout.sheet import Label, PrintedDate, Sheet
from pipeline.reading.values import countries
from pipeline.reading.values.dates import WrittenDate

DATE_CONCEPTS = frozenset({"invoice_date", "date", "due_date", "paid_date", "other_date", "period", "until"})
OWN = frozenset({"invoice", "invoice_number", "credit_note", "credit_number", "debit_note", "proforma_invoice", "receipt",
                 "receipt_number", "document_number", "number"})  # fmt: skip
OTHERS = frozenset(
    {"order_number", "shipment_reference", "original_number", "other_document", "other_number"}
)
AS_ISSUE = {"invoice_date": 4.5, "date": 3.2, "": 1.2, "qualified": 0.9, "paid_date": 0.8, "other_date": 0.2}
AS_DUE = {"due_date": 4.0, "until": 2.6}
DAYS = re.compile(r"\bnet ?(\d{1,3})\b|\b(\d{1,3}) ?([a-z]{2,7})\b")
RANGE = re.compile(r" ?(?:-|~|to|through|until|bis(?: zum)?|au|al?|t/m|tot(?: en met)?|do|ate|hasta) ?")
MOST_DATES = 120


class Dated(NamedTuple):
    span: Span
    written: WrittenDate
    role: str
    """A date concept; "qualified" for a date of something unknown, and empty with no label at all."""
    label: Span | None


class Order(NamedTuple):
    day_first: bool
    sure: bool


class Dating:
    def __init__(self, sheet: Sheet, table: Collection[int], kind: str, currency: str | None) -> None:
        self.sheet, self.kind = sheet, kind
        printed = [each for row in sheet.dates for each in row if each.span.line.index not in table]
        if len(printed) > MOST_DATES:
            printed = printed[: MOST_DATES // 2] + printed[-MOST_DATES // 2 :]
        self.dated = [Dated(*each, *_role(sheet, each)) for each in printed]
        self.order = self._order(currency)

    def findings(self) -> dict[str, Finding]:
        issued = self._issued(self.order.day_first)
        due = self._due(self.order.day_first, issued.value)
        start, end = self._period()
        findings = {"invoice_date": issued, "due_date": due, "period_start": start, "period_end": end}
        for finding in findings.values():
            self._doubt_order(finding)
        return findings

    def _issued(self, day_first: bool) -> Finding:
        candidates = []
        first = next((each for each in self.dated if each.role in ("", "date", "invoice_date")), None)
        for each in self.dated:
            evidence = {"label": AS_ISSUE.get(each.role, -1.0), "first": 0.4 * (each is first)}
            evidence["place"] = 0.3 * (self.sheet.depth(each.span) < 0.45)
            if self.kind == "receipt" and (
                each.role == "paid_date" or re.match(r"\W*\d\d?:\d\d", each.span.line.text[each.span.end :])
            ):
                evidence["paid"] = 1.5
            if not each.role and len(each.span.phrase.text) > 50:
                evidence["in a sentence"] = -0.8
            candidates.append(Candidate(each.written.read(day_first), each.span, each.label, evidence))
        finding = choose(candidates)
        finding.signals["only date"] = float(
            len({each.value for each in candidates if each.score > 0.3}) == 1
        )
        return finding.doubt("No date of issue was found.", when=not finding.chosen)

    def _due(self, day_first: bool, issued: date | None) -> Finding:
        terms = term_days(self.sheet)
        candidates = []
        for each in self.dated:
            day = each.written.read(day_first)
            evidence = {"label": AS_DUE.get(each.role, 0.0)}
            if issued and each.role in (*AS_DUE, "", "qualified"):
                evidence["terms"] = 1.5 * ((day - issued).days in terms)
                evidence["later"] = 0.6 * (day > issued) - 1.0 * (day < issued)
            if each.role in AS_DUE and _offers_discount(each):
                evidence["discount"] = -2.2
            candidates.append(Candidate(day, each.span, each.label, evidence))
        finding = choose([each for each in candidates if each.score > 0], least=2.0)
        if not finding.chosen:
            unread = any(_awaits_value(self.sheet, label) for label in self.sheet.labelled("due_date"))
            finding.signals = {
                "stray": float(bool(finding.rivals) or unread),
                "unsupported": float(not issued),
            }
        return finding

    def _period(self) -> tuple[Finding, Finding]:
        for start, end in zip(self.dated, self.dated[1:], strict=False):
            if start.role == "period" and start.label and _ranges(start.span, end.span):
                return tuple(
                    found(each.written.read(self.order.day_first), each.span, start.label)
                    for each in (start, end)
                )  # type: ignore[return-value]
        return Finding(), Finding()

    def _order(self, currency: str | None) -> Order:
        """Other dates settle it first, then the terms, then the language and the country."""
        numeric = [each.date for row in self.sheet.dates for each in row if each.date.mark]
        ambiguous = [each for each in numeric if each.ambiguous]
        if not ambiguous:
            return Order(True, True)
        marks = {each.mark for each in ambiguous}
        shown = {
            each.month_first is None
            for each in numeric
            if each.mark in marks and not (each.day_first and each.month_first)
        }
        if len(shown) == 1:
            return Order(shown.pop(), True)
        if marks == {"."} and not shown and (self.sheet.language != "en" or currency != "USD"):
            return Order(True, True)
        fits = [self._fit(day_first) for day_first in (False, True)]
        usual = _usual_order(self.sheet, currency)
        if fits[0] != fits[1] and (max(fits) > 1 or not usual.sure or usual.day_first == (fits[1] > fits[0])):
            return Order(fits[1] > fits[0], max(fits) > 1 or usual.sure or min(fits) < 0)
        return Order(usual.day_first, usual.sure and not shown and fits[0] == fits[1])

    def _fit(self, day_first: bool) -> int:
        """How well the dates agree with each other and with the terms, when read in one order."""
        issued = self._issued(day_first).value
        spelled = {each.written.day_first for each in self.dated if not each.written.mark}
        if any(each.written.ambiguous and each.written.read(day_first) in spelled for each in self.dated):
            return 2
        if not issued or not (due := self._due(day_first, issued).value):
            return 0
        days = (due - issued).days
        return (
            2
            if days and days in term_days(self.sheet)
            else -1
            if days < 0
            else 1
            if days in (7, 10, 14, 15, 30, 45, 60)
            else 0
        )

    def _doubt_order(self, finding: Finding) -> None:
        dated = next((each for each in self.dated if each.span is finding.span), None)
        if dated and dated.written.ambiguous and not self.order.sure:
            other = dated.written.read(not self.order.day_first)
            finding.rivals.insert(0, Candidate(other, dated.span, dated.label))
            one, two = (f"{day.day} {day:%B %Y}" for day in (finding.value, other))
            finding.doubt(f"{dated.span.text} could be {one} or {two}; nothing on the page settles it.")


def term_days(sheet: Sheet) -> set[int]:
    """The numbers of days that the document mentions."""
    units = vocabulary.lexicon("units")
    ends = sheet.lines[:80] + sheet.lines[80:][-60:]
    return {
        int(net or count)
        for line in ends
        for net, count, word in DAYS.findall(line.folded)
        if net or "days" in units.concepts_of(word)
    }


def _usual_order(sheet: Sheet, currency: str | None) -> Order:
    if sheet.language != "en":
        return Order(True, True)
    signs = sheet.countries
    months = sum(signs[code] for code in countries.MONTH_FIRST)
    either = sum(signs[code] for code in countries.EITHER_ORDER)
    days = signs.total() - months - either
    if currency == "USD" or (months and not days):
        return Order(days > months, bool(months) and not days and not either and currency in ("USD", None))
    at_home = currency is None or any(countries.COUNTRIES[code].currency == currency for code in signs)
    return Order(days >= months, not months and not either and bool(days) and at_home and currency != "CAD")


def _role(sheet: Sheet, printed: PrintedDate) -> tuple[str, Span | None]:
    span = printed.span
    row = sheet.dates[span.line.index]
    at = row.index(printed)
    if at and _ranges(row[at - 1].span, span):
        return "period", None
    words, labels = label_before(sheet, span)
    role, label = _named(labels, words) if words else ("", None)
    if not span.before.strip() and (not role or (words and span.x0 - words.x1 > 12 * span.size)):
        above = label_above(sheet, span)
        if above and (concepts := above[0].concepts & DATE_CONCEPTS) and (not role or above[0].closes):
            role, label = _named(
                [
                    each
                    for each in reversed(above)
                    if each.span.start <= above[0].span.start and each is not above[0]
                ]
                + above[:1],
                None,
            )
    if at + 1 < len(row) and _ranges(span, row[at + 1].span) and role not in ("invoice_date", "due_date"):
        return "period", label if role in ("period", "other_date") else None
    return role, label


def _named(labels: list[Label], words: Span | None) -> tuple[str, Span | None]:
    """The role that the last date label gives, unless other figures stand between it and the date."""
    last = next((each for each in reversed(labels) if each.concepts & DATE_CONCEPTS), None)
    earlier = {
        concept for each in labels if last and each.span.end <= last.span.start for concept in each.concepts
    }
    between = words.line.folded[last.span.end : words.end] if last and words else ""
    if not last or re.search(r"\d{4}|\d[./-]\d", between) or len(between) > 28:
        return "", None
    role = next(
        each
        for each in ("due_date", "invoice_date", "paid_date", "other_date", "period", "date", "until")
        if each in last.concepts
    )
    if role in ("date", "until") and earlier & {"due_date", "payment_word", "terms"}:
        return "due_date" if role == "until" or "due_date" in earlier else "qualified", last.span
    if role == "date" and earlier & {"invoice_date"}:
        return "invoice_date", last.span
    if role == "date" and earlier & (OTHERS | {"other_date", "period"}):
        return "other_date", last.span
    if role == "date" and earlier & OWN and len(last.span.before) < 55:
        return "invoice_date" if last.whole else "qualified", last.span
    if role == "until" or (role == "date" and not last.opens):
        return "qualified", last.span
    return role, last.span


def _ranges(start: Span, end: Span) -> bool:
    return start.line is end.line and bool(
        RANGE.fullmatch(start.line.folded[start.end : end.start].replace("\t", " "))
    )


def _offers_discount(dated: Dated) -> bool:
    clause = (
        re.split(r"[,;] |\d{4}\b", dated.span.before)[-1] + re.split(r"[,;.] |\d{4}\b", dated.span.after)[0]
    )
    if re.search(r"ohne|without|sans|netto|\bnet\b", clause):
        return False
    return "%" in clause or bool({"early_payment", "discount"} & roles_of(clause).keys())


def _awaits_value(sheet: Sheet, label: Label) -> bool:
    """A due date's label with something beside it that was not read as a date."""
    if not label.opens or len(label.span.text) < 7:
        return False
    nearby = [next(each, None) for each in (sheet.rightward(label.span), sheet.downward(label.span))]
    return any(
        each and re.search(r"\d[./-]\d+[./-]|[a-z]{3}.*\d{4}|\d.*[a-z]{3}.*\d", each.folded)
        for each in nearby
    )
