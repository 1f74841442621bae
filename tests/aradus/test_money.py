from decimal import Decimal

import pytest

from aradus import money


@pytest.mark.parametrize(
    ("amount", "currency", "shown"),
    [
        ("1499.000000", "USD", "1,499.00 USD"),
        ("1500.000000", "JPY", "1,500 JPY"),
        ("1.5", "KWD", "1.500 KWD"),
        ("0.012500", "EUR", "0.0125 EUR"),
        ("20.000000", "", "20"),
    ],
)
def test_an_amount_has_its_currencys_decimals_and_is_never_rounded(amount, currency, shown):
    assert money.display(Decimal(amount), currency) == shown
