"""An organization's own checks. They add questions, and never take one of the reader's away."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from django.utils import timezone

from aradus.digests import digest
from aradus.policies.types import Options
from pipeline.reading import checks
from pipeline.rules.forms import BLOCK, OFF
from pipeline.runs.case import Case
from pipeline.tasks.kinds import Choice, Question, TaskKind, note, requiring

CHECK = TaskKind("check", requiring(fields="array"), {"waive": note})


class Fault(NamedTuple):
    field: str
    severity: str
    sentence: str


def required(case: Case) -> dict[str, str]:
    """The fields that may not be empty, each with its severity."""
    options = case.policy("check")
    severities = dict.fromkeys(options["required_fields"], options["missing_field"])
    severity = case.policy("linkage")["missing_order_number"]
    if severity != OFF and case.type.name == "invoice" and severities.get("order_number") != BLOCK:
        severities["order_number"] = severity
    return severities


def examine(case: Case) -> None:
    received_on = timezone.localdate(case.item.created_at)
    for field, severity, sentence in (
        *_missing(case),
        *faults(case.values, case.policy("check"), received_on),
    ):
        key, payload = digest([field, sentence]), {"fields": [field]}
        if severity == BLOCK:
            summary = f"{sentence} It cannot be recorded until that is corrected."
            case.ask(Question(CHECK.name, summary, [], key, payload))
        elif severity != OFF and not case.answered(CHECK.name, key):
            choices = [Choice("waive", "That is what is printed; record it", proposed=True)]
            case.ask(Question(CHECK.name, sentence, choices, key, payload))


def _missing(case: Case) -> Iterator[Fault]:
    """One that only needs asking about is flagged as a field instead, where its value can be typed."""
    values = case.values
    for name, severity in required(case).items():
        if severity == BLOCK and values.get(name, "") in (None, []):
            yield Fault(name, BLOCK, f"The {case.type.properties[name]['title'].lower()} is missing.")


def faults(values: dict[str, Any], options: Options, received_on: date) -> Iterator[Fault]:
    for _, sentence in checks.total_problems(values, options["sums_tolerance"]):
        yield Fault("total", options["wrong_sums"], sentence)
    severity, highest = options["out_of_range"], options["highest_total"]
    if highest is not None and values.get("total") and abs(Decimal(values["total"])) > highest:
        yield Fault("total", severity, f"The total, {values['total']}, is above the limit of {highest}.")
    for name in ("invoice_date", "issue_date"):
        ahead = (date.fromisoformat(values[name]) - received_on).days if values.get(name) else 0
        for days, most, side in (
            (ahead, options["days_ahead"], "after"),
            (-ahead, options["days_old"], "before"),
        ):
            if most is not None and days > most:
                yield Fault(
                    name, severity, f"It is dated {days} days {side} it arrived; the limit is {most}."
                )
