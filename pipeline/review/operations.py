"""A person's verdicts on a document's fields."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Any
from uuid import UUID

from django.db import transaction

from aradus.errors import Conflict, Refused
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from pipeline.documents import pages
from pipeline.inbox import operations as inbox
from pipeline.proposals import deciding
from pipeline.proposals.models import Decision
from pipeline.proposals.standing import Standing
from pipeline.reading import checks, grounding, schemas
from pipeline.review import entry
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
    if _decide(actor, case, _cleaned(case, corrections, confirmed, by_hand=False)):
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
) -> None:
    """The whole review screen at once: it confirms every flagged field, and answers the questions it showed."""
    case = Case.lock(item_id)
    if version != case.item.version:
        raise Conflict("Someone else changed this document meanwhile. Check it again.", code="stale")
    before = case.values
    values = _cleaned(case, entered, case.flagged, by_hand=True)
    values = {name: value for name, value in values.items() if value != before[name] or name in case.flagged}
    if not despite_checks:
        _require_no_new_problem(case, before, before | values)
    changed = _decide(actor, case, values)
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
    current, properties = case.values, case.type.properties
    faults = dict.fromkeys({*entered, *confirmed} - current.keys(), "This document has no such field.")
    values = {name: current[name] for name in confirmed if name in current}
    # The currency goes first, because it says how many decimals the amounts get.
    for name in sorted(entered.keys() & current.keys(), key=lambda each: each != "currency"):
        currency = (current | values).get("currency") or ""
        try:
            values[name] = entry.clean(
                name,
                properties[name],
                entered[name],
                current=current[name],
                currency=currency,
                by_hand=by_hand,
            )
        except ValueError as error:
            faults[name] = str(error)
    if values.get("document_type", case.type.name) == case.type.name:
        faults = {
            name: "This is needed for the record."
            for name in case.type.required
            if values.get(name, "") is None
        } | faults
    elif case.flagged:
        # It will be read again as the other type, so what was only left standing is not confirmed.
        values = {name: value for name, value in values.items() if value != current[name]}
    if faults:
        raise Refused(
            " ".join(f"{name}: {fault}" for name, fault in faults.items()), code="invalid", fields=faults
        )
    return values


def _require_no_new_problem(case: Case, before: dict[str, Any], after: dict[str, Any]) -> None:
    """A slip of the hand must not pass unseen either."""
    if after == before or case.type.name not in schemas.INVOICE_TYPES:
        return
    known = checks.problems(before)
    if new := {
        name: " ".join(found) for name, found in checks.problems(after).items() if found != known.get(name)
    }:
        raise Refused(
            "The values no longer agree. Submit again if that is what is printed.", code="checks", fields=new
        )


def _decide(actor: Actor, case: Case, values: dict[str, Any]) -> bool:
    actor.require(Right.REVIEW)
    asked = next((task for task in case.open_tasks if task.kind == FIELD.name), None)
    if not _record(actor, case, values, asked):
        return False
    if asked and not case.flagged:
        tasks.close(asked, actor, {"action": "confirm", "params": {}})
    return True


def _record(actor: Actor, case: Case, values: dict[str, Any], task: Task | None) -> bool:
    words = cache(lambda: pages.words(case.document))
    fields, properties = case.fields, case.type.properties
    decisions, corrected, confirmed = list[Decision](), list[str](), list[str]()
    for name, value in values.items():
        standing, schema = fields[name], properties[name]
        if value == standing.value:
            if standing.by_person:
                continue
            place = standing.source_ref
        elif schema["x-kind"] == "table":
            place = _kept_cells(standing, value)
        else:
            source = _runner_up(standing, value) or (
                grounding.locate(words(), schema["x-kind"], value) if isinstance(value, str) else None
            )
            place = {"source": source} if source else {}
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


def _runner_up(standing: Standing, value: Any) -> Any:
    return next(
        (place for other, place in standing.proposal.features.get("alternatives", []) if other == value), None
    )


def _kept_cells(standing: Standing, rows: list[dict[str, Any]]) -> dict[str, Any]:
    """A cell that was left alone keeps its place. A row is known by its content, or else by its position."""
    old = list(zip(standing.value, standing.source_ref.get("cells", []), strict=False))
    untouched: dict[str, list[dict[str, Any]]] = {}
    for row, places in reversed(old):
        untouched.setdefault(repr(sorted(row.items())), []).append(places)
    cells = []
    for number, row in enumerate(rows):
        if same := untouched.get(repr(sorted(row.items()))):
            cells.append(same.pop())
        elif len(old) == len(rows):
            was, places = old[number]
            cells.append({name: place for name, place in places.items() if was.get(name) == row.get(name)})
        else:
            cells.append({})
    return {**standing.source_ref, "cells": cells}


def _confirm_flagged(answer: Answer) -> None:
    case = answer.case
    _record(answer.actor, case, _cleaned(case, {}, case.flagged, by_hand=False), answer.task)


FIELD = TaskKind("field", requiring(fields="array"), {"confirm": _confirm_flagged})
SUBMIT = TaskKind("submit", requiring(), {"submit": note})
