"""Bank accounts, tax numbers and cargo numbers, proved by their check digits where they have any."""

import re
from collections.abc import Iterator
from functools import lru_cache
from importlib import import_module
from typing import NamedTuple

_IBAN_LENGTHS = {
    15: "NO",
    16: "BE",
    18: "DK FI FO GL NL",
    19: "MK SI",
    20: "AT BA EE KZ LT LU XK",
    21: "CH HR LI LV",
    22: "BG BH CR DE GB GE IE ME RS",
    23: "AE GI IL IQ OM",
    24: "AD CZ ES MD PK RO SA SE SK TN",
    25: "PT",
    26: "IS TR",
    27: "FR GR IT MC SM",
    28: "AL AZ BY CY DO GT HU LB PL",
    29: "BR EG QA UA",
    30: "JO KW MU",
    31: "MT",
}
IBAN_LENGTHS = {code: length for length, codes in _IBAN_LENGTHS.items() for code in codes.split()}
IBAN_START = re.compile(r"(?:(?<![A-Za-z0-9])|(?<=IBAN))([A-Z]{2}) ?\d\d(?=[ -]?[A-Z0-9]{3})")
LONG_NUMBER = re.compile(r"\d(?:[ .-]?\d){5}|\d{4}[A-Z]")
VAT_NUMBER = re.compile(
    r"""(?<![A-Za-z0-9])(?:
      ATU[ ]?\d{8} | BE[ ]?[01](?:[ .]?\d){8,9} | CHE[ -]?\d{3}[ .]?\d{3}[ .]?\d{3}
    | NL[ ]?(?:\d[ .]?){9}B[ .]?\d\d | (?:DE|EE|EL|PT|EU|GB|XI|NO)[ -]?\d(?:[ ]?\d){8}
    | (?:DK|FI|HU|LU|MT|SI)[ -]?\d(?:[ ]?\d){7} | (?:IT|HR|LV)[ -]?\d{11} | (?:PL|SK)[ ]?\d(?:[ -]?\d){9}
    | (?:CZ|BG|RO)[ ]?\d{8,10} | (?:SE|LT)[ ]?\d{9,12} | FR[ ]?[0-9A-Z]{2}(?:[ ]?\d){9}
    | ES[ -]?[A-Z0-9]-?\d{7}[A-Z0-9] | IE[ ]?\d[A-Z0-9]\d{5}[A-Z]{1,2} | CY\d{8}[A-Z]
    | \d\d[A-Z]{5}\d{4}[A-Z][A-Z0-9]Z[A-Z0-9] | [ABEFJ]-?\d{8} | \d\d\.\d{3}\.\d{3}/\d{4}-\d\d | T\d{13}
    )(?![A-Za-z0-9]|[ ]\d{4}\b)""",
    re.VERBOSE,
)
SCHEMES = (
    (r"\d\d[A-Z]{5}.*", "in_.gstin"),
    (r"[A-Z]\d{8}", "es.nif"),
    (r"\d{14}", "br.cnpj"),
    (r"T\d{13}", "jp.cn"),
    (r"CHE.*", "ch.uid"),
    (r"(?:GB|XI).*", "gb.vat"),
    (r"NO.*", "vatin"),
    (r".*", "eu.vat"),
)


class Identifier(NamedTuple):
    start: int
    end: int
    value: str
    valid: bool


def compact(text: str) -> str:
    return re.sub(r"[\W_]", "", text).upper()


def ibans(text: str) -> Iterator[Identifier]:
    for start in IBAN_START.finditer(text):
        if length := IBAN_LENGTHS.get(start[1]):
            pattern = rf"(?:[A-Z0-9][ \t-]?){{{length - 1}}}[A-Z0-9](?![0-9])"
            if whole := re.compile(pattern).match(text, start.start()):
                value = compact(whole[0])
                if sum(map(str.isdigit, value)) >= length - 8:
                    yield Identifier(*whole.span(), value, is_iban(value))


def is_iban(value: str) -> bool:
    from stdnum.iso7064 import mod_97_10

    return len(value) == IBAN_LENGTHS.get(value[:2]) and bool(mod_97_10.is_valid(value[4:] + value[:4]))


def is_broken_iban(account: str) -> bool:
    """It starts as one does. Any other account has no check that could be made."""
    value = compact(account)
    return value[:2] in IBAN_LENGTHS and value[2:4].isdigit() and not (value.isascii() and is_iban(value))


def is_container(value: str) -> bool:
    from stdnum import iso6346

    return bool(iso6346.is_valid(value))


def is_air_waybill(digits: str) -> bool:
    """An airline's three digits, a serial of seven, and the serial modulo 7."""
    return len(digits) == 11 and digits.isdecimal() and int(digits[3:10]) % 7 == int(digits[10])


def vat_numbers(text: str) -> Iterator[Identifier]:
    """Tax numbers whose form gives them away without a label."""
    for match in VAT_NUMBER.finditer(text) if LONG_NUMBER.search(text) else ():
        value = compact(match[0])
        yield Identifier(*match.span(), value, _has_valid_check_digits(value))


@lru_cache(maxsize=1000)
def _has_valid_check_digits(value: str) -> bool:
    scheme = next(scheme for pattern, scheme in SCHEMES if re.fullmatch(pattern, value))
    return bool(import_module(f"stdnum.{scheme}").is_valid(value.removeprefix("T")))


def same_tax_id(one: str, other: str) -> bool:
    """With or without the country's prefix."""
    one, other = sorted((compact(one), compact(other)), key=len)
    return len(one) > 5 and other.endswith(one) and len(other) - len(one) <= 3
