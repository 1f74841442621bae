"""Fields as the console shows them: with their place on the page and who decided them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from django.utils.dateparse import parse_date
from django.utils.formats import date_format

from pipeline.documents.models import Document
from pipeline.proposals.standing import Standing
from pipeline.reading.results import FieldReading, Source
from pipeline.reading.schemas import Schema
from pipeline.review.entry import as_text

MAIN_COLUMNS = {"description", "quantity", "unit_price", "amount", "rate", "base"}
NUMERIC = ("amount", "number")


class Column(NamedTuple):
    name: str
    title: str
    numeric: bool
    in_use: bool


class Cell(NamedTuple):
    column: Column
    text: str
    mark: str


class Mark(NamedTuple):
    """A highlight. Its edges are percentages of the page."""

    name: str
    title: str
    flagged: bool
    style: str


@dataclass
class Field:
    name: str
    schema: Schema
    standing: Standing
    entered: Any = None
    """What the user typed, when a refused form is shown again."""
    error: str = ""

    @cached_property
    def reading(self) -> FieldReading:
        return self.standing.as_reading()

    @property
    def title(self) -> str:
        return str(self.schema["title"])

    @property
    def kind(self) -> str:
        return str(self.schema["x-kind"])

    @property
    def text(self) -> str:
        return as_text(self.reading.value if self.entered is None else self.entered)

    @property
    def is_empty(self) -> bool:
        return self.reading.value in (None, []) and not self.entered

    @property
    def options(self) -> list[tuple[str, str]]:
        if self.kind == "boolean":
            return [("", ""), ("true", "Yes"), ("false", "No")]
        return [
            (each or "", (each or "").replace("_", " ").capitalize()) for each in self.schema.get("enum", [])
        ]

    @property
    def pretty(self) -> str:
        if self.kind == "date" and (day := parse_date(self.text)):
            return date_format(day)
        if self.kind == "amount" and self.text:
            return f"{Decimal(self.text):,}"
        return dict(self.options).get(self.text, self.text)

    @property
    def runners_up(self) -> list[str]:
        return [] if self.kind == "table" else [as_text(each.value) for each in self.reading.alternatives[:4]]

    @property
    def verdict(self) -> str:
        decision, proposal = self.standing.decision, self.standing.proposal
        if decision is None:
            return "Not decided yet"
        if not decision.by_person:
            return f"Accepted by policy at {min(proposal.confidence or 0, 0.999):.1%}"
        if not self.standing.corrected:
            return f"Confirmed by {decision.actor_name}"
        was = "" if self.kind == "table" else f", from {as_text(proposal.proposed) or 'nothing'}"
        return f"Corrected by {decision.actor_name}{was}"

    @cached_property
    def _rows(self) -> list[dict[str, Any]]:
        return list(self.reading.value if self.entered is None else self.entered)

    @cached_property
    def columns(self) -> list[Column]:
        return [
            Column(
                name,
                rule["title"],
                rule["x-kind"] in NUMERIC,
                name in MAIN_COLUMNS or any(row.get(name) for row in self._rows),
            )
            for name, rule in self.schema["items"]["properties"].items()
        ]

    @property
    def rows(self) -> list[list[Cell]]:
        return [
            [
                Cell(each, as_text(row.get(each.name)), f"{self.name}.{number}.{each.name}")
                for each in self.columns
            ]
            for number, row in enumerate(self._rows)
        ]

    def places(self) -> Iterator[tuple[str, Source]]:
        if self.kind != "table" and self.reading.source:
            yield self.name, self.reading.source
        for number, row in enumerate(self.reading.cells):
            yield from ((f"{self.name}.{number}.{column}", source) for column, source in row.items())


def fields(properties: Mapping[str, Schema], standings: Mapping[str, Standing]) -> list[Field]:
    return [Field(name, schema, standings[name]) for name, schema in properties.items() if name in standings]


def viewer(document: Document, shown: list[Field]) -> dict[str, Any]:
    """The context of the page viewer's template."""
    marks: dict[int, list[Mark]] = {page["number"]: [] for page in document.pages}
    for field in shown:
        for name, (page, (left, top, right, bottom), _) in field.places():
            style = f"left:{left:.2%};top:{top:.2%};width:{right - left:.2%};height:{bottom - top:.2%}"
            marks.get(page, []).append(Mark(name, field.title, field.reading.flagged, style))
    pages = [
        {
            "number": page["number"],
            "width": round(page["width"]),
            "height": round(page["height"]),
            "marks": marks[page["number"]],
        }
        for page in document.pages
    ]
    return {"document": document, "pages": pages}
