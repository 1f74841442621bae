from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from aradus.registry import Registry

LATELY = "now() - interval '5 minutes'"


@dataclass(frozen=True)
class Invariant:
    name: str
    """What holds, as a sentence: “No job was given up”."""
    find: Callable[[], Iterable[object]]
    """Whatever breaks it: ids or sentences, but no text from a document."""
    remedy: str = ""
    """With none, what is found is only for information."""
    is_slow: bool = False


@dataclass(frozen=True)
class Projection:
    """Rows that follow from others, and so can be written anew at any time."""

    name: str
    rows: Callable[[], QuerySet[Any]]
    rebuild: Callable[[Any], object]
    """Given one of the rows, in a transaction of its own."""


@dataclass(frozen=True)
class Gauge:
    name: str
    help: str
    labels: tuple[str, ...]
    query: str
    """Gives an array of the labels' values, and a number. It sees every tenant, so it may give no business text."""

    @property
    def routine(self) -> str:
        return (
            f"CREATE OR REPLACE FUNCTION {self.name}() RETURNS TABLE (labels text[], value float8) LANGUAGE sql "
            f"STABLE SECURITY DEFINER SET search_path = public, pg_temp SET jit = off AS $$ {self.query} $$"
        )


def ids(rows: QuerySet[Any]) -> Iterable[object]:
    return rows.order_by("id").values_list("id", flat=True).iterator()


invariants = Registry[Invariant]()
"""`aradus doctor` checks each in every organization."""
projections = Registry[Projection]()
gauges = Registry[Gauge]()
