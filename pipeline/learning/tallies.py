"""The running sums: what a document adds to them, and how they are changed."""

from collections import defaultdict
from typing import Any, Self

from django.db import connection
from uuid_utils.compat import uuid7

from aradus.tenancy.context import current_organization_id
from pipeline.learning import calibration
from pipeline.learning.calibration import Record, Slice
from pipeline.learning.models import Tally
from pipeline.reading.results import FieldReading

COUNTERS = (
    "documents", "touchless", "reviews", "seconds", "asked", "checked", "wrong", "expected", "audited", "audited_wrong",
)  # fmt: skip
BANDS = (0.0, 0.5, 0.8, 0.9, 0.97, 0.99, 0.995)
"""The lower edges of the confidence bands."""
ADD = (
    f"INSERT INTO {Tally._meta.db_table} AS tally (id, organization_id, dimension, key, field, {', '.join(COUNTERS)}) "
    "VALUES {rows} ON CONFLICT (organization_id, dimension, key, field) DO UPDATE SET "
    + ", ".join(f"{name} = tally.{name} + excluded.{name}" for name in COUNTERS)
)


class Share:
    """Amounts to be added to the tallies."""

    def __init__(self) -> None:
        self.rows: dict[Slice, dict[str, float]] = defaultdict(dict)

    def add(self, dimension: str, key: str = "", field: str = "", /, **amounts: float) -> None:
        for name, amount in amounts.items():
            if amount:
                row = self.rows[dimension, key, field]
                row[name] = row.get(name, 0) + amount

    def calibrate(
        self, document_type: str, layout: str, name: str, field: FieldReading, *, wrong: bool
    ) -> None:
        if family := calibration.family(name, field):
            for each in calibration.slices(family, document_type, layout, name):
                self.add(*each, checked=1, wrong=wrong, expected=1 - calibration.prior(field))

    def band(self, confidence: float, *, wrong: bool) -> None:
        edge = max(each for each in BANDS if each <= confidence)
        self.add("confidence", str(edge), checked=1, wrong=wrong, expected=1 - confidence)

    def as_json(self) -> list[Any]:
        return [[*key, amounts] for key, amounts in self.rows.items()]

    def less(self, counted: list[Any]) -> Self:
        for *key, amounts in counted:
            self.add(*key, **{name: -amount for name, amount in amounts.items()})
        return self

    def save(self) -> None:
        """Call it last in a transaction: every document wants these rows, and their order prevents deadlocks."""
        rows = [
            (uuid7(), current_organization_id(), *key, *(amounts.get(name, 0) for name in COUNTERS))
            for key, amounts in sorted(self.rows.items())
            if any(amounts.values())
        ]
        if rows:
            places = ", ".join([f"({', '.join(['%s'] * len(rows[0]))})"] * len(rows))
            with connection.cursor() as cursor:
                cursor.execute(ADD.format(rows=places), [value for row in rows for value in row])


def records(keys: tuple[str, ...]) -> dict[Slice, Record]:
    rows = Tally.objects.filter(dimension__in=calibration.FAMILIES, key__in=keys)
    return {
        row[:3]: Record(*row[3:]) for row in rows.values_list("dimension", "key", "field", *Record._fields)
    }
