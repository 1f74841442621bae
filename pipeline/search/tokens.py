"""The form in which printed and typed text meet: letters and digits only, so 1,499.00 finds 1.499,00."""

import re
from collections.abc import Iterable

from pipeline.reading.values.folding import fold, squeeze

PARTS = re.compile(r"[^\W_]+")
LONGEST = 60
SHORTEST_PREFIX = 3
MOST_WORDS = 12


def of_text(words: Iterable[str]) -> set[str]:
    """Each word whole and in its parts, and with the numbers that follow it, as in `MSKU 123456 5`."""
    tokens: set[str] = set()
    run: list[str] = []
    for word in words:
        parts = PARTS.findall(fold(word))
        whole = "".join(parts)
        run = [*run[-5:], whole] if any(map(str.isdigit, whole)) else [whole]
        tokens.update(parts, ("".join(run[start:]) for start in range(len(run))))
    return {token[:LONGEST] for token in tokens if token}


def query(text: str) -> str:
    """A tsquery for every word, or for all of them run together. Only letters and digits reach it."""
    words = [word for word in map(squeeze, text.split()) if word][:MOST_WORDS]
    spellings = [words, ["".join(words)]] if len(words) > 1 else [words]
    return " | ".join(" & ".join(map(_term, spelling)) for spelling in spellings)


def _term(word: str) -> str:
    return f"'{word[:LONGEST]}'" + (":*" if len(word) >= SHORTEST_PREFIX else "")
