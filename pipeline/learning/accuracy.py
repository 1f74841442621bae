"""The figures of the accuracy page, from the tallies alone."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

from aradus.templatetags.console import words
from identity.models import Party
from pipeline.learning import pauses
from pipeline.learning.models import Tally
from pipeline.learning.tallies import BANDS, COUNTERS

WEEKS = 26
SUPPLIERS = 12
STAGES = {
    "classification": "Document type",
    "field": "Fields",
    "entity_match": "Matching to records",
    "link": "Links between documents",
}


@dataclass
class Row:
    name: str
    tally: Tally

    @property
    def touchless(self) -> float | None:
        return _percent(self.tally.touchless, self.tally.documents)

    @property
    def right(self) -> float | None:
        return _percent(self.tally.checked - self.tally.wrong, self.tally.checked)

    @property
    def precision(self) -> float | None:
        return _percent(self.tally.audited - self.tally.audited_wrong, self.tally.audited)

    @property
    def confidence(self) -> float | None:
        return _percent(self.tally.checked - self.tally.expected, self.tally.checked)

    @property
    def pace(self) -> float | None:
        return round(self.tally.seconds / self.tally.reviews, 1) if self.tally.reviews else None

    @property
    def minutes(self) -> float:
        return round(self.tally.seconds / 60, 2)


def _percent(part: float, whole: float) -> float | None:
    return round(100 * part / whole, 1) if whole else None


def _band(key: str) -> str:
    edges = (*BANDS, 1.0)
    return f"{float(key) * 100:g}–{edges[edges.index(float(key)) + 1] * 100:g}%"


def report() -> dict[str, Any]:
    tallies = defaultdict(list)
    dimensions = ("week", "type", "version", "field", "stage", "confidence")
    for tally in Tally.objects.filter(dimension__in=dimensions).order_by("key"):
        if tally.documents or tally.asked or tally.checked:
            tallies[tally.dimension].append(tally)

    def rows(dimension: str, name: Callable[[str], str]) -> list[Row]:
        return [Row(name(each.key), each) for each in tallies[dimension]]

    weeks = rows("week", lambda key: f"{date.fromisoformat(key):%-d %b}")[-WEEKS:]
    bands, suppliers = rows("confidence", _band), _costliest()
    fields = rows("field", lambda key: pauses.title("invoice", key))
    return {
        "overall": Row(
            "", Tally(**{name: sum(getattr(each, name) for each in tallies["type"]) for name in COUNTERS})
        ),
        "stages": rows("stage", lambda key: STAGES.get(key) or words(key)),
        "types": rows("type", words),
        "versions": rows("version", str),
        "fields": sorted(fields, key=lambda row: (-row.tally.wrong, -row.tally.asked)),
        "suppliers": suppliers,
        "bands": bands,
        "pauses": [
            (each, pauses.describe(each)) for each in pauses.in_force().select_related("layout__counterparty")
        ],
        "charts": {
            "touchless": _series(weeks, touchless="Touchless", right="Checked values right"),
            "pace": _series(weeks, pace="Seconds per review"),
            "calibration": _series(bands, confidence="Stated confidence", right="Found right"),
            "suppliers": _series(suppliers, minutes="Minutes of review"),
        },
    }


def _costliest() -> list[Row]:
    found = Tally.objects.filter(dimension="counterparty", documents__gt=0).exclude(key="")
    tallies = list(found.order_by("-seconds", "-asked", "-documents")[:SUPPLIERS])
    names = {str(each.id): each.name for each in Party.objects.filter(id__in=[each.key for each in tallies])}
    return [Row(names[each.key], each) for each in tallies]


def _series(rows: list[Row], **titles: str) -> dict[str, Any]:
    sets = [{"label": title, "data": [getattr(row, name) for row in rows]} for name, title in titles.items()]
    return {"labels": [row.name for row in rows], "datasets": sets}
