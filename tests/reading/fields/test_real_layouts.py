"""What real forms do that tidy ones do not."""

import pytest

from pipeline.reading import checks
from tests.reading.fields.typesetting import read

INVOICE = """
^Acme Tools Ltd
1 High St, Leeds LS1 4AB                    Invoice No: {number}
{place:44}Date: 14 Mar 2025

Bill to
Globex Inc

{table}

                                            Subtotal        1,200.00
                                            {step}
                                            Total           1,440.00
"""
TABLE = """\
Description                     Qty        Price          Amount
Bolts                             2       500.00        1,000.00
Nuts                              1       200.00          200.00"""


def fields(number="4471", place="", table=TABLE, step="VAT 20%           240.00"):
    return read(INVOICE.format(number=number, place=place, table=table, step=step))


def rows(table):
    return [
        (row["quantity"], row["unit_price"], row["amount"]) for row in fields(table=table)["line_items"].value
    ]


@pytest.mark.parametrize(
    "number",
    ["1,024", "12 - A", "123 / A", "INV - 001", "INV-2024 001", "AB 12 CD 34", "2025:118", "SI(25)118"],
)
def test_a_number_is_all_that_fills_its_cell(number):
    assert fields(number=number)["invoice_number"].value == number


def test_a_town_that_spells_an_abbreviation_labels_nothing():
    number = fields(place="PO Box 12, Reno, NV 89501")["invoice_number"]
    assert (number.value, number.flagged) == ("4471", False)


@pytest.mark.parametrize(
    "table",
    [
        """\
Description       Qty           Price           Amount
Bolts                         2         500.00          1,000.00
Nuts                          1         200.00            200.00""",
        """\
Description                     Qty        Price          Amount
Bolts                            x2       500.00        1,000.00
Nuts                             x1       200.00          200.00""",
        """\
Bolts                                                   1,000.00
2 x 500.00
Nuts                                                      200.00
1 x 200.00""",
    ],
    ids=["headings set left", "times before the count", "factors on the next line"],
)
def test_rows_keep_their_quantity_and_price(table):
    assert rows(table) == [("2", "500.00", "1000.00"), ("1", "200.00", "200.00")]


def test_an_amount_under_an_unknown_caption_closes_the_sum_but_leaves_the_tax_a_question():
    found = fields(step="Zuschlagx         240.00")
    assert found["total"].value == "1440.00"
    assert found["tax"].flagged


def test_a_price_per_thousand_excuses_no_absurd_quantity():
    assert not checks.line_agrees({"quantity": "411111", "unit_price": "2.40", "amount": "9.60"})
    assert checks.line_agrees({"quantity": "4000", "unit_price": "2.40", "amount": "9.60"})
