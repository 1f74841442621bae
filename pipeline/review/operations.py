"""A person's verdicts on a document's fields."""

from collections.abc import Collection, Mapping
from typing import Any
from uuid import UUID

from django.db import transaction

from aradus.errors import Conflict, Refused
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from pipeline.inbox import operations as inbox
from pipeline.proposals import deciding
from pipeline.proposals.models import Decision
from pipeline.review import checking, places
from pipeline.review.places import Pointed
from pipeline.runs import progress
from pipeline.runs.case import Case
from pipeline.tasks import operations as tasks
from pipeline.tasks.kinds import Answer, Reply, TaskKind, note, requiring
from pipeline.tasks.models import Task


@transaction.atomic
def review(
    *, actor: Actor, item_id: UUID, corrections: Mapping[str, Any], confirmed: Collection[str]
) -> None:
    case = Case.lock(item_id)
    if _decide(actor, case, _cleaned(case, corrections, confirmed, by_hand=False), {}):
        progress.resume(case.item)


@transaction.atomic
def submit(
    *,
    actor: Actor,
    item_id: UUID,
    version: int,
    entered: Mapping[str, Any],
    replies: Mapping[UUID, Reply],
    despite_checks: bool,
    pointed: Mapping[str, Pointed] | None = None,
) -> None:
    """The whole review screen at once: it confirms every flagged field, and answers the questions it showed."""
    case = Case.lock(item_id)
    if version != case.item.version:
        raise Conflict("Someone else changed this document meanwhile. Check it again.", code="stale")
    before, pointed = case.values, pointed or {}
    values = _cleaned(case, entered, case.flagged, by_hand=True)
    asked = {*case.flagged, *pointed}
    values = {name: value for name, value in values.items() if value != before[name] or name in asked}
    if not despite_checks:
        _require_no_new_problem(case, before, before | values)
    changed = _decide(actor, case, values, pointed)
    if values.get("document_type", case.type.name) == case.type.name:
        for task in case.open_tasks:
            if reply := replies.get(task.id):
                changed |= tasks.answer(
                    actor=actor, case=case, task=task, action=reply.action, params=reply.params
                )
    if changed:
        progress.resume(case.item)


def _cleaned(
    case: Case, entered: Mapping[str, Any], confirmed: Collection[str], *, by_hand: bool
) -> dict[str, Any]:
    values, faults = checking.cleaned(case, entered, confirmed, by_hand=by_hand)
    if faults:
        raise Refused(
            " ".join(f"{name}: {fault}" for name, fault in faults.items()), code="invalid", fields=faults
        )
    return values


def _require_no_new_problem(case: Case, before: dict[str, Any], after: dict[str, Any]) -> None:
    """A slip of the hand must not pass unseen either."""
    if after == before:
        return
    known, found = checking.problems(case, before), checking.problems(case, after)
    if new := {name: " ".join(each) for name, each in found.items() if each != known.get(name)}:
        raise Refused(
            "The values no longer agree. Submit again if that is what is printed.", code="checks", fields=new
        )


def _decide(actor: Actor, case: Case, values: dict[str, Any], pointed: Mapping[str, Pointed]) -> bool:
    actor.require(Right.REVIEW)
    asked = next((task for task in case.open_tasks if task.kind == FIELD.name), None)
    if not _record(actor, case, values, pointed, asked):
        return False
    if asked and not case.flagged:
        tasks.close(asked, actor, {"action": "confirm", "params": {}})
    return True


def _record(
    actor: Actor, case: Case, values: dict[str, Any], pointed: Mapping[str, Pointed], task: Task | None
) -> bool:
    fields, properties = case.fields, case.type.properties
    decisions, corrected, confirmed = list[Decision](), list[str](), list[str]()
    for name, value in values.items():
        standing, schema = fields[name], properties[name]
        if value == standing.value and standing.by_person and name not in pointed:
            continue
        place = places.source_ref(case.document, standing, schema["x-kind"], value, pointed.get(name))
        (confirmed if value == standing.value else corrected).append(schema["title"].lower())
        decisions.append(deciding.decide(standing, value, actor.signature, source_ref=place, task=task))
    if not decisions:
        return False
    Decision.objects.bulk_create(decisions)
    inbox.update(case.item, flagged=len(case.flagged))
    said = [
        f"{verb} the {', '.join(titles)}"
        for verb, titles in (("corrected", corrected), ("confirmed", confirmed))
        if titles
    ]
    audit.record(actor, "fields.decided", " and ".join(said), about=case.item.id)
    return True


def _confirm_flagged(answer: Answer) -> None:
    case = answer.case
    _record(answer.actor, case, _cleaned(case, {}, case.flagged, by_hand=False), {}, answer.task)


FIELD = TaskKind("field", requiring(fields="array"), {"confirm": _confirm_flagged})
SUBMIT = TaskKind("submit", requiring(), {"submit": note})
