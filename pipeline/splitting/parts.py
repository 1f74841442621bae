"""A way to cut a file, as people and scripts write it: `1-2 3:packing_list 4-6`."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from aradus.errors import Refused

WRITTEN = re.compile(r"([0-9]{1,4})(?:[-–]([0-9]{1,4}))?(?::(\w+))?")


class Part(NamedTuple):
    first: int
    last: int
    document_type: str = ""
    """Empty leaves it to the reader."""

    def __str__(self) -> str:
        pages = str(self.first) if self.first == self.last else f"{self.first}-{self.last}"
        return f"{pages}:{self.document_type}" if self.document_type else pages

    def shares(self, other: "Part") -> int:
        return max(min(self.last, other.last) - max(self.first, other.first) + 1, 0)


def write(parts: Iterable[Part]) -> str:
    return " ".join(map(str, parts))


def parse(text: str, page_count: int, types: Collection[str]) -> list[Part]:
    """Every page must be in exactly one part, so that none is lost and none is read twice."""
    parts = []
    for word in re.sub(r" ?([-–:]) ?", r"\1", " ".join(text.split())).replace(",", " ").split():
        if not (match := WRITTEN.fullmatch(word)):
            raise Refused("Write the documents as in “1-2 3:packing_list 4-6”.", code="invalid")
        parts.append(Part(int(match[1]), int(match[2] or match[1]), (match[3] or "").lower()))
        if parts[-1].document_type not in ("", *types):
            raise Refused(f"There is no document type “{match[3]}”.", code="invalid")
    parts.sort()
    starts, ends = [each.first for each in parts], [0, *(each.last for each in parts)]
    if [*starts, page_count + 1] != [end + 1 for end in ends] or any(
        each.last < each.first for each in parts
    ):
        raise Refused(f"Put each of the pages 1 to {page_count} in exactly one document.", code="invalid")
    return parts


def heirs(old: Sequence[Part], new: Sequence[Part]) -> dict[int, int]:
    """For each new part that carries on an old one, that one's index. The file's first stays its first."""
    found, taken = {0: 0}, {0}
    pairs = (
        (-shared, at, was)
        for at, part in enumerate(new)
        for was, before in enumerate(old)
        if (shared := part.shares(before))
    )
    for _, at, was in sorted(pairs):
        if at not in found and was not in taken:
            found[at] = was
            taken.add(was)
    return found
