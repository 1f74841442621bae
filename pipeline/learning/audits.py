"""A spot check's page and its answer. A correction is decided on the document, and so reaches its record."""

from typing import Any

from django.utils import timezone

from aradus.errors import Refused
from aradus.tenancy.actors import ActorType
from pipeline.learning import outcomes, pauses, sampling
from pipeline.learning.models import Audit
from pipeline.proposals import standing
from pipeline.proposals.standing import Standing
from pipeline.review import display, entry
from pipeline.review import operations as review
from pipeline.runs.case import Case
from pipeline.tasks.kinds import Answer, Json, TaskKind, requiring
from pipeline.tasks.models import Task


def _audit(task: Task) -> Audit:
    return Audit.objects.select_related("run__document").get(id=task.key)


def _fields(audit: Audit) -> dict[str, Standing]:
    return standing.fields(standing.of_run(audit.run_id))


def _confirm(answer: Answer) -> Json:
    """The answer's parameters are corrections, by field."""
    audit = _audit(answer.task)
    assert audit.run.document is not None
    item_id = audit.run.document.item_id
    if corrections := _corrections(answer, Case.lock(item_id), _fields(audit)):
        review.review(actor=answer.actor, item_id=item_id, corrections=corrections, confirmed=())
    audit.wrong = [name for name, each in _fields(audit).items() if name in audit.fields and each.corrected]
    audit.done_at = timezone.now()
    audit.save(update_fields=["wrong", "done_at"])
    pauses.reconsider(audit)
    if (case := Case.lock(item_id)).item.run_id == audit.run_id:
        outcomes.count(case, outcomes.of(case))
    return {"wrong": audit.wrong}


def _corrections(answer: Answer, case: Case, audited: dict[str, Standing]) -> Json:
    """Only what differs from the proposal, so that a form left open never undoes a colleague's correction."""
    corrections = {}
    for name, entered in answer.params.items():
        if name not in audited or name not in case.type.properties:
            raise Refused(f"This document has no field {name}.", code="invalid")
        schema, proposed = case.type.properties[name], audited[name].proposal.proposed
        try:
            value = entry.clean(
                name,
                schema,
                entered,
                current=proposed,
                currency=case.values.get("currency") or "",
                by_hand=answer.actor.type == ActorType.USER,
            )
        except ValueError as error:
            raise Refused(f"{schema['title']}: {error}", code="invalid", fields={name: str(error)}) from error
        if value != proposed:
            corrections[name] = value
    return corrections


def _context(task: Task) -> dict[str, Any]:
    audit = _audit(task)
    assert audit.run.document is not None
    properties = Case(audit.run.document.item).type.properties
    fields = display.fields(
        properties, {name: each for name, each in _fields(audit).items() if name in audit.fields}
    )
    return {
        "viewer": display.viewer(audit.run.document, fields),
        "printed": [each for each in fields if not each.is_empty],
        "absent": [each for each in fields if each.is_empty and each.kind != "table"],
        "wrong": [each.title for each in fields if each.name in audit.wrong],
    }


TASK_KIND = TaskKind(
    sampling.KIND,
    requiring(fields="array"),
    {"confirm": _confirm},
    context=_context,
    page="pipeline/learning/audit.html",
)
