"""Countries, from the Unicode CLDR data that Babel ships."""

from functools import cache

from babel import Locale
from babel.core import get_global

from identity import spelling

LANGUAGES = ("cs", "pl", "pt", "nl", "it", "es", "fr", "de", "en")
NOT_COUNTRIES = ("EU", "EZ", "QO", "UN", "XA", "XB", "ZZ")
EVERYDAY = {"uk": "GB", "uae": "AE", "prc": "CN", "prchina": "CN", "korea": "KR", "turkey": "TR"}
EVERYDAY |= {"hongkong": "HK", "holland": "NL", "greatbritain": "GB", "unitedstatesofamerica": "US"}


@cache
def names() -> dict[str, str]:
    """English names by ISO 3166 code."""
    territories = Locale("en").territories.items()
    return {code: name for code, name in territories if code.isalpha() and code not in NOT_COUNTRIES}


def code(text: str) -> str:
    """The two-letter code for a country's name or its two- or three-letter code. Empty if unknown."""
    return _codes().get(spelling.name_key(text), "")


@cache
def _codes() -> dict[str, str]:
    spellings = [
        *((name, each) for language in LANGUAGES for each, name in Locale(language).territories.items()),
        *((old, new[0]) for old, new in get_global("territory_aliases").items() if len(new) == 1),
        *((each, each) for each in names()),
    ]
    known = {
        spelling.name_key(name): each for name, each in spellings if each in names() and not name.isdigit()
    }
    return known | EVERYDAY
