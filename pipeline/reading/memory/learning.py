"""What a reviewed document teaches. A rule is kept only if it gives the decided value on that document."""

from dataclasses import replace
from typing import Any

from pipeline.reading.confidence import calibrator
from pipeline.reading.layout.lines import Line, Span
from pipeline.reading.memory import column_maps, recognition, tables
from pipeline.reading.memory.fitting import Fitting, dismissal, opinion
from pipeline.reading.memory.slots import skeleton
from pipeline.reading.memory.template import ACCOUNT, ISSUER_NAMES, TAX_ID, Rule, Template
from pipeline.reading.page import Page
from pipeline.reading.results import Reading
from pipeline.reading.values import names
from pipeline.reading.values.folding import squeeze

Json = dict[str, Any]
CHOICES = ("choice", "boolean", "currency")
MARKER = "revision_marker"
MOST_LINES = 400
LONGEST_LINE = 300
MOST_REMEMBERED = 40


def learn(
    pages: list[Page], values: Json, unaided: Reading, earlier: Template | None = None, issuer: str = ""
) -> Template | None:
    """`unaided` is the reader's own reading. None when nothing on the page tells whose document it is."""
    earlier = earlier or Template(values["document_type"])
    template = Template(values["document_type"], decimal_mark=earlier.decimal_mark, issuer=issuer)
    page = Fitting(template, pages)
    template.decimal_mark = page.sheet.style.decimal_mark
    template.day_first = _day_first(page, values, earlier.day_first)
    placed = tables.row_lines(page.sheet, values.get("line_items") or [])
    table = set(range(placed[0][1].index, placed[-1][1].index + 1)) if placed else set()
    for name in page.properties.keys() & values.keys() - _left_to_the_reader(values, unaided, earlier):
        if rule := _rule(page, name, values[name], earlier.rules.get(name), table):
            template.rules[name] = rule
    wording = {skeleton(line.text)[:LONGEST_LINE] for line in page.sheet.ends if line.index not in table}
    template.wording = _joined(earlier.wording, wording - {""}, MOST_LINES)
    if template.document_type in column_maps.TYPES:
        columns, unaided = column_maps.learn(page.sheet, placed, values, unaided)
    else:
        columns = _invoice_columns(page, placed, values)
    template.columns = _columns(earlier.columns, columns)
    if not _identify(template, page, earlier):
        return None
    template.asides = _joined(earlier.asides, tables.asides(page.sheet, placed))
    template.accounts = _joined(earlier.accounts, page.accounts)
    template.currency_marks = sorted(page.currency_marks)
    _note_mistakes(template, page, values, unaided, earlier)
    return template


def _left_to_the_reader(values: Json, unaided: Reading, earlier: Template) -> set[str]:
    """A revision is marked among the title's words, where an anchor would catch something on every invoice."""
    read, before = unaided.fields.get(MARKER), earlier.rules.get(MARKER, Rule())
    return {MARKER} if read and read.value == values.get(MARKER) and not before.anchors else set()


def _invoice_columns(page: Fitting, placed: list[tuple[Json, Line]], values: Json) -> dict[str, str]:
    readings = tables.learn_columns(page.sheet, placed, {}) if page.is_invoice else ()
    right = (
        each
        for each in readings
        if tables.same_rows(page.lines_under(each).finding().value, values["line_items"])
    )
    return next(right, {})


def _joined(old: list[str], new: set[str], most: int = MOST_REMEMBERED) -> list[str]:
    return (old + sorted(new - set(old)))[-most:]


def _columns(old: dict[str, str], new: dict[str, str]) -> dict[str, str]:
    """A column that is empty on this document keeps the meaning that it had."""
    return old | {
        heading: role for heading, role in new.items() if role != tables.IGNORED or heading not in old
    }


def _day_first(page: Fitting, values: Json, before: bool | None) -> bool | None:
    decided = {values.get(name) for name, schema in page.properties.items() if schema["x-kind"] == "date"}
    printed = [each.date for row in page.sheet.dates for each in row if each.date.mark]
    orders = {
        str(each.day_first) in decided
        for each in printed
        if (str(each.day_first) in decided) != (str(each.month_first) in decided)
    }
    return orders.pop() if len(orders) == 1 else before


