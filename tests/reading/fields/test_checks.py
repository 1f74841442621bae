from decimal import Decimal
from random import Random

import pytest

from pipeline.reading.checks import problems

LINE = {"quantity": "2", "unit_price": "50.00", "amount": "100.00"}
PLAIN = {"currency": "EUR", "subtotal": "100.00", "tax": "19.00", "total": "119.00", "line_items": [LINE]}


def line(**cells):
    return {"line_items": [LINE | cells]}


@pytest.mark.parametrize(
    "changes",
    [
        pytest.param({}, id="plain"),
        pytest.param(line(unit_price="59.50", amount="119.00"), id="lines that include tax"),
        pytest.param({"discount": "10.00", "total": "109.00"}, id="discount after the subtotal"),
        pytest.param({"discount": "10.00", "subtotal": "90.00", "total": "109.00"}, id="discount before it"),
        pytest.param({"charges": "5.00", "total": "124.00"}, id="freight"),
        pytest.param({"tax": "19.02", "rounding": "-0.02"}, id="cash rounding"),
        pytest.param({"subtotal": None}, id="no subtotal"),
        pytest.param(line(unit_price="62.50", discount="20%"), id="line discount in percent"),
        pytest.param(line(unit_price="45.00", discount="-10.00"), id="line surcharge"),
        pytest.param(line(quantity="200"), id="price per hundred"),
        pytest.param(line(quantity="3", unit_price="33.33"), id="rounded price"),
        pytest.param({"invoice_date": "2026-03-04", "due_date": "2026-03-04"}, id="due at once"),
    ],
)
def test_every_legitimate_shape_passes(changes):
    assert problems(PLAIN | changes) == {}


@pytest.mark.parametrize(
    ("changes", "fields", "sentence"),
    [
        ({"total": "191.00"}, {"subtotal", "tax", "total"}, "comes to 119.00, but the total says 191.00"),
        (
            {"subtotal": "1490.00", "total": "1509.00"},
            {"line_items", "subtotal"},
            "add up to 100.00, but the subtotal says 1,490.00",
        ),
        (line(quantity="3"), {"line_items"}, "On line 1, 3 × 50.00 is not 100.00"),
        ({"tax_lines": [{"amount": "7.00"}]}, {"tax_lines"}, "add up to 7.00"),
        ({"invoice_date": "2026-03-04", "due_date": "2026-03-03"}, {"invoice_date", "due_date"}, "is before"),
        (
            {"period_start": "2026-03-04", "period_end": "2026-03-03"},
            {"period_start", "period_end"},
            "before it starts",
        ),
    ],
)
def test_a_fault_is_told_to_each_field_in_it(changes, fields, sentence):
    found = problems(PLAIN | changes)
    assert set(found) == fields
    assert all(sentence in sentences[0] for sentences in found.values())


def test_right_sums_pass_and_any_total_two_cents_off_fails():
    random = Random(3)
    for _ in range(200):
        pairs = [
            (random.randint(1, 50), Decimal(random.randint(1, 99_999)) / 100)
            for _ in range(random.randint(1, 9))
        ]
        rows = [
            {"quantity": str(count), "unit_price": str(price), "amount": str(count * price)}
            for count, price in pairs
        ]
        net = sum(count * price for count, price in pairs)
        tax = round(net * random.choice((0, 7, 19)) / 100, 2)
        data = {"subtotal": str(net), "tax": str(tax), "total": str(net + tax), "line_items": rows}
        assert problems(data) == {}
        assert "total" in problems(data | {"total": str(net + tax + Decimal(random.randint(2, 999)) / 100)})
