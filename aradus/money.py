"""Amounts are `Decimal`, shown in their currency's own minor unit and never rounded on the way."""

from decimal import Decimal
from typing import TypedDict

from babel.numbers import get_currency_precision, list_currencies


class Precision(TypedDict):
    max_digits: int
    decimal_places: int


PRECISION = Precision(max_digits=20, decimal_places=6)
"""For every column that holds an amount, a price or a quantity."""

CURRENCIES = frozenset(list_currencies())
CHOICES = [(code, code) for code in sorted(CURRENCIES)]


def unit_of(currency: str) -> Decimal:
    return Decimal(1).scaleb(-get_currency_precision(currency))


def plain(amount: Decimal, currency: str = "", *, grouped: bool = False) -> str:
    """With no currency, as for a quantity, trailing zeros are dropped."""
    needed = -int(amount.normalize().as_tuple().exponent)
    places = max(needed, get_currency_precision(currency) if currency else 0)
    return f"{amount:{',' if grouped else ''}.{places}f}"


class Shown(str):
    """An amount as people read it. An export takes the number and the currency from it."""

    amount: Decimal
    currency: str


def display(amount: Decimal, currency: str) -> Shown:
    shown = Shown(f"{plain(amount, currency, grouped=True)} {currency}".strip())
    shown.amount, shown.currency = amount, currency
    return shown
