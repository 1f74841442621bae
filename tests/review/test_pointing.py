import pytest

from pipeline.reading import schemas
from pipeline.reading.page import Page, Word
from pipeline.review import changes, entry, pointing, rows
from pipeline.review.pointing import Place

LINES = schemas.properties_for("invoice")["line_items"]
COLUMNS = LINES["items"]["properties"]


def page(*lines, number=1):
    """Typewriter print: a character is a hundredth of the width, and a line a tenth of the height."""
    words = []
    for row, line in enumerate(lines):
        at = 0
        for text in line.split():
            at = line.index(text, at)
            words.append(Word(text, 5 * at, 20 * row + 5, 5 * (at + len(text)), 20 * row + 15, 10))
            at += len(text)
    return Page(number, 500, 200, words)


def click(column, row=0):
    return Place(1, ((column + 0.5) / 100, (row + 0.5) / 10) * 2)


def box(left, right, first=0, last=0, number=1):
    return Place(number, (left / 100, first / 10, right / 100, (last + 1) / 10))


@pytest.mark.parametrize(
    ("lines", "kind", "at", "values"),
    [
        pytest.param(["Date 16 March 2026"], "date", click(9), ["2026-03-16"], id="any word of a date"),
        pytest.param(
            ["03/04/2026"], "date", click(1), ["2026-04-03", "2026-03-04"], id="a date read both ways"
        ),
        pytest.param(
            ["03/04/2026", "04/25/2026"], "date", click(1), ["2026-03-04"], id="another date settles it"
        ),
        pytest.param(
            ["Total 1 234,50 EUR"], "amount", click(6), ["1234.50"], id="a number with a space in it"
        ),
        pytest.param(["1.234", "9,50"], "amount", click(1), ["1234"], id="the page's decimal mark"),
        pytest.param(["1.234"], "amount", click(1), ["1234", "1.234"], id="a number read both ways"),
        pytest.param(["Total €12.00"], "currency", click(7), ["EUR"], id="a currency's sign"),
        pytest.param(["No. #A-17, of"], "code", click(6), ["A-17"], id="a code without its punctuation"),
        pytest.param(["Alder Boxes Ltd    Leeds"], "name", click(7), ["Alder Boxes Ltd"], id="a whole name"),
        pytest.param(
            ["Total due"], "amount", click(1), ["Total"], id="a word that is no amount, as it stands"
        ),
        pytest.param(
            ["Net 30  x", "days    y"], "text", box(0, 7, 0, 1), ["Net 30 days"], id="two lines in a box"
        ),
        pytest.param(["Total"], "text", click(50), [], id="bare paper"),
    ],
)
def test_pointing_gives_the_value_that_is_printed_there(lines, kind, at, values):
    assert pointing.value_at(pointing.sheet_of([page(*lines)]), kind, at).values == values


TABLE = page("Wrap      2   5.00", "clear", "Tape      3   7.50", "Film      4   9.00")
OVERLEAF = page("Bags      5   1.00", number=2)
KNOWN = [box(0, 20), box(0, 20, 3, 3), None, box(0, 20, number=2)]


@pytest.mark.parametrize(
    ("kind", "at", "cells"),
    [
        pytest.param(
            "number", click(10), [(0, False, "2"), (1, False, "4"), (3, False, "5")], id="every page"
        ),
        pytest.param(
            "amount",
            box(13, 19, 0, 3),
            [(0, False, "5.00"), (1, True, "7.50"), (1, False, "9.00")],
            id="missed row",
        ),
        pytest.param("text", box(0, 6, 0, 1), [(0, False, "Wrap clear")], id="wrapped text joins its row"),
    ],
)
def test_a_column_refills_the_rows_that_are_level_with_it(kind, at, cells):
    found = pointing.column_at(pointing.sheet_of([TABLE, OVERLEAF]), kind, at, KNOWN)
    assert [(each.row, each.is_new, *each.found.values) for each in found] == cells


@pytest.mark.parametrize("value", ["1.234", "-12.500", "0.125", "1234.567", "1234", "1.50"])
def test_a_number_that_is_offered_is_not_then_refused_as_ambiguous(value):
    typed = entry.as_typed("number", value)
    taken = entry.clean("quantity", COLUMNS["quantity"], typed, current=None, currency="", by_hand=True)
    assert float(taken) == float(value)


def line(description=None, quantity=None, unit_price=None, amount=None):
    return dict.fromkeys(COLUMNS) | locals()


@pytest.mark.parametrize(
    ("lower", "merged"),
    [
        pytest.param(line("clear"), line("Wrap clear", "2", "5", "10.00"), id="wrapped text"),
        pytest.param(line(None, "3", "5", "15.00"), line("Wrap", "5", "5", "25.00"), id="more of the same"),
        pytest.param(line(None, "2", "1", "2.00"), line("Wrap", None, None, "12.00"), id="another price"),
    ],
)
def test_two_rows_merge_without_inventing_a_quantity_or_a_price(lower, merged):
    assert rows.merged(COLUMNS, line("Wrap", "2", "5", "10.00"), lower) == merged


@pytest.mark.parametrize(
    ("new", "said"),
    [
        ([line("A"), line("B", "2")], "(row 2, quantity from nothing to “2”)"),
        ([line("B")], "(row 1 removed)"),
        ([line("A"), line("C"), line("B")], "(row 2 added)"),
    ],
)
def test_a_change_to_a_table_names_its_rows_and_cells(new, said):
    assert changes.difference(LINES, [line("A"), line("B")], new) == said
