"""The rules that need no ERP."""

import random
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from aradus.errors import Refused
from erp import books, comparing
from erp.books import Document, Line
from erp.mapping import Maps
from erp.terms import Terms
from settlement.coding import chart
from tests.support.standins import connect

CENT, DAY = Decimal("0.01"), date(2026, 3, 16)
WRAP = Line(description="Wrap", quantity=Decimal(20), unit_price=Decimal("12.5"), amount=Decimal(250))
BILL = Document(
    kind="bill", partner="7", number="INV-1", issued_on=DAY, currency="GBP", total=Decimal(300), lines=(WRAP,)
)
CODES = [
    books.Code("tax_code", "1", "20% goods", rate="20", side="purchase"),
    books.Code("tax_code", "2", "20% services", rate="20", side="purchase"),
    books.Code("tax_code", "3", "5%", rate="5", side="purchase"),
    books.Code("tax_code", "4", "20%", rate="20", side="sale"),
    books.Code("account", "5", "610000", "Packaging materials"),
    books.Code("unit", "6", "Units"),
]


def test_a_fitted_line_has_its_amount_when_the_erp_multiplies():
    chance = random.Random(1)
    for _ in range(2000):
        quantity, price = (
            Decimal(chance.randint(1, 10**7)) / 1000,
            Decimal(chance.randint(-999, 10**6)) / 10**4,
        )
        amount, order_line = (quantity * price).quantize(CENT), chance.choice(["", "9"])
        line = replace(WRAP, quantity=quantity, unit_price=price, amount=amount, order_line=order_line)
        fitted = comparing.fitted(line, 2, 2, CENT)
        products = [(round(each.quantity, 2) * round(each.unit_price, 2)) for each in fitted]
        assert sum(each.quantize(CENT, "ROUND_HALF_UP") for each in products) == amount
        assert not order_line or abs(fitted[0].quantity - quantity) <= CENT or quantity < CENT


@pytest.mark.parametrize(
    ("changes", "is_edit", "differing"),
    [
        (
            {"state": "posted", "name": "B/1", "paid": Decimal(300), "lines": (replace(WRAP, id="8"),)},
            False,
            [],
        ),
        ({"lines": (replace(WRAP, account="5"),), "due_on": DAY}, True, []),
        ({"issued_on": date(2026, 3, 17)}, True, ["issued_on"]),
        ({"number": "INV-2", "total": Decimal("300.01")}, True, ["number", "lines"]),
        ({"currency": "EUR"}, True, ["lines"]),
    ],
)
def test_what_counts_as_an_edit_and_as_a_difference(changes, is_edit, differing):
    theirs = Document.from_json(replace(BILL, **changes).as_json())
    assert (comparing.is_edited(BILL, theirs), comparing.differing(BILL, theirs)) == (is_edit, differing)


@pytest.mark.parametrize(
    ("number", "day", "ignore_case", "is_same"),
    [
        ("inv 1", DAY, True, True),
        ("inv-1", DAY, False, False),
        ("INV-1", DAY, False, True),
        ("INV-1", date(2027, 3, 16), True, False),
        ("", DAY, True, False),
    ],
)
def test_numbers_match_as_the_contract_says(number, day, ignore_case, is_same):
    assert Terms(ignore_case=ignore_case).same_number(number, day, BILL) == is_same


def test_only_what_is_certain_is_mapped_unasked_and_the_rest_is_proposed(office):
    erp = connect(office, "odoo", address="http://127.0.0.1", database="d", key="k").integration
    company = erp.companies.create(remote_id="1", name="M", price_places=2, quantity_places=2, codes=CODES)
    packaging = chart.save_code(actor=office.admin, kind="account", code="6100", name="Packaging")
    maps = Maps(company)
    rates = [("purchase", "5.1"), ("sale", "20"), ("purchase", "0")]
    assert [maps.tax(None, side, Decimal(rate)) for side, rate in rates] == ["3", "4", ""]
    assert (maps.unit("pcs"), maps.unit("kg")) == ("6", "")
    with pytest.raises(Refused, match="a purchase tax of 20%"):
        maps.tax(None, "purchase", Decimal(20))
    with pytest.raises(Refused, match=r"has no purchase tax of 18%\. Add it there"):
        maps.tax(None, "purchase", Decimal(18))
    with pytest.raises(Refused, match="the ledger account 6100"):
        maps.code(packaging)
    company.maps = {each.key: each.proposed.id for each in maps.needs() if each.proposed}
    assert (maps.code(packaging), maps.tax(None, "purchase", Decimal(20))) == ("5", "1")
