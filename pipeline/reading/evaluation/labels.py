"""Loads a folder of labelled cases: each is a file, and beside it a JSON label that names it."""

import datetime
import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from pipeline.reading import schemas
from pipeline.reading.evaluation.matching import TABLE_NUMBERS, as_number, is_numeric

GROUPINGS = ("source_type", "document_type", "language", "layout")
PARTS = ("tune", "check")
MOST_PROBLEMS_SHOWN = 10
LABEL = Draft202012Validator(json.loads((Path(__file__).parent / "label.schema.json").read_bytes()))


class CannotEvaluate(Exception):
    """The message says what is wrong with a folder, a label or a saved run."""


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    path: Path
    groups: dict[str, str]
    """What it is under each of `GROUPINGS`."""
    gold: dict[str, Any]
    """Has `document_type`, and None for what is not printed. A merged file has only `segments`."""

    @property
    def part(self) -> str:
        """A third of all layouts are held out, by a rule that no new case can disturb."""
        return "tune" if hashlib.sha256(self.groups["layout"].encode()).digest()[0] % 3 else "check"

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(json.dumps(self.gold, sort_keys=True).encode()).hexdigest()[:8]


def load_cases(folder: Path) -> list[Case]:
    if not folder.is_dir():
        raise CannotEvaluate(
            f"{folder} is not a folder." if folder.exists() else f"There is no folder {folder}."
        )
    cases, problems = [], []
    for path in sorted(folder.glob("[!.]*.[jJ][sS][oO][nN]")):
        try:
            cases.append(_load(path))
        except CannotEvaluate as error:
            problems.append(f"{path.name}: {error}")
    if problems:
        more = len(problems) - MOST_PROBLEMS_SHOWN
        shown = problems[:MOST_PROBLEMS_SHOWN] + [f"... and {more} more."] * (more > 0)
        raise CannotEvaluate("\n  ".join([f"Some labels in {folder} cannot be used:", *shown]))
    if not cases:
        raise CannotEvaluate(f"{folder} has no labels. Each file needs a .json label beside it.")
    return cases


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise CannotEvaluate(f"It cannot be opened: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise CannotEvaluate(f"It is not valid JSON: {error}.") from error


def _load(path: Path) -> Case:
    label = read_json(path)
    if error := best_match(LABEL.iter_errors(label)):
        place = ".".join(map(str, error.absolute_path))
        raise CannotEvaluate(f"{place + ': ' if place else ''}{error.message[:200]}.")
    file = path.parent / label["file"]
    if not file.is_file():
        raise CannotEvaluate(f"Its file, {label['file']}, is not in the folder.")
    groups = {key: label.get(key) or (path.stem if key == "layout" else "unstated") for key in GROUPINGS}
    if "segments" in label:
        return Case(path.stem, file, groups, {"segments": label["segments"]})
    gold = {
        **dict.fromkeys(label.get("absent", ())),
        **label["gold"],
        "document_type": label["document_type"],
    }
    if problem := next(_gold_problems(gold), None):
        raise CannotEvaluate(problem)
    return Case(path.stem, file, groups, gold)


def _gold_problems(gold: dict[str, Any]) -> Iterator[str]:
    """A label that could never match would count against the reader with no word of why."""
    invoice = schemas.load("invoice_v4")["properties"]
    if not re.fullmatch("[a-z][a-z0-9_]*", gold["document_type"] or ""):
        yield f"document_type is {gold['document_type']!r}. Write it as results do, such as credit_note."
    for field, value in gold.items():
        if gold["document_type"] in schemas.INVOICE_TYPES and field not in invoice:
            guess = "".join(f" Did you mean {name}?" for name in get_close_matches(field, invoice, 1))
            yield f"An invoice has no field {field}.{guess}"
        if field in TABLE_NUMBERS:
            cells = [(cell, row.get(cell)) for row in value or () for cell in TABLE_NUMBERS[field]]
            yield from (f"{field}: {text}" for cell, each in cells for text in _value_problems(cell, each))
        else:
            yield from _value_problems(field, value)


def _value_problems(field: str, gold: Any) -> Iterator[str]:
    for value in gold if isinstance(gold, list) else [gold]:
        if value == "":
            yield f"{field} is empty. Write null if it is not printed, or leave it out."
        if value is not None and is_numeric(field) and as_number(value) is None:
            yield f"{field} is {value!r}. Write a plain number, such as 1234.50."
        if (
            value is not None
            and field.endswith(("_date", "period_start", "period_end"))
            and not _is_iso(value)
        ):
            yield f"{field} is {value!r}. Write a date as YYYY-MM-DD."


def _is_iso(value: Any) -> bool:
    try:
        return datetime.date.fromisoformat(str(value)).isoformat() == value
    except ValueError:
        return False
