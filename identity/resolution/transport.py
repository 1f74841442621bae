"""Ports, airports, carriers and vessels."""

from rapidfuzz import fuzz, process

from identity import aliases, ranking, spelling
from identity.reference.directories import DIRECTORIES, Entry
from identity.resolution.order import Resolution, Setting, exactly, in_order, similarly


def resolve_entry(kind: str, text: str, setting: Setting) -> Resolution[Entry]:
    directory = DIRECTORIES[kind]
    name, country = directory.split(text)
    named = directory.named(name) if name else []

    def by_code() -> Resolution[Entry]:
        # GENOA has the shape of a code too.
        codes = [code for code in directory.codes_in(text) if not (named and code.casefold() == name)]
        return exactly(dict.fromkeys(map(directory.get, codes)), "same code")

    def by_alias() -> Resolution[Entry]:
        found = aliases.in_force(kind, [spelling.name_key(text)], setting.counterparty, setting.day)
        return exactly((directory.get(each.code) for each in found.values()), "known by this name")

    def by_name() -> Resolution[Entry]:
        return exactly((each for each in named if country in ("", each.country)), "same name")

    def by_rank() -> Resolution[Entry]:
        names = directory.names()
        near = process.extract(name, list(names), scorer=fuzz.WRatio, limit=10, score_cutoff=70)
        entries = {entry: key for key, _, _ in reversed(near) for entry in names[key]}
        return similarly(
            (entry, max(ranking.similarity(name, key), ranking.similarity(text, entry.name)))
            for entry, key in entries.items()
            if country in ("", entry.country)
        )

    return in_order(setting, identifier=by_code, alias=by_alias, name=by_name, rank=by_rank)
