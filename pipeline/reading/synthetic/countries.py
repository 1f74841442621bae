"""What differs from one issuer's country to the next."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

DATA = Path(__file__).parent / "data"


@dataclass(frozen=True, slots=True, kw_only=True)
class Country:
    """In a pattern, # stands for a digit and @ for a capital letter."""

    code: str
    weight: int
    language: str
    currency: str
    tax_rates: list[str]
    """The standard rate comes first."""
    legal_forms: list[str]
    cities: list[str]
    phone: str
    tax_id: str
    account: str
    numbers: list[str]
    dates: list[str]
    tax_id_check: str | None = None
    """The python-stdnum module that a tax id must pass."""
    iban: bool = True
    eu: bool = False
    cash_rounding: str | None = None
    withholding: str | None = None


@cache
def countries() -> dict[str, Country]:
    table = tomllib.loads((DATA / "countries.toml").read_text("utf-8"))
    return {code: Country(code=code, **facts) for code, facts in table.items()}


def languages() -> list[str]:
    return sorted({country.language for country in countries().values()})
