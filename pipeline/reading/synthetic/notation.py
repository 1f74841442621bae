"""How an issuer writes numbers, money and dates."""

import datetime
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from babel.dates import format_date

SYMBOLS = {
    "EUR": "€",
    "GBP": "£",
    "USD": "$",
    "AUD": "A$",
    "JPY": "¥",
    "INR": "Rs.",
    "PLN": "zł",
    "CZK": "Kč",
    "BHD": "BD",
}
LAKHS = "1,23,456.78"


@dataclass(frozen=True, slots=True, kw_only=True)
class Notation:
    numbers: str = "1,234.56"
    """An example of the style, such as 1.234,56 or 1,23,456.78."""
    dates: str = "d MMMM yyyy"
    """A CLDR pattern."""
    currency: Literal["symbol", "code"] = "code"
    currency_first: bool = True
    negative: Literal["-{}", "{}-", "({})", "{} CR"] = "-{}"

    def number(self, value: Decimal) -> str:
        """With as many decimals as the value has."""
        return self._signed(value, self._digits(value))

    def money(self, value: Decimal, currency: str) -> str:
        mark = SYMBOLS.get(currency, currency) if self.currency == "symbol" else currency
        if not self.currency_first:
            return f"{self.number(value)} {mark}"
        gap = "" if mark[-1] in "€£$¥" and self.numbers[-3] == "." else " "
        return self._signed(value, f"{mark}{gap}{self._digits(value)}")

    def percent(self, value: Decimal) -> str:
        return self.number(value.normalize()) + ("%" if self.currency_first else " %")

    def date(self, day: datetime.date, language: str) -> str:
        return format_date(day, self.dates, locale=language)

    def _digits(self, value: Decimal) -> str:
        whole, _, fraction = f"{abs(value):f}".partition(".")
        separator = "" if self.numbers[1].isdigit() else self.numbers[1]
        groups = r"\B(?=(\d\d)*\d{3}$)" if self.numbers == LAKHS else r"\B(?=(\d{3})+$)"
        return re.sub(groups, separator, whole) + (self.numbers[-3] + fraction if fraction else "")

    def _signed(self, value: Decimal, text: str) -> str:
        return self.negative.format(text) if value < 0 else text
