"""Print that looks like a sum, a row or a stranger's name, and is none."""

import pytest

from pipeline.reading import reader
from pipeline.reading.inputs import open_file
from pipeline.reading.values import names, numbers
from tests.reading.fields.typesetting import read
from tests.support import trade_papers

INVOICE = """
^Acme Tools Ltd
1 High St, Leeds LS1 4AB                    {number}
{aside:44}Date: 14 Mar 2025
^{title}

Bill to
Globex Inc

Description                     Qty        Price          Amount
{row}

{sums}
{below}
"""
ROW = "Bolts                             2       £60.00         £120.00"
SUMS = f"{'':44}Subtotal     £120.00\n{'':44}Total        £120.00"
GRID = f"{'':24}Subtotal       VAT 0%          Total\n{'':24} £120.00        £0.00        £120.00"
PLAIN = {"number": "Invoice No: 4471", "aside": "", "title": "Invoice", "row": ROW, "sums": SUMS, "below": ""}


def fields(**changes):
    return read(INVOICE.format(**PLAIN | changes))


@pytest.mark.parametrize(
    ("aside", "amount"),
    [
        ("Société anonyme au capital de 10.000,00 € dont le siège est à Lyon", "9614.60"),
        ("Report\t10.000,00", "614.60"),
    ],
)
def test_only_the_sums_and_not_a_sentence_say_how_thousands_are_grouped(aside, amount):
    style = numbers.style_of(f"Total\t9 614,60\n{aside}")
    assert str(numbers.find("9 614,60", style)[-1].value) == amount


@pytest.mark.parametrize(
    "changes",
    [
        {"title": "Tax Invoice 4471"},
        {"aside": "GST No.: 24ABCDE1234R1Z5"},
        {"below": f"~~~\nAcme Tools Ltd{'':22}IBAN GB82 WEST 1234 5698 0000 32"},
        {
            "below": f"~~~\nAcme Tools Ltd{'':22}Tel. +44 113 4960 555 0123 44\n{'':36}Fax +44 113 4960 555 10124 45"
        },
        {
            "sums": GRID,
            "below": "===\nFor each reminder that we have to send you we will charge 7.50 in fees",
        },
    ],
)
def test_a_code_or_the_small_print_is_neither_a_tax_nor_a_row(changes):
    found = fields(**changes)
    assert [row["amount"] for row in found["line_items"].value] == ["120.00"]
    assert found["tax"].value in (None, "0.00")
    assert [name for name in ("tax", "total", "line_items") if found[name].flagged] == []


@pytest.mark.parametrize(("amount", "quantity"), [("600", "12"), ("600000", "12000")])
def test_where_no_decimals_are_printed_the_row_says_what_a_quantity_s_mark_means(amount, quantity):
    found = fields(
        row=f"Bolts{'':24}12.000{'':10}¥50{f'¥{amount}':>16}", sums=f"{'':44}Total{f'¥{amount}':>15}"
    )
    assert [row["quantity"] for row in found["line_items"].value] == [quantity]


@pytest.mark.parametrize(
    ("changes", "flagged"),
    [
        ({"number": "Document No: 58213"}, False),
        ({"number": "Number: 58213", "title": "", "below": "^Invoice"}, False),
        ({"number": "Number: 58213", "title": "", "below": "^Invoice", "aside": "Reference: 77120"}, True),
    ],
)
def test_a_vaguely_labelled_number_beside_the_date_is_the_invoice_s_if_no_other_could_be(changes, flagged):
    number = fields(**changes)["invoice_number"]
    assert (number.value, number.flagged) == ("58213", flagged)


@pytest.mark.parametrize(
    ("steps", "prepaid", "flagged"),
    [
        ({"Deposit paid": "-30.00", "Previous balance": "55.00", "Amount due": "145.00"}, "30.00", False),
        ({"Deposit paid": "-30.00", "Previous balance": "55.00"}, "30.00", True),
        ({"Payment received": "-55.00", "Previous balance": "55.00", "Amount due": "120.00"}, None, False),
        ({"Previous balance": "55.00", "Payment received": "-30.00", "Amount due": "145.00"}, None, False),
    ],
)
def test_a_deposit_is_not_lost_beside_an_earlier_balance(steps, prepaid, flagged):
    sums = "\n".join([SUMS, *(f"{'':44}{caption:18}{amount}" for caption, amount in steps.items())])
    found = fields(sums=sums)["prepaid_amount"]
    assert (found.value, found.flagged) == (prepaid, flagged)


@pytest.mark.parametrize(
    ("name", "domain", "owns"),
    [
        ("KLM Cargo BV", "klm", True),
        ("Transports DSV SA", "dsv", True),
        ("KLM CARGO BV", "klm", True),
        ("NORTH SEA CARGO BV", "sea", False),
        ("Sea Cargo BV", "sea", False),
    ],
)
def test_a_name_owns_the_domain_of_its_acronym(name, domain, owns):
    assert names.owns_domain(name, domain) is owns


CHARGED = {"currency": "GBP", "total": "210", "line_items": [{"description": "Handling", "amount": "210.00"}]}


@pytest.mark.parametrize(
    ("paper", "values", "name", "flagged"),
    [
        ("packing_list", {"net_weight_kg": None}, "net_weight_kg", False),
        ("packing_list", {"net_weight_kg": None, "gross_weight_kg": None}, "net_weight_kg", True),
        (
            "packing_list",
            {"net_weight_kg": None, "line_items": [{"description": "N.W. as agreed", "quantity": 1}]},
            "net_weight_kg",
            True,
        ),
        ("arrival_notice", CHARGED, "due_date", False),
        ("arrival_notice", CHARGED | {"voyage": "settle 20 Apr 2026"}, "due_date", True),
    ],
)
def test_a_missing_value_is_asked_about_only_if_something_could_be_it(paper, values, name, flagged):
    (reading,) = reader.read(open_file(getattr(trade_papers, paper)(**values)))
    assert (reading.fields[name].value, reading.fields[name].flagged) == (None, flagged)
