"""Saves a run, and compares a later one with it case by case.

A saved run holds no values, only the fields that fell short of right and accepted. That keeps it small
enough to commit, and free of the documents' content.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pipeline.reading.evaluation.judging import Grade, Outcome
from pipeline.reading.evaluation.labels import CannotEvaluate, read_json
from pipeline.reading.publishing import Json

FORMAT = "aradus-evaluation-1"
BEST = Grade.RIGHT_AND_ACCEPTED


class Record(NamedTuple):
    label: str
    """A fingerprint: grades earned against another label cannot be compared."""
    rows_off: int
    """Line rows missed, plus rows read that are not labelled."""
    shortfalls: dict[str, Grade]


Run = dict[str, Record]


class Change(NamedTuple):
    case: str
    field: str
    before: str
    after: str


@dataclass(slots=True)
class Comparison:
    compared: int = 0
    worse: list[Change] = field(default_factory=list)
    better: list[Change] = field(default_factory=list)
    not_compared: list[str] = field(default_factory=list)
    """Cases that only one run has, or whose label has changed."""

    def as_json(self) -> Json:
        return {
            "compared": self.compared,
            "worse": [change._asdict() for change in self.worse],
            "better": [change._asdict() for change in self.better],
            "not_compared": self.not_compared,
        }


def record(outcomes: list[Outcome]) -> Run:
    return {
        outcome.case.name: Record(
            outcome.case.fingerprint,
            outcome.rows.read + outcome.rows.labelled - 2 * outcome.rows.right,
            {verdict.field: verdict.grade for verdict in outcome.verdicts if verdict.grade != BEST},
        )
        for outcome in outcomes
    }


def save(run: Run, path: Path) -> None:
    """One case a line, so that a change shows well in version control."""
    lines = []
    for name, (label, rows_off, shortfalls) in run.items():
        grades = {field: grade.name.lower() for field, grade in sorted(shortfalls.items())}
        lines.append(
            f" {json.dumps(name)}: {json.dumps({'label': label, 'rows_off': rows_off, 'fields': grades})}"
        )
    cases = ",\n".join(lines)
    try:
        path.write_text(f'{{"format": "{FORMAT}", "cases": {{\n{cases}\n}}}}\n', "utf-8")
    except OSError as error:
        raise CannotEvaluate(f"The run cannot be saved as {path}: {error.strerror}.") from error


def load(path: Path) -> Run:
    try:
        saved = read_json(path)
        if saved["format"] != FORMAT:
            raise ValueError(saved["format"])
        return {
            name: Record(
                case["label"],
                int(case["rows_off"]),
                {field: Grade[grade.upper()] for field, grade in case["fields"].items()},
            )
            for name, case in saved["cases"].items()
        }
    except CannotEvaluate as error:
        raise CannotEvaluate(f"{path}: {error}") from error
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise CannotEvaluate(f"{path} is not a run that --save wrote.") from error


def compare(earlier: Run, later: Run) -> Comparison:
    """A gain in one case never makes up for a loss in another."""
    comparison = Comparison()
    for name in sorted(earlier.keys() | later.keys()):
        before, after = earlier.get(name), later.get(name)
        if before is None or after is None or before.label != after.label:
            comparison.not_compared.append(name)
            continue
        comparison.compared += 1
        for field_name in sorted(before.shortfalls.keys() | after.shortfalls.keys()):
            was, now = before.shortfalls.get(field_name, BEST), after.shortfalls.get(field_name, BEST)
            if was != now:
                changes = comparison.worse if now < was else comparison.better
                changes.append(Change(name, field_name, str(was), str(now)))
        if before.rows_off != after.rows_off:
            changes = comparison.worse if after.rows_off > before.rows_off else comparison.better
            changes.append(Change(name, "rows", f"{before.rows_off} off", f"{after.rows_off} off"))
    if not comparison.compared:
        raise CannotEvaluate("The earlier run has none of these cases with the same labels.")
    return comparison
