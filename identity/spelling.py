"""When two spellings are the same name or the same tax id."""

import re
import unicodedata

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
PREFIXED = re.compile(r"(?:CHE|[A-Z]{2})([A-Z]?\d.{5,})")
SWISS_SUFFIX = re.compile(r"(?<=\d)(MWST|TVA|IVA)$")


def name_key(name: str) -> str:
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    return "".join(SAME_WORD.get(word, word) for word in re.findall(r"[^\W_]+|&", unaccented))


def tax_id(printed: str) -> str:
    return re.sub(r"[\W_]", "", printed.upper())


def tax_id_key(printed: str) -> str:
    compact = SWISS_SUFFIX.sub("", tax_id(printed))
    return match[1] if (match := PREFIXED.fullmatch(compact)) else compact


def same_tax_id(one: str, other: str) -> bool:
    """A country prefix may be left off, but two different prefixes are two ids."""
    short, long = sorted((SWISS_SUFFIX.sub("", tax_id(each)) for each in (one, other)), key=len)
    return short in (long, tax_id_key(long))
