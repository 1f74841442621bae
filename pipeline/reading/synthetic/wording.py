"""The words that papers are printed with.

They are written apart from the reader's vocabulary on purpose: a generator that shared it could only ask
what the reader already knows. In the data files, a bar separates the ways of saying one thing.
"""

import tomllib
from functools import cache
from random import Random
from zlib import crc32

from pipeline.reading.synthetic.countries import DATA

Section = dict[str, list[str]]
ONSETS = ("zv", "qu", "kr", "xy", "vl", "gw", "sk", "thr", "zh", "yl")
ENDINGS = ("orp", "ulk", "azz", "yx", "oob", "ekt", "umf", "irv")


@cache
def wording(language: str, country: str) -> dict[str, Section]:
    """A language's `labels`, `phrases` and `names`, with what the country says differently."""
    table = tomllib.loads((DATA / f"{language}.toml").read_text("utf-8"))
    local = table.get(country, {})
    return {
        section: {
            key: "|".join(ways).split("|") if isinstance(ways, list) else ways.split("|")
            for key, ways in {**table[section], **local.get(section, {})}.items()
        }
        for section in ("labels", "phrases", "names")
    }


def habitual(ways: list[str], seed: int | None, key: str) -> str:
    """The one way that an issuer always says it."""
    return ways[0 if seed is None else crc32(f"{key}:{seed}".encode()) % len(ways)]


def made_up(seed: int | None, key: str) -> str:
    rng = Random(f"{seed}:{key}")
    return (rng.choice(ONSETS) + rng.choice("aeiou") + rng.choice("lmnrdg") + rng.choice(ENDINGS)).title()
