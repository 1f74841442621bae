"""Documents that already wait in the inbox gain from a template that was learned after they were read.

Only a person's decision teaches, and a reading makes none, so this cannot go round in a loop.
"""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from aradus.outbox import events
from aradus.outbox.events import Payload
from aradus.records import audit
from aradus.tenancy.actors import WORKER
from intake import files
from pipeline.documents import pages as stored
from pipeline.inbox import operations as inbox
from pipeline.inbox.models import WorkItem
from pipeline.inbox.states import State, in_state
from pipeline.learning import adapting, templates
from pipeline.learning.models import Layout
from pipeline.reading import added
from pipeline.reading.inputs import formats, open_file
from pipeline.reading.interpreter import interpret
from pipeline.reading.memory import recalling, recognition
from pipeline.reading.memory.template import TAX_ID, Rule
from pipeline.reading.page import Page
from pipeline.reading.results import Reading
from pipeline.review import comments
from pipeline.runs import carrying, progress, proposing
from pipeline.runs.case import Case
from pipeline.runs.models import Run
from pipeline.runs.reading import hints_for
from pipeline.search import index
from pipeline.tasks.models import Task

MAY_GAIN = "document.may_gain_from_template"
MOST_SEARCHED = 1000
MOST_READ_AGAIN = 100
TAKEN_IN_HAND = ("item.assignee_id", comments.ACTION)
"""Audit actions. Being routed to someone by policy is not among them."""


@transaction.atomic
def find_waiting(payload: Payload) -> None:
    template = templates.of(Layout.objects.select_related("policy").get(id=payload["layout"]))
    marks = template.rules.get(TAX_ID, Rule()).usual, recognition.issuer_rule(template).usual, template.domain
    naming = {each for mark in filter(None, marks) for each in index.items_with(mark, MOST_SEARCHED)}
    for item_id in (
        _waiting().filter(id__in=naming).order_by("id").values_list("id", flat=True)[:MOST_READ_AGAIN]
    ):
        events.emit(MAY_GAIN, item=str(item_id))


def read_again(payload: Payload) -> None:
    item = _waiting().select_related("document__artifact", "run").filter(id=payload["item"]).first()
    if item is None or not _is_untouched(case := Case(item)) or _is_einvoice(case):
        return
    pages = stored.words(case.document)
    hints = hints_for(item, case.run, carrying.of(item))
    reading = added.read(
        lambda: pages, hints, lambda told: recalling.with_memory(pages, interpret(pages, told), told)
    )
    if reading.layout and _settles_a_doubt(case, adapting.adapt(reading)):
        _replace(item, reading, pages)


def _waiting() -> QuerySet[WorkItem]:
    return WorkItem.objects.filter(in_state(State.NEEDS_FIX, now=timezone.now()), flagged__gt=0)


def _is_untouched(case: Case) -> bool:
    return not (
        any(each.by_person for each in case.standings.values())
        or any(each.status == Task.Status.RESOLVED for each in case.tasks)
        or audit.history(case.item.id).filter(action__in=TAKEN_IN_HAND).exists()
    )


def _is_einvoice(case: Case) -> bool:
    artifact = case.document.artifact
    if artifact.mime == formats.XML:
        return True
    content = files.readable(artifact)
    with stored.MUPDF:
        return bool(open_file(content).attachments())


def _settles_a_doubt(case: Case, reading: Reading) -> bool:
    """Otherwise a screen that someone has open would go stale for nothing."""
    doubted = {name for name in case.flagged if "reasons" in case.fields[name].proposal.features}
    return any(not each.flagged for name, each in reading.fields.items() if name in doubted)


@transaction.atomic
def _replace(seen: WorkItem, reading: Reading, pages: list[Page]) -> None:
    """In one step, so that the item is never without a reading. Its version moves on, which a stale form meets."""
    case = Case.lock(seen.id)
    item = case.item
    if item.version != seen.version or not _waiting().filter(id=item.id).exists() or not _is_untouched(case):
        return
    progress.end_run(item)
    run = progress.open_file_run(case.document.artifact, Run.Purpose.REPROCESS, first_page=item.first_page)
    inbox.update(item, run=run)
    proposing.record(item, reading, pages, carrying.of(item))
    progress.look_again(item)
    audit.record(WORKER, "item.read_again", "read it again with its issuer's new template", about=item.id)
