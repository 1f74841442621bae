"""The order of evidence, which is the same for every kind of record."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Generic, NamedTuple, TypeVar

from django.utils import timezone

from identity import ranking
from identity.models import Party

Record = TypeVar("Record")
STRATEGIES = ("identifier", "alias", "name")


class Sender(NamedTuple):
    address: str
    authenticated: bool
    """By aligned DKIM or DMARC."""


@dataclass(frozen=True)
class Setting:
    """What is known about the document on which a name stands."""

    day: date = field(default_factory=timezone.localdate)
    counterparty: Party | None = None
    sender: Sender | None = None
    order: tuple[str, ...] = STRATEGIES
    """The strategies that may decide. One that is left out still proposes."""


@dataclass(frozen=True)
class Candidate(Generic[Record]):
    record: Record
    evidence: str
    score: float | None = None
    """Set when only the ranker found it."""


@dataclass(frozen=True)
class Resolution(Generic[Record]):
    candidates: list[Candidate[Record]] = field(default_factory=list)
    certain: bool = False
    likely: bool = False
    """The first candidate is the one to propose to a person."""

    @property
    def record(self) -> Record | None:
        return self.candidates[0].record if self.certain else None

    @property
    def is_guess(self) -> bool:
        """Nothing exact was found."""
        return all(each.score is not None for each in self.candidates)

    def doubted(self) -> "Resolution[Record]":
        return replace(self, certain=False, likely=self.certain or self.likely)


def exactly(records: Iterable[Record | None], evidence: str) -> Resolution[Record]:
    candidates = [Candidate(each, evidence) for each in records if each]
    return Resolution(candidates, certain=len(candidates) == 1)


def similarly(scores: Iterable[tuple[Record, float]]) -> Resolution[Record]:
    best = sorted((each for each in scores if each[1] >= ranking.SHOWN), key=lambda each: -each[1])[:4]
    candidates = [Candidate(record, "similar name", round(score, 3)) for record, score in best]
    return Resolution(candidates, likely=ranking.stands_out([score for _, score in best]))


def in_order(setting: Setting, **steps: Callable[[], Resolution[Record]]) -> Resolution[Record]:
    """The first step that finds anything has the last word, so a tie is never broken by weaker evidence."""
    for name in (*setting.order, *(each for each in steps if each not in setting.order)):
        if (found := steps[name]()).candidates:
            return found if name in setting.order else found.doubted()
    return Resolution()
