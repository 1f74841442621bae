"""What the loaders of all tables share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, cached_property
from typing import Any, ClassVar, NamedTuple
from uuid import UUID

from aradus.imports import columns
from aradus.imports.columns import Column
from aradus.imports.kinds import bad_row
from aradus.tenancy.actors import Actor
from erp.legacy.models import LegacyRow
from identity import queries as identity
from identity.importing.known import KnownParties, the_one
from identity.models import Party

Values = dict[str, Any]
COMPANY = Column("company", "our company,entity,legal entity", columns.code)
PARTY = Column(
    "party",
    "party id,supplier id,vendor id,customer id,supplier,vendor,customer,supplier name,vendor name,lieferant",
    columns.code,
    required=True,
)


def id_of(*nouns: str) -> Column:
    also = ",".join(f"{each} id" for each in ("legacy", "old", "record", "internal", *nouns))
    return Column("id", also, columns.code, required=True)


@dataclass(slots=True)
class Source:
    """One record of the older system. A cell that could not be read is None, and its text is in `unread`."""

    legacy_id: str
    place: str
    values: Values
    lines: list[Values] = field(default_factory=list)
    fault: str = ""

    @property
    def row(self) -> int:
        return int(self.place.rpartition(" ")[2])

    @property
    def cells(self) -> list[dict[str, str]]:
        """As text that reads the same with no convention settled."""
        return [
            {name: _text(value) for name, value in (row | row.get("unread", {})).items() if name != "unread"}
            for row in (self.values, *self.lines)
        ]


def _text(value: Any) -> str:
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    return ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)


class Figures(NamedTuple):
    """What a row adds to the tally. A credit is negative."""

    counts_as: str
    currency: str = ""
    total: Decimal | None = None
    outstanding: Decimal | None = None


class Run:
    """One pass over a folder, or over one mended row."""

    def __init__(self, actor: Actor, read_file: Callable[[str], bytes], *, dry_run: bool = False) -> None:
        self.actor, self.read_file, self.dry_run = actor, read_file, dry_run
        self.party, self.company = cache(self._party), cache(self._company)

    def record(self, table: str, legacy_id: str) -> UUID | None:
        row = LegacyRow.objects.filter(table=table, legacy_id=legacy_id).only("record").first()
        if row and not row.record_id:
            raise bad_row(f"It needs “{legacy_id}” of the {table}, which is not imported. Decide that first.")
        return row and row.record_id

    @cached_property
    def _known(self) -> KnownParties:
        return KnownParties()

    def _party(self, text: str) -> Party:
        """By its old id, or else by its name or tax id."""
        found = self.record("parties", text) or the_one(self._known.find(text), text, "party", "old id").id
        return identity.survivor(found)

    def _company(self, text: str | None, counterparty: Party) -> Party | None:
        return identity.our_company(self.party(text) if text else None, counterparty)


class Loader:
    """Takes some rows of one table, in one transaction."""

    name: ClassVar[str]
    columns: ClassVar[Sequence[Column]]
    lines_name: ClassVar[str] = ""
    line_columns: ClassVar[Sequence[Column]] = ()
    """The first holds the id of the row that a line belongs to."""
    at_once: ClassVar[int] = 200

    def __init__(self, run: Run, sources: Sequence[Source]) -> None:
        self.run, self.actor = run, run.actor
        self.remarks: dict[str, str] = {}
        """By old id: what a person should check about a row that was imported."""
        self.found: set[str] = set()
        """The old ids whose record was here already."""

    @classmethod
    def figures(cls, source: Source) -> Figures:
        """Also for a row that could be read only in part."""
        return Figures(cls.name)

    @classmethod
    def in_order(cls, sources: list[Source]) -> list[Source]:
        return sources

    def take(self, source: Source) -> UUID:
        """Raises `Refused` for an exception, before it has changed anything."""
        raise NotImplementedError

    def save(self) -> None:
        """Writes whatever `take` has only collected."""


def origin(source: Source) -> str:
    return f"took it over as a legacy baseline from {source.place}, where its id is {source.legacy_id}"
