"""The amounts that stand outside the table of lines, each with what its caption says of it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice

from pipeline.reading.evidence import Candidate
from pipeline.reading.invoice.captions import Roles, roles_of
from pipeline.reading.invoice.cells import is_unit
from pipeline.reading.layout.lines import Span
from pipeline.reading.layout.sheet import PrintedNumber, Sheet
from pipeline.reading.layout.tables import Heading
from pipeline.reading.values import currencies
from pipeline.reading.values.numbers import Number

WORD = re.compile(r"[^\W\d_](?:\.?[^\W\d_])+")
HIGHEST_RATE = 40
HALF = Decimal("0.5")
MOST_FIGURES = 400
SUMS_LINES = 5
NUMBERED = frozenset({"invoice", "credit_note", "debit_note", "receipt", "invoice_number", "tax_id"})


@dataclass(slots=True, eq=False)
class Figure:
    span: Span
    number: Number
    caption: Span | None
    roles: Roles
    rates: tuple[Decimal, ...] = ()
    """The percentages printed in its row."""
    amount: Decimal = field(init=False)

    def __post_init__(self) -> None:
        self.amount = abs(self.number.value)

    @property
    def currencies(self) -> set[str]:
        marks = [
            self.number.currency,
            *(currencies.FREE_MARK.findall(self.caption.text) if self.caption else ()),
        ]
        return {code for mark in marks for code in currencies.meanings(mark)}

    def says(self, role: str) -> float:
        return self.roles.get(role, 0.0)

    def candidate(self, value: Decimal | None = None) -> Candidate:
        return Candidate(self.amount if value is None else value, self.span, self.caption)


def figures_of(sheet: Sheet, taken: Collection[int], heading: Heading | None = None) -> list[Figure]:
    """`taken` holds the indexes of the lines that belong to the table, and `heading` is that table's."""
    printed = [each for row in sheet.numbers for each in row if each.span.line.index not in taken]
    printed = [each for each in printed if _may_be_amount(each)]
    if len(printed) > MOST_FIGURES:
        printed = printed[: MOST_FIGURES // 2] + printed[-MOST_FIGURES // 2 :]
    suggested = {label.span.line.index + n for label in sheet.labelled("suggestion") for n in range(5)}
    figures = [_figure(sheet, each, heading) for each in printed]
    for each in figures:
        if "%" in each.span.line.text and each.span.line.index in suggested:
            each.roles = {"count": 2.0}
    figures = [each for each in figures if each.number.money or _is_whole_amount(sheet, each)]
    return figures + list(_column_sums(figures))


def rates_in(sheet: Sheet) -> set[Decimal]:
    percentages = {abs(number.value) for row in sheet.numbers for _, number in row if number.percent}
    return {rate for rate in percentages if 0 < rate <= HIGHEST_RATE}


def has_words(span: Span) -> bool:
    return any(not currencies.meanings(word) for word in WORD.findall(span.text))


def caption_of(sheet: Sheet, span: Span) -> Span | None:
    """The nearest words to the left, past any other figures of the row."""
    for words in sheet.leftward(span):
        earlier = [each.span for each in sheet.numbers[words.line.index] if each.number.money]
        cut = max((each.end for each in earlier if words.holds(each)), default=words.start)
        rest = Span(words.line, cut, words.end) if words.start < cut < words.end else None
        if rest and has_words(rest) and roles_of(rest.folded):
            return rest
        if has_words(words) and not _is_count(words):
            return words
    return None


def infer_roles(figures: list[Figure], lines_sum: Decimal | None) -> None:
    """Gives figures under unknown captions the weak role that their place in the block of sums suggests."""
    totals = [each for each in figures if each.says("total") >= 1.5]
    for each in figures:
        if each.roles or not each.caption or not each.amount or not each.number.money:
            continue
        ahead = [total for total in totals if 0 <= total.span.line.index - each.span.line.index <= SUMS_LINES]
        if not any(total.amount > each.amount for total in ahead):
            continue
        if each.amount == lines_sum:
            each.roles = {"net": 1.2}
        elif each.number.value < 0 < ahead[-1].number.value:
            each.roles = {"discount": 1.0}
        elif "%" not in each.caption.line.text and len(each.caption.text) < 40:
            each.roles = {"charge": 1.0}


def _is_count(words: Span) -> bool:
    """A row of totals may add up the quantities too: "9600 PCS"."""
    count = re.fullmatch(r"[\d.,]+ ?([a-z]+)", words.folded)
    return bool(count and is_unit(count[1]))


def _may_be_amount(printed: PrintedNumber) -> bool:
    span, number = printed
    if number.percent or (number.decimals > 3 and number.value != round(number.value, 2)):
        return False
    return number.money or (
        not span.after.strip(" .*") and number.value < 10**9 and (span.text[0] != "0" or not number.value)
    )


def _is_whole_amount(sheet: Sheet, figure: Figure) -> bool:
    """Bare digits count only under a clear caption. After "Tax Invoice" or "VAT No." they are no tax."""
    labels = sheet.labels_within(figure.caption) if figure.caption and figure.says("tax") else ()
    if any(each.concepts & NUMBERED for each in labels):
        return False
    return any(strength >= 2 for role, strength in figure.roles.items() if role not in ("count", "tendered"))


def _figure(sheet: Sheet, printed: PrintedNumber, table: Heading | None) -> Figure:
    span, number = printed
    caption = caption_of(sheet, span)
    roles = _column_roles(caption) if number.decimals < 2 and not number.currency else _roles(caption)
    row = list(_row(sheet, span, caption))
    fellows = [each.span for each in row if each.number.money and each.span is not span]
    in_grid = any(not (caption and caption.holds(each)) for each in fellows)
    in_grid = in_grid and not WORD.search(span.before[:-4])
    if in_grid or max(roles.values(), default=0.0) < 1.5:
        heading = _heading_over(sheet, span, far=in_grid or not caption)
        over = _column_roles(heading)
        if in_grid and table and not over and "total" in roles and table.last < span.line.index:
            heading, over = caption, roles_of(table.column_of(span).words)
        if over and (in_grid or not caption or span.x0 - caption.x1 > 8 * span.size):
            caption, roles, fellows = heading, _in_grid(over, roles, in_grid), []
    if any(each.x0 > span.x0 for each in fellows):
        roles = {role: strength / 2 for role, strength in roles.items()}
    if not roles and (after := _caption_after(span)):
        caption, roles = after, {role: strength * 0.7 for role, strength in _roles(after).items()}
    return Figure(span, number, caption, roles, _rates(row, span, caption, sheet))


def _column_roles(heading: Span | None) -> Roles:
    """A column headed "VAT %" holds rates."""
    if heading and "%" in heading.text and not any(map(str.isdigit, heading.text)):
        return {"count": 2.0}
    return _roles(heading)


def _column_sums(figures: list[Figure]) -> Iterator[Figure]:
    """The sum of the bases in a grid of tax rates that prints none."""
    columns: dict[tuple[int, int], list[Figure]] = defaultdict(list)
    for each in figures:
        if each.caption and each.caption.line is not each.span.line and each.says("net") >= 2 and each.amount:
            columns[each.caption.line.index, each.caption.start].append(each)
    printed = {each.amount for each in figures}
    for first, *others in columns.values():
        added = first.amount + sum(each.amount for each in others)
        if others and added not in printed and 2 * others[-1].amount != added:
            yield Figure(first.span, first.number._replace(value=added), first.caption, {"net": 1.4})


def _roles(caption: Span | None) -> Roles:
    return roles_of(caption.folded, caption.line.page.ocr) if caption else {}


def _caption_after(span: Span) -> Span | None:
    """As in "$10.00 due on 3 May"."""
    words = re.match(r"(?: [^\W\d_]+){1,2}", span.after) if not span.before else None
    return Span(span.line, span.end + 1, span.end + words.end()) if words else None


def _rates(row: list[PrintedNumber], span: Span, caption: Span | None, sheet: Sheet) -> tuple[Decimal, ...]:
    """The percentages in a figure's row or caption, or else the bare numbers that could be one."""
    over = [each for each in sheet.numbers[caption.line.index] if caption.holds(each.span)] if caption else []
    rates = [abs(each.number.value) for each in (*over, *row) if each.number.percent]
    rates = rates or [
        each.number.value for each in row if each.span is not span and each.number.value % HALF == 0
    ]
    return tuple(dict.fromkeys(rate for rate in rates if 0 <= rate <= HIGHEST_RATE))


def _row(sheet: Sheet, span: Span, caption: Span | None) -> Iterator[PrintedNumber]:
    """The numbers that share a caption with one, itself included."""
    start = caption.start if caption and caption.line is span.line else 0
    reach = span.end
    for each in sheet.numbers[span.line.index]:
        if each.span.start > reach and has_words(Span(span.line, reach, each.span.start)):
            return
        if each.span.start >= start:
            reach = max(reach, each.span.end)
            yield each


def _heading_over(sheet: Sheet, span: Span, far: bool) -> Span | None:
    """`far` looks past the figures of other rows."""
    for words in islice(sheet.upward(span, ems=3.6), 7 if far else 2):
        if has_words(words):
            # "Taxable" over "Value" is one heading, and the upper word says more.
            upper = next(sheet.upward(words, ems=1.5), None)
            vague = max(_roles(words).values(), default=0.0) < 1.5
            return _part_over(upper if upper and vague and _roles(upper) else words, span)
        if not far and any(map(str.isdigit, words.text)):
            break
    return None


def _part_over(words: Span, span: Span) -> Span:
    """Several headings that run together are told apart by what stands over the figure."""
    line = words.line
    if words.x1 - words.x0 < 3 * max(span.x1 - span.x0, 4 * span.size):
        return words
    over = [
        n
        for n in range(words.first, words.last + 1)
        if line.words[n].x1 > span.x0 and line.words[n].x0 < span.x1
    ]
    return (
        Span(line, line.offsets[over[0]], line.offsets[over[-1]] + len(line.words[over[-1]].text))
        if over
        else words
    )


def _in_grid(column: Roles, row: Roles, several: bool) -> Roles:
    """In a grid the column names the role, and a row called "Total" outranks the rows for single rates."""
    factor = 0.8 if several and row.get("total", 0.0) < 1.5 else 1.0
    if row.get("total", 0.0) >= 1.5 and max(column.values()) < 1.5:
        return {"total": 1.7, "net": 1.4}
    return {role: strength * factor for role, strength in column.items()}