def _rule(page: Fitting, name: str, value: Any, before: Rule | None, table: set[int]) -> Rule | None:
    kind = page.properties[name]["x-kind"]
    if name == "line_items":
        return None if value else Rule()
    is_boxed = calibrator.MODELS.get(name) == "box" and (kind in ("name", "text") or value is None)
    if kind in ("number", "codes") or name == "mode" or is_boxed:
        return None  # These differ from one paper to the next, and are left to the reader.
    if name == "settlement" and value == "paid":
        # That one invoice was paid says nothing about the next.
        return None
    if kind in CHOICES:
        return Rule(usual=value)
    if value in (None, []):
        # A field that only some documents print keeps its anchors.
        optional = before and before.anchors and kind != "table" and not page.field(name).options(before)
        return before if optional else Rule()
    if kind == "table":
        return tables.learn_tax_lines(page.slots, value, table) if name == "tax_lines" else None
    if kind == "name" or name.endswith("tax_id"):
        return _constant(page, name, value)
    rule = page.field(name).learn(value, table)
    if rule and name == "payment_terms" and rule.anchors[0].way == "place":
        rule = None  # Terms with no label follow the table up and down the page.
    if rule and before:
        # Two labels may name one value by chance. Those that were right both times remain.
        both = [each for each in rule.anchors if each[:3] in {old[:3] for old in before.anchors}]
        return replace(rule, anchors=both or rule.anchors) if not rule.summed else rule
    return rule or (_constant(page, name, value) if kind == "text" and name != ACCOUNT else None)


def _constant(page: Fitting, name: str, value: str) -> Rule | None:
    spans = list(recognition.printing(page.phrases, value))
    if not spans and page.sheet.ocr and name == "buyer_name":
        spans = recognition.misprinting(page.phrases, value)
    if not spans:
        # A name may stand only in a logo. An order may leave out whom it is sent to. Nothing else is supplied.
        sides = ("buyer_name", "seller_name") if page.template.issuer else ISSUER_NAMES
        return Rule(usual=value) if name in sides else None
    # The next document may have only one page, and so no running head.
    phrase = min(
        spans, key=lambda each: (each.line.page.number, len(each.phrase.text) > len(each.text) + 1)
    ).phrase
    place = recognition.place_of(phrase) if page.properties[name]["x-kind"] == "name" else None
    return Rule(
        usual=value,
        phrase=squeeze(phrase.text),
        place=place,
        over=recognition.words_over(page.phrases, phrase),
    )


def _identify(template: Template, page: Fitting, earlier: Template) -> bool:
    issuer, tax_id = recognition.issuer_rule(template), template.rules.get(TAX_ID, Rule()).usual
    printed = recognition.printing(page.phrases, tax_id or "")
    marks: list[Span] = [mark for each in printed for mark in (each, each.phrase)]
    if issuer.phrase and not tax_id:
        marks = [each for each in page.phrases if squeeze(each.text) == issuer.phrase]
    keys = recognition.keys_in(marks)
    if not keys:
        domains = (each for phrase in page.phrases for each in names.domains(phrase.folded))
        template.domain = next((each for each in domains if names.owns_domain(issuer.usual or "", each)), "")
        keys = {template.domain} - {""}
    if not keys and template.columns and page.sheet.pages[0].grid:
        headings = [each for each in page.phrases if skeleton(each.text) in template.columns]
        keys = recognition.keys_in(sorted(headings, key=lambda each: len(each.text))[-1:])
    template.keys = _joined(earlier.keys, keys)
    return bool(keys)


def _note_mistakes(
    template: Template, page: Fitting, values: Json, unaided: Reading, earlier: Template
) -> None:
    template.overruled = dict(earlier.overruled)
    doubts = {dismissal("", doubt) for each in page.sheet.pages for doubt in each.doubts}
    for name in page.properties.keys() & unaided.fields.keys() & values.keys():
        read, field = unaided.fields[name], page.field(name)
        mistake, before = opinion(read, field.kind), earlier.overruled.get(name, [])
        if not field.same(read.value, values[name]):
            template.overruled[name] = _joined(before, {mistake})
            continue
        doubts.update(dismissal(name, each) for each in read.reasons)
        if mistake in before:
            template.overruled[name] = [each for each in before if each != mistake]
    template.dismissed = _joined(earlier.dismissed, doubts)
