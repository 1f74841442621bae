"""Tax ids, accounts and payment references whose check digits hold."""

import re
from importlib import import_module
from random import Random
from string import ascii_uppercase, digits

from stdnum import iban, luhn
from stdnum.iso7064 import mod_97_10

from pipeline.reading.synthetic.countries import Country


def fill(pattern: str, rng: Random) -> str:
    """Puts a digit for each # and a capital letter for each @."""
    return re.sub("[#@]", lambda mark: rng.choice(digits if mark[0] == "#" else ascii_uppercase), pattern)


def tax_id(country: Country, rng: Random) -> str:
    if country.code == "FR":  # two checks deep, so that drawing until one passes would be slow
        siren = fill("4#######", rng)
        siren += luhn.calc_check_digit(siren)
        return f"FR{int(siren + '12') % 97:02}{siren}"
    pattern = country.tax_id
    if country.code == "IN":
        pattern = rng.choice(["27", "27", "29"]) + pattern[2:]
    check = import_module(f"stdnum.{country.tax_id_check}") if country.tax_id_check else None
    while True:
        number = fill(pattern, rng)
        if check is None or check.is_valid(number.removeprefix("T")):
            return number


def bank_account(country: Country, rng: Random) -> str:
    if not country.iban:
        return fill(country.account, rng)
    while True:
        domestic = fill(country.account, rng)
        number = country.code + iban.calc_check_digits(f"{country.code}00{domestic}") + domestic
        if iban.is_valid(number):  # some countries have check digits of their own as well
            return number


def is_iban(account: str) -> bool:
    return account[:2].isalpha()


def payment_reference(country: Country, rng: Random) -> str:
    if country.iban and country.code not in ("GB", "BH", "CZ"):
        body = fill("1###########", rng)
        return f"RF{mod_97_10.calc_check_digits(body + 'RF')}{body}"
    return fill("2#########", rng)
