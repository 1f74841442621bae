"""When two spellings are the same name or the same tax id."""

import re
import unicodedata

from stdnum import vatin
from stdnum.exceptions import InvalidChecksum, ValidationError

# A legal form is part of the name, as Acme GmbH and Acme Inc are two companies. Only its spelling is free.
SAME_WORD = {
    "&": "and",
    "company": "co",
    "corporation": "corp",
    "incorporated": "inc",
    "limited": "ltd",
    "private": "pvt",
    "proprietary": "pty",
}
# Indic and Thai vowels and the kana voicing marks are not letters to `\w`, but they tell names apart.
LETTER = r"(?:[^\W_]|[\u0900-\u0963\u0966-\u0eff\u3099\u309a])"
PREFIXED = re.compile(r"(?:CHE|[A-Z]{2})([A-Z]?\d.{5,})")
SWISS_SUFFIX = re.compile(r"(?<=\d)(MWST|TVA|IVA)$")


def _fold(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


def words(name: str) -> list[str]:
    return [SAME_WORD.get(word, word) for word in re.findall(rf"{LETTER}+|&", _fold(name))]


def name_key(name: str) -> str:
    return "".join(words(name))


def product_key(name: str) -> str:
    """Keeps what stands between digits: 1.5 l is not 15 l, and 1/2 is not 1-2."""
    kept = re.findall(rf"{LETTER}|(?<=\d)[.,/\u2044-](?=\d)|(?<=\d)\s+(?=\d)|[+%]", _fold(name))
    return "".join(" " if each.isspace() else each for each in kept).replace(",", ".")


def sku_key(sku: str) -> str:
    return re.sub(r"[\s\x00]", "", sku.upper())


def gtin(printed: str) -> str:
    """The barcode padded to 14 digits, or nothing if it is not one."""
    digits = sku_key(printed)
    if not re.fullmatch(r"[0-9]{8}|[0-9]{12,14}", digits):
        return ""
    digits = digits.zfill(14)
    return "" if sum(int(each) * (1 if at % 2 else 3) for at, each in enumerate(digits)) % 10 else digits


def account_number(printed: str) -> str:
    return tax_id(printed).removeprefix("IBAN")


def tax_id(printed: str) -> str:
    return re.sub(r"[\W_]", "", printed.upper())


def tax_id_key(printed: str) -> str:
    compact = SWISS_SUFFIX.sub("", tax_id(printed))
    return match[1] if (match := PREFIXED.fullmatch(compact)) else compact


def fails_check_digits(printed: str) -> bool:
    """Known only of a VAT number with its country's prefix."""
    try:
        vatin.validate(printed)
    except ValidationError as error:
        return isinstance(error, InvalidChecksum)
    return False


def same_tax_id(one: str, other: str) -> bool:
    """A country prefix may be left off, but two different prefixes are two ids."""
    short, long = sorted((SWISS_SUFFIX.sub("", tax_id(each)) for each in (one, other)), key=len)
    return short in (long, tax_id_key(long))
