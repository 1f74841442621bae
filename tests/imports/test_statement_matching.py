from datetime import date
from decimal import Decimal
from uuid import uuid4

import pytest

from aradus.imports.tables import Options, Table
from settlement.statements import matching, reading
from settlement.statements.matching import Ours


def ours(number, day, amount, balance=0, **more):
    return Ours(uuid4(), number, date(2026, 3, day), Decimal(amount), "EUR", Decimal(balance), **more)


BOOKS = [
    ours("INV-0041", 2, 500, 400, adjusted=Decimal(-100)),
    ours("INV-0042", 5, 300),
    ours("INV-0043", 6, 70, is_cancelled=True),
    ours("CN-7", 9, -100, is_applied=True),
    ours("INV-0042", 20, -300, payments=frozenset([uuid4()])),
]
HEADER = "number;date;amount;outstanding;type\n"


def findings(text, books=BOOKS, **options):
    lines, problems, _ = reading.read(Table(text.encode(), reading.COLUMNS, Options()))
    assert problems == []
    return matching.check(lines, books, **options)


@pytest.mark.parametrize(
    ("line", "status", "remark"),
    [
        ("inv 0041;2026-03-02;500,00", "matched", ""),
        ("41;;500", "matched", "We have it as INV-0041."),
        ("INV-0041;;400", "matched", ""),
        ("INV-0041;;500;500", "matched", ""),
        ("INV-0041;;;400", "matched", ""),
        ("INV-0042;;300", "matched", "We show it as paid."),
        ("CN-7;;100,00-", "matched", ""),
        ("CN-7;;100", "matched", ""),
        ("INV-0042;2026-03-22;-300", "matched", "Our payment on INV-0042."),
        (";2026-03-22;300;;Payment received", "matched", "Our payment on INV-0042."),
        ("INV-0041;;520", "differing", "They have 20.00 EUR more."),
        ("INV-0041;;500 USD", "differing", "They have it in USD, we in EUR."),
        ("INV-0042;;300;300", "differing", "They show 300.00 EUR as open, we 0.00 EUR."),
        ("INV-0043;;70", "differing", "We have rejected or voided it."),
        ("CN-7;;100;;Invoice", "differing", "They have 200.00 EUR more."),
        ("INV-0047;2026-03-02;500", "differing", "Same date and amount, but we have it as INV-0041."),
        ("INV-0099;2026-03-03;500", "missing_here", ""),
        ("INV-0041;2027-03-02;500", "missing_here", ""),
        ("INV-0041;;-500", "missing_here", ""),
        (";2026-05-22;300;;Payment", "missing_here", "We have recorded no such payment."),
    ],
)
def test_a_line_is_judged_against_our_books(line, status, remark):
    first = findings(HEADER + line)[0]
    assert (first.status, first.remark) == (status, remark)


def test_a_bill_answers_for_one_line_and_the_surest_gets_it():
    found = findings(f"{HEADER}41;;500\nINV-0041;;500\nINV-0041;;500")
    assert [each.status for each in found] == ["missing_here", "matched", "differing"]
    assert found[2].remark == "They list it twice: see row 3."


def test_a_payment_counts_alone_or_in_its_days_sum_and_never_in_both():
    one, other = uuid4(), uuid4()
    books = [
        ours("A", 2, -60, payments=frozenset([one])),
        ours("A, B", 2, -100, payments=frozenset([one, other])),
    ]
    assert [each.status for each in findings(f"{HEADER}X;;-100\nY;;-60", books)] == [
        "matched",
        "missing_here",
    ]


def test_only_open_bills_up_to_the_statements_date_are_missing_on_their_side():
    text = "Reference,Debit,Credit,Balance\nBalance brought forward,,,50\nINV-0042,300,,350\nCN-7,,100,250"
    found = findings(text, [*BOOKS, ours("INV-0050", 28, 10, 10)], as_of=date(2026, 3, 25))
    assert [(each.status, each.ours.number) for each in found] == [
        ("matched", "INV-0042"),
        ("matched", "CN-7"),
        ("missing_there", "INV-0041"),
    ]
