"""Counts a document into the tallies. Counting it again replaces its share, so it never counts twice."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from pipeline.learning.models import Audit, Outcome
from pipeline.learning.tallies import Share
from pipeline.proposals.models import Proposal
from pipeline.proposals.standing import Standing
from pipeline.reading.results import FieldReading
from pipeline.runs.case import Case
from pipeline.tasks.models import Task

LONGEST_REVIEW = 600
"""Seconds. A screen that was left open over lunch counts for no more."""
TYPE = "document_type"


def of(case: Case) -> Outcome:
    return Outcome.objects.filter(item=case.item).first() or Outcome(item=case.item)


@transaction.atomic
def add_seconds(item_id: UUID, seconds: str) -> None:
    """`seconds` is as the review screen posted it."""
    if seconds.replace(".", "", 1).isdecimal():
        case = Case.lock(item_id)
        outcome = of(case)
        outcome.seconds += min(float(seconds), LONGEST_REVIEW)
        outcome.save()
        if outcome.counted and case.is_read:
            count(case, outcome)


def count(case: Case, outcome: Outcome) -> None:
    audited: Collection[str] = ()
    if outcome.touchless is None:
        answered = any(task.status == Task.Status.RESOLVED for task in case.tasks)
        outcome.touchless = not answered and not any(each.by_person for each in case.standings.values())
    elif audit := Audit.objects.filter(run=case.run, done_at__isnull=False).first():
        audited = audit.fields
    share, before = _share(case, outcome, audited), outcome.counted
    outcome.counted = share.as_json()
    outcome.save()
    share.less(before).save()


def _share(case: Case, outcome: Outcome, audited: Collection[str]) -> Share:
    share, document = Share(), case.document
    day = timezone.localdate(case.item.created_at)
    whole = [
        ("week", str(day - timedelta(day.weekday()))),
        ("type", document.document_type),
        ("counterparty", str(case.scope.counterparty_id or "")),
        ("version", case.run.code_version + (", with a template" if document.layout else "")),
    ]
    for each in whole:
        seconds = outcome.seconds
        share.add(
            *each,
            documents=1,
            touchless=int(bool(outcome.touchless)),
            reviews=int(seconds > 0),
            seconds=seconds,
        )
    looked_at = bool(audited) or any(each.by_person for each in case.fields.values())
    for (kind, name), standing in case.standings.items():
        if kind != Proposal.Type.FIELD:
            share.add("stage", kind, **_verdict(standing, wrong=standing.corrected, audited=False))
        elif looked_at:
            wrong = _retyped(case) if name == TYPE else standing.corrected
            verdict = _verdict(standing, wrong=wrong, audited=name in audited)
            for each in (
                *whole,
                ("field", name),
                ("stage", Proposal.Type.CLASSIFICATION if name == TYPE else kind),
            ):
                share.add(*each, **verdict)
            _calibrate(share, case, name, standing, checked=bool(verdict["checked"]))
    return share


def _retyped(case: Case) -> bool:
    """A corrected type is read again, so the first guess is on an earlier generation."""
    document = case.document
    earlier = case.item.generations.exclude(document_type=document.document_type)
    return document.generation > 1 and case.fields[TYPE].by_person and earlier.exists()


def _verdict(standing: Standing, *, wrong: bool, audited: bool) -> dict[str, float]:
    proposal = standing.proposal
    is_field = proposal.proposal_type == Proposal.Type.FIELD
    # Creating a party that is new corrects nothing: no match was proposed.
    checked = audited or (standing.by_person and (is_field or proposal.proposed is not None))
    return {
        "asked": int(standing.by_person and (not is_field or "reasons" in proposal.features)),
        "checked": int(checked),
        "wrong": int(checked and wrong),
        "audited": int(audited),
        "audited_wrong": int(audited and wrong),
    }


def _calibrate(share: Share, case: Case, name: str, standing: Standing, *, checked: bool) -> None:
    """Accepted values that a reviewer left alone count as right, or only their errors would ever count."""
    proposal = standing.proposal
    proposed = FieldReading(
        proposal.proposed, proposal.confidence or 0.0, False, signals=proposal.features.get("signals", {})
    )
    share.calibrate(case.type.name, case.document.layout, name, proposed, wrong=standing.corrected)
    if checked:
        share.band(proposed.confidence, wrong=standing.corrected)
