"""The ordering ladder: which version of a document is the current one."""

import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from typing import Any, NamedTuple, TypeVar

from pipeline.reading.values import dates
from pipeline.reading.values.folding import fold

VERSION = 1

Key = TypeVar("Key")


class Marks(NamedTuple):
    """The rungs, from the top."""

    pinned: bool = False
    marker: int | None = None
    revised_on: date | None = None
    generated_at: datetime | None = None
    issued_on: date | None = None
    received_at: datetime | None = None


RUNGS = ("pin", "revision marker", "revision date", "time of generation", "date", "time of receipt")


def read_marker(text: str) -> tuple[int | None, date | None]:
    """A marker with no number, such as "Corrected", is the first revision."""
    text = fold(text)
    revised_on = None
    for written in dates.find(text)[:1]:
        text = text[: written.start] + text[written.end :]
        revised_on = None if written.ambiguous else written.read(True)
    number = re.search(r"\d{1,3}", text)
    return (int(number[0]) if number else 1 if text or revised_on else None), revised_on


def of_copies(copies: Iterable[Marks]) -> Marks:
    """A version is as old as its first copy, so a reminder never brings it back to the top."""
    rungs: list[Any] = [[each for each in rung if each is not None] for rung in zip(*copies, strict=True)]
    return Marks._make(min(each, default=None) for each in rungs)


def compare(one: Marks, other: Marks) -> tuple[int, str]:
    """1 if the first is the later version, -1 if the second is, 0 for a tie; and the rung that says so."""
    for rung, ours, theirs in zip(RUNGS, _beside(one, other), _beside(other, one), strict=True):
        if ours is not None and theirs is not None and ours != theirs:
            return (1 if ours > theirs else -1), rung  # type: ignore[operator]
    return 0, ""


def winner(versions: Mapping[Key, Marks]) -> Key | None:
    """The one that is later than every other. Missing rungs can make a circle, and then a person decides."""
    for key, marks in versions.items():
        if all(compare(marks, other)[0] > 0 for name, other in versions.items() if name != key):
            return key
    return None


def _beside(one: Marks, other: Marks) -> Marks:
    """Beside a marked version an unmarked one is the original, unless it is dated later."""
    dated_later = one.issued_on and other.issued_on and one.issued_on > other.issued_on
    return one._replace(marker=0) if one.marker is None and not dated_later else one
