"""The review screen: what it shows, and what its form posts."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRefresh

from aradus.console import panels
from aradus.console.pages import page
from aradus.digests import digest
from aradus.errors import Refused
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from identity import queries as identity
from pipeline.inbox import queries as inbox
from pipeline.inbox.models import WorkItem
from pipeline.learning import outcomes
from pipeline.records import queries as records
from pipeline.review import changes, checking, comments, crops, display, entry, operations, posted
from pipeline.runs import advancing
from pipeline.runs.case import Case
from pipeline.splitting import screen as strip
from pipeline.tasks import screen as tasks

WORKING = (WorkItem.Status.NEW, WorkItem.Status.IN_PROGRESS)


def show(request: HttpRequest, item: WorkItem) -> HttpResponse:
    if item.awaits_split and "HX-Request" not in request.headers:
        return strip.show(request, item)
    case = Case(item)
    if request.method == "POST":
        return JsonResponse(_submit(request, case) if case.is_read else {"url": item.get_absolute_url()})
    if item.status in WORKING and "HX-Request" in request.headers:
        return HttpResponse(status=204)
    if "HX-Request" in request.headers:
        return HttpResponseClientRefresh()
    if item.status in WORKING or not case.is_read:
        bound = [each.business_object.get_absolute_url() for each in records.of_items([item.id])]
        history = audit.history(item.id)
        return page(request, "pipeline/unread.html", item.title, item=item, records=bound, history=history)
    return _render(request, case)


def search_parties(request: HttpRequest, item: WorkItem, task_id: UUID) -> HttpResponse:
    found = identity.search(request.GET.get("q", "")).prefetch_related("identifiers")[:6]
    choices = [(party, tasks.encode("match", {"party": str(party.id)})) for party in found]
    return render(request, "pipeline/_party_choices.html", {"task_id": task_id, "choices": choices})


def _submit(request: HttpRequest, case: Case) -> dict[str, Any]:
    form, item = request.POST, case.item
    version, entered = form.get("version", ""), posted.data(form, "values")
    try:
        operations.submit(
            actor=Actor.from_request(request),
            item_id=item.id,
            version=int(version) if version.isdecimal() else -1,
            entered=entered,
            pointed=posted.pointed(case.document, form, entered),
            replies={task.id: reply for task in case.tasks if (reply := tasks.reply(form, task))},
            despite_checks="despite_checks" in form,
        )
    except Refused as refusal:
        said = changes.since(case, form["seen"]) if refusal.code == "stale" and "seen" in form else []
        return {"refused": refusal.code, "message": str(refusal), "fields": refusal.fields, "changes": said}
    onward = _onward(request, item, was_recorded="correcting" in form)
    outcomes.add_seconds(item.id, form.get("seconds", ""))
    return {"saved": True, **onward}


def _onward(request: HttpRequest, item: WorkItem, *, was_recorded: bool) -> dict[str, Any]:
    """Where to go: a `stamp` says that it is a review screen, and whether a preloaded one is still current."""
    # Someone who came to correct a record wants to see it, not the queue.
    following = None if was_recorded else _following(request, item)
    # With a document to go on to, nobody needs to wait for the record.
    if not advancing.advance_now(item.id, recording=following is None):
        return {"url": item.get_absolute_url(), "stamp": ""}
    item.refresh_from_db()
    if following:
        stamp = _stamp(following, audit.history(following.id).count())
        return {
            "url": following.get_absolute_url(),
            "stamp": stamp,
            "done": f"{item.title} is done.",
            "back": item.get_absolute_url(),
        }
    binding = records.of_items([item.id]).first()
    messages.success(request, f"{item.title} is recorded.")
    return {"url": binding.business_object.get_absolute_url() if binding else reverse("admin:index")}


def _following(request: HttpRequest, item: WorkItem) -> WorkItem | None:
    """The screen names the items that its user has skipped, or is about to finish."""
    with posted.well_formed():
        passed = [UUID(each) for each in request.headers.get("X-Passed", "").split()]
    return inbox.next_to_review(item, Actor.from_request(request).id, passed)


def _stamp(item: WorkItem, events: int) -> str:
    return digest([str(item.id), item.version, item.status, item.wanted, events])


def _render(request: HttpRequest, case: Case) -> HttpResponse:
    item, actor = case.item, Actor.from_request(request)
    fields, history = display.fields(case.type.properties, case.fields), list(audit.history(item.id))
    rest = [field for field in fields if field.standing.settled]
    report = checking.report(case, {})
    following = None if item.status == WorkItem.Status.SUBMITTED else _following(request, item)
    return page(
        request,
        "pipeline/review.html",
        item.title,
        item=item,
        viewer=display.viewer(case.document, fields),
        attention=[
            (field, crops.around(case.document, field.source, least_width=0.4, margin=0.006))
            for field in fields
            if not field.standing.settled
        ],
        settled=[field for field in rest if not field.is_empty],
        empty=[field for field in rest if field.is_empty],
        questions=[
            tasks.question(request, task) for task in case.open_tasks if task.kind != operations.FIELD.name
        ],
        rechecked=[sentence for found in report["problems"].values() for sentence in found],
        state={
            "id": item.id,
            "url": item.get_absolute_url(),
            "draft": f"{actor.id}:{item.id}",
            "version": item.version,
            "seen": changes.last_seen(case, history),
            "stamp": _stamp(item, len(history)),
            "next": following and following.get_absolute_url(),
            "report": report,
            "tables": {field.name: _table(field) for field in fields if field.kind == "table"},
        },
        editable=actor.may(Right.REVIEW),
        records=[
            binding.business_object.get_absolute_url()
            for binding in records.of_items([item.id])
            if binding.is_primary
        ],
        panels=panels.rendered(request, item),
        may_comment=comments.may_comment(actor),
        comments=[each for each in history if each.action == comments.ACTION],
        history=[each for each in history if each.action != comments.ACTION],
        # A page that is only loaded ahead must leave the messages for the one that is shown.
        messages=[] if "X-Preload" in request.headers else messages.get_messages(request),
    )


def _table(field: display.Field) -> dict[str, Any]:
    return {
        "columns": [each._asdict() for each in field.columns],
        "rows": [
            {name: entry.as_text(value) for name, value in row.items() if value is not None}
            for row in field.standing.value
        ],
    }
