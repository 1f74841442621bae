"""Ports, airports, carriers and vessels, each behind the same few questions."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import airportsdata

from identity import spelling
from identity.models import Kind, Port, Vessel
from identity.ranking import LEGAL_FORMS
from identity.reference import countries


class Entry(NamedTuple):
    id: str
    """Its code."""
    name: str
    country: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.id})"


Rows = Iterator[tuple[Entry, list[str]]]
"""Each entry with its other names and codes."""


class Directory:
    code_pattern: str
    filler: frozenset[str] = frozenset()
    """Words that are printed with a name or left off at will."""
    has_countries = False

    def rows(self) -> Rows:
        raise NotImplementedError

    def codes_in(self, text: str) -> list[str]:
        """A code counts when it stands alone, or is set off by brackets or punctuation."""
        parts = (part.strip() for part in re.split(r"[(),/\[\]]| - ", text))
        return ["".join(part.split()) for part in parts if re.fullmatch(self.code_pattern, part)]

    def split(self, text: str) -> tuple[str, str]:
        """The key of the name in a text, and the country that follows it."""
        name, *rest = re.split(r"[(,/]| - ", text)
        if not self.has_countries:
            return self.key(text.partition("(")[0]), ""
        words = name.split()
        for size in (3, 2, 1):
            ending = " ".join(words[-size:])
            if len(words) > size and len(ending) > 2 and (country := countries.code(ending)):
                return (
                    (self.key(name), "")
                    if self.named(self.key(name))
                    else (self.key(name[: -len(ending)]), country)
                )
        # Two letters may be a state, as in Savannah, GA, so they count only when they fit.
        key, last = self.key(name), spelling.name_key("".join(rest[-1:]))
        country = countries.code(last)
        fits = len(last) > 2 or any(each.country == country for each in self.named(key))
        return key, country if fits else ""

    def key(self, name: str) -> str:
        return "".join(word for word in spelling.words(name.replace(".", "")) if word not in self.filler)

    def get(self, code: str) -> Entry | None:
        return self._by_code.get(code)

    def named(self, key: str) -> list[Entry]:
        return self.names().get(key, [])

    def names(self) -> dict[str, list[Entry]]:
        return self._by_name

    @cached_property
    def _rows(self) -> list[tuple[Entry, list[str]]]:
        return list(self.rows())

    @cached_property
    def _by_code(self) -> dict[str, Entry]:
        others = {code[1:]: entry for entry, names in self._rows for code in names if code.startswith("=")}
        return others | {entry.id: entry for entry, _ in self._rows}

    @cached_property
    def _by_name(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for entry, names in self._rows:
            for key in {self.key(name) for name in (entry.name, *names) if not name.startswith("=")} - {""}:
                found.setdefault(key, []).append(entry)
        return found


def _bundled(file: str) -> Iterator[list[str]]:
    lines = (Path(__file__).parent / file).read_text(encoding="utf-8").splitlines()
    return (line.split("|") for line in lines if not line.startswith("#"))


class Ports(Directory):
    code_pattern = "[A-Z]{2} ?[A-Z2-9]{3}"
    filler = frozenset({"port", "of", "seaport", "pt"})
    has_countries = True

    def rows(self) -> Rows:
        return ((Entry(code, name, code[:2]), others) for code, name, *others in _bundled("seaports.txt"))

    def get(self, code: str) -> Entry | None:
        return super().get(code) or next(self._imported(code=code), None)

    def named(self, key: str) -> list[Entry]:
        return list(dict.fromkeys([*super().named(key), *self._imported(name_key=key)]))

    def _imported(self, **where: str) -> Iterator[Entry]:
        for port in Port.objects.filter(**where).order_by("code"):
            yield self._by_code.get(port.code) or Entry(port.code, port.name, port.code[:2])


class Airports(Directory):
    code_pattern = "[A-Z]{3}"
    filler = frozenset({"airport", "international", "intl"})
    has_countries = True

    def rows(self) -> Rows:
        airports = airportsdata.load("IATA").items()
        return ((Entry(code, each["name"], each["country"]), [each["city"]]) for code, each in airports)

    def codes_in(self, text: str) -> list[str]:
        # In "Chicago, USA", USA is not Concord's airport.
        return [
            code
            for code in super().codes_in(text)
            if text.strip() == code or not self._is_country(text, code)
        ]

    def _is_country(self, text: str, code: str) -> bool:
        return bool(countries.code(code)) and f"({code})" not in text


class Carriers(Directory):
    code_pattern = r"[A-Z]{4}|[0-9]{3}"
    filler = LEGAL_FORMS | {"line", "lines", "shipping"}

    def rows(self) -> Rows:
        return ((Entry(code, name), others) for code, name, *others in _bundled("carriers.txt"))


class Vessels(Directory):
    """Nothing is cached here, because each organization has its own."""

    filler = frozenset({"mv", "mt"})

    def codes_in(self, text: str) -> list[str]:
        return re.findall(r"(?<![0-9])[0-9]{7}(?![0-9])", text)

    def key(self, name: str) -> str:
        return super().key(re.sub(r"(?i)^\s*m/[vt]\b|\s(?:v\.\s?\d|voy\b|voyage\b|/).*", "", name))

    def get(self, code: str) -> Entry | None:
        return next((Entry(each.imo, each.name) for each in Vessel.objects.filter(imo=code)), None)

    def names(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for key, imo, name in Vessel.objects.order_by("imo").values_list("name_key", "imo", "name"):
            found.setdefault(key, []).append(Entry(imo, name))
        return found


DIRECTORIES: dict[str, Directory] = {
    Kind.PORT: Ports(),
    Kind.AIRPORT: Airports(),
    Kind.CARRIER: Carriers(),
    Kind.VESSEL: Vessels(),
}
