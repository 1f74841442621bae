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


@pytest.mark.parametrize("changes", [{"title": "Tax Invoice 4471"}, {"aside": "GST No.: 24ABCDE1234R1ZX"}])
def test_a_code_after_a_word_for_tax_is_no_tax(changes):
    found = fields(**changes)
    assert (found["tax"].value, found["tax"].flagged, found["total"].flagged) == (None, False, False)


TABLE = """
Invoice No: 4471                            Date: 14 Mar 2025

Description                          Amount                    VAT %
Storage                               80.00                      20%

"""
STACK = "".join(
    f"{'':48}{each}\n" for each in ("Subtotal       80.00", "VAT 20%        16.00", "Total          96.00")
)
GRID = f"{'':30}Subtotal       VAT 20%         Total\n{'':30}   80.00         16.00         96.00\n"


@pytest.mark.parametrize(
    "below",
    [
        STACK + "~~~\nLeeds                  IBAN DE54 0005 0000 6437 0365 87",
        GRID + "===\nOur terms. Each reminder will cost £7.50",
    ],
)
def test_the_small_print_under_the_amounts_is_no_row(below):
    assert [row["amount"] for row in read(TABLE + below)["line_items"].value] == ["80.00"]


def test_a_charge_is_no_tax_just_because_its_share_is_printed_as_some_rate():
    sums = {"Subtotal": "£120.00", "Shipping": "  £3.60", "Total": "£123.60"}
    printed = "\n".join(f"{'':44}{caption:13}{amount}" for caption, amount in sums.items())
    found = fields(sums=printed, below="Interest of 3% a month is due on late payments.")
    assert (found["charges"].value, found["tax"].value, found["tax"].flagged) == ("3.60", None, False)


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


@pytest.mark.parametrize("printed", ["PO 7001", "Po 7001", "po 7001"])
def test_an_orders_prefix_is_kept_in_any_letter_case(printed):
    assert fields(aside=f"Order No: {printed}")["order_number"].value == printed
