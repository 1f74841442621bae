"""The second stage: ask what is still open or, when nothing is, write the record.

It works from the stored decisions alone, so it may run any number of times and after any change.
"""

import logging
from datetime import date
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from aradus.outbox.events import Payload
from aradus.records import audit
from aradus.tenancy.actors import WORKER
from pipeline.inbox import operations as inbox
from pipeline.inbox.models import WorkItem
from pipeline.learning import recorded
from pipeline.linking.binding import Linking
from pipeline.reading.values import terms
from pipeline.records import operations as records
from pipeline.records import orphaning
from pipeline.rules import checks, routing
from pipeline.runs import autonomy, progress
from pipeline.runs.case import Case
from pipeline.runs.models import Run
from pipeline.tasks import asking
from pipeline.tasks.kinds import Choice, Question

logger = logging.getLogger(__name__)

SUBMIT = Question("submit", "Ready to be recorded", [Choice("submit", "Record it", proposed=True)])
LEFT_TO_THE_QUEUE = "Item %s is left to the queue after %s."
AT_REST = (WorkItem.Status.SUBMITTED, WorkItem.Status.ERROR)


def on_decision(payload: Payload) -> None:
    advance(payload["item"])


@transaction.atomic
def advance(item_id: UUID | str, *, recording: bool = True) -> bool:
    """Says whether nothing is left to ask. Without `recording`, the record is left to the queue."""
    return _advance(Case.lock(item_id), recording=recording)


def advance_or_queue(item: WorkItem) -> None:
    """For the holder of the item's lock, whose own writes must outlast a failure here."""
    try:
        with transaction.atomic():
            _advance(Case(item), recording=True)
    except Exception as error:
        logger.warning(LEFT_TO_THE_QUEUE, item.id, type(error).__name__)
        progress.look_again(item)  # The queue retries it, and shows the cause if it lasts.


def _advance(case: Case, *, recording: bool) -> bool:
    if not case.is_read or case.item.status in AT_REST or case.item.deleted_at:
        return case.item.status == WorkItem.Status.SUBMITTED
    if case.values["document_type"] != case.document.document_type:
        inbox.update(case.item, forced_type=case.values["document_type"])
        progress.read_again(case.item)
        return False
    linking = Linking(case)
    plan = _examine(case, linking)
    asking.reconcile(case.item, case.tasks, case.questions)
    shown = {**_headline(case), "goods_on": linking.goods_on}
    if case.questions:
        progress.set_status(case.run, Run.Status.WAITING_REVIEW)
        reopened = {"archived_at": None} if case.item.status == WorkItem.Status.IN_PROGRESS else {}
        inbox.update(case.item, status=WorkItem.Status.AWAITING_REVIEW, **reopened, **shown)
        routing.route(case)
    elif recording:
        linking.record(records.materialize(case, case.type.effect, plan))
        progress.set_status(case.run, Run.Status.COMPLETED)
        inbox.update(case.item, status=WorkItem.Status.SUBMITTED, archived_at=timezone.now(), **shown)
        recorded.learn_from(case)
    return not case.questions


def _examine(case: Case, linking: Linking) -> Any:
    """Gathers every question on the case, and returns the plan for its record."""
    plan = _plan(case)
    if autonomy.reconsider(case):
        plan = _plan(case)
    if _repeats_its_record(case):
        case.questions = []  # The record stays as it is, whatever has arrived since.
    case.questions += linking.examine()
    checks.examine(case)
    orphaning.examine(case)
    if not case.policy("autonomy")["write_records"] and not case.answered(SUBMIT.kind):
        case.ask(SUBMIT)
    return plan


def _repeats_its_record(case: Case) -> bool:
    """It was read again, and says just what its record was written from."""
    if case.run.purpose != Run.Purpose.REPROCESS or case.flagged or not case.type.effect:
        return False
    return records.is_written(case, case.type.effect)


def _plan(case: Case) -> Any:
    case.questions = [_about_fields(case)] if case.flagged else []
    return case.type.effect and case.type.effect.examine(case)


def advance_now(item_id: UUID, *, recording: bool = True) -> bool:
    """Spares a person the wait for a worker. The same step is already queued, and is retried there."""
    try:
        return advance(item_id, recording=recording)
    except Exception as error:
        logger.warning(LEFT_TO_THE_QUEUE, item_id, type(error).__name__)
        return False


def give_up(payload: Payload, cause: str) -> None:
    item = inbox.lock(payload["item"])
    if item.status != WorkItem.Status.SUBMITTED:
        failure = f"Its record could not be written. {cause}"
        inbox.update(item, status=WorkItem.Status.ERROR, failure_code="recording_failed", failure=failure)
        audit.record(WORKER, "item.failed", f"could not write its record: {cause}", about=item.id)


def on_retry(payload: Payload) -> None:
    progress.retry(inbox.lock(payload["item"]))


def _about_fields(case: Case) -> Question:
    titles = [case.type.properties[name]["title"].lower() for name in case.flagged]
    named = ", ".join(titles[:3]) + (f" and {len(titles) - 3} more" if len(titles) > 3 else "")
    choices = [Choice("confirm", "The values are right", proposed=True)]
    return Question("field", f"Check the {named}", choices, payload={"fields": case.flagged})


def _headline(case: Case) -> dict[str, Any]:
    values = case.values
    shown = {column: values.get(name) for column, name in case.type.headline._asdict().items()}
    issued_on = values.get("invoice_date") and date.fromisoformat(values["invoice_date"])
    discount_until = terms.discount_until(issued_on, values.get("payment_terms") or "")
    return {
        **shown,
        "discount_until": discount_until
        if discount_until and discount_until >= timezone.localdate()
        else None,
        **{column: shown[column] or "" for column in ("counterparty_name", "number", "currency")},
        "document_type": case.type.name,
        "flagged": len(case.flagged),
        "questions": sum(question is not SUBMIT for question in case.questions),
        "wanted": " · ".join(question.summary for question in case.questions),
    }
