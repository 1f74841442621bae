"""Automation stops by itself for a field whose audits fail, in one layout or in a whole type."""

from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from aradus import locks
from aradus.records import audit as history
from aradus.templatetags.console import words
from aradus.tenancy.actors import POLICY, Actor, Right
from pipeline.learning import calibration
from pipeline.learning.models import Audit, Pause
from pipeline.reading import schemas
from pipeline.tasks import standalone
from pipeline.tasks.kinds import Answer, Choice, Question, TaskKind, note, requiring

KIND = "automation_stopped"


def in_force() -> QuerySet[Pause]:
    return Pause.objects.filter(ended_at=None)


def fields(document_type: str, layout: str) -> set[str]:
    found = in_force().filter(Q(layout=None) | Q(layout=layout or None), document_type=document_type)
    return set(found.values_list("field", flat=True))


def title(document_type: str, field: str) -> str:
    schema = schemas.properties_for(document_type).get(field, {})
    return str(schema.get("title", words(field)))


def describe(pause: Pause) -> str:
    where = f" from {pause.layout.counterparty.name}" if pause.layout else ""
    return f"“{title(pause.document_type, pause.field)}” on {pause.document_type.replace('_', ' ')}s{where}"


def reconsider(audit: Audit) -> None:
    if audit.wrong:
        locks.hold("pauses")
    for field in audit.wrong:
        for layout in (UUID(audit.layout), None) if audit.layout else (None,):
            _reconsider(audit.document_type, field, layout)


def _reconsider(document_type: str, field: str, layout: UUID | None) -> None:
    last = Pause.objects.filter(document_type=document_type, field=field, layout=layout).order_by("id").last()
    if last and not last.ended_at:
        return
    audits = Audit.objects.filter(
        document_type=document_type, fields__contains=[field], done_at__isnull=False
    )
    audits = audits.filter(layout=str(layout)) if layout else audits
    audits = audits.filter(done_at__gt=last.ended_at) if last else audits
    latest = list(audits.order_by("-done_at")[: calibration.AUDIT_WINDOW])
    failed = [each for each in latest if field in each.wrong]
    # One template's fault does not stop a whole type. Documents with no template each count as a layout.
    spread = layout or len({each.layout or each.id for each in failed}) > 1
    if spread and calibration.has_fallen(len(latest), len(failed)):
        _stop(
            Pause(
                document_type=document_type,
                field=field,
                layout_id=layout,
                audited=len(latest),
                wrong=len(failed),
            )
        )


def _stop(pause: Pause) -> None:
    pause.save()
    said = f"{describe(pause)}: wrong in {pause.wrong} of {pause.audited} spot checks"
    history.record(POLICY, "automation.stopped", f"stopped automation for {said}", about=_about(pause))
    choices = [Choice("keep", "Keep asking for it", proposed=True), Choice("resume", "Resume automation")]
    standalone.ask(Question(KIND, f"Automation stopped for {said}", choices, key=str(pause.id)))


def _about(pause: Pause) -> UUID | None:
    return pause.layout.counterparty_id if pause.layout else None


@transaction.atomic
def resume(*, actor: Actor, pause: Pause) -> None:
    _end(actor, pause)
    standalone.withdraw(KIND, str(pause.id))


def _end(actor: Actor, pause: Pause) -> None:
    actor.require(Right.ADMINISTER)
    if in_force().filter(id=pause.id).update(ended_at=timezone.now()):
        history.record(
            actor, "automation.resumed", f"resumed automation for {describe(pause)}", about=_about(pause)
        )


def _resume(answer: Answer) -> None:
    _end(answer.actor, Pause.objects.get(id=answer.task.key))


TASK_KIND = TaskKind(KIND, requiring(), {"keep": note, "resume": _resume}, right=Right.ADMINISTER)
