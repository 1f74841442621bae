"""The review screen: what it shows, and what its form posts."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from aradus.console.pages import page, record_url
from aradus.errors import Refused
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from identity import queries as identity
from pipeline.inbox import queries as inbox
from pipeline.inbox.models import WorkItem
from pipeline.records import queries as records
from pipeline.review import display, operations
from pipeline.runs import advancing
from pipeline.runs.case import Case
from pipeline.tasks import screen as tasks

WORKING = (WorkItem.Status.NEW, WorkItem.Status.IN_PROGRESS)


def show(request: HttpRequest, item: WorkItem) -> HttpResponse:
    case = Case(item)
    if request.method == "POST" and case.is_read:
        return _submit(request, case)
    if item.status in WORKING and "HX-Request" in request.headers:
        return HttpResponse(status=204)
    if "HX-Request" in request.headers:
        return HttpResponse(headers={"HX-Refresh": "true"})
    if item.status in WORKING or not case.is_read:
        return page(request, "pipeline/unread.html", item.title, item=item, history=audit.history(item.id))
    return _render(request, case)


def search_parties(request: HttpRequest, item: WorkItem, task_id: UUID) -> HttpResponse:
    found = identity.search(request.GET.get("q", "")).prefetch_related("identifiers")[:6]
    choices = [(party, tasks.encode("match", {"party": str(party.id)})) for party in found]
    return render(request, "pipeline/_party_choices.html", {"task_id": task_id, "choices": choices})


def _submit(request: HttpRequest, case: Case) -> HttpResponse:
    version = request.POST.get("version", "")
    try:
        operations.submit(
            actor=Actor.from_request(request),
            item_id=case.item.id,
            version=int(version) if version.isdecimal() else -1,
            entered=_entered(case, request.POST),
            replies={task.id: reply for task in case.tasks if (reply := tasks.reply(request.POST, task))},
            despite_checks="despite_checks" in request.POST,
        )
    except Refused as refusal:
        return _render(request, case, refusal)
    advancing.advance_now(case.item.id)
    return _onward(request, WorkItem.objects.get(id=case.item.id))


def _onward(request: HttpRequest, item: WorkItem) -> HttpResponse:
    if item.status != WorkItem.Status.SUBMITTED:
        return redirect("admin:pipeline_workitem_change", item.id)
    messages.success(request, f"{item.title} is recorded.")
    if following := inbox.next_to_review(after=item):
        return redirect("admin:pipeline_workitem_change", following.id)
    binding = records.of_items([item.id]).first()
    return redirect(record_url(binding.business_object) if binding else "admin:pipeline_workitem_changelist")


def _entered(case: Case, form: QueryDict) -> dict[str, Any]:
    entered: dict[str, Any] = {}
    for name, schema in case.type.properties.items():
        if name not in form:
            continue
        if schema["x-kind"] == "table":
            columns = {column: form.getlist(f"{name}.{column}") for column in schema["items"]["properties"]}
            entered[name] = [
                dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=False)
            ]
        else:
            entered[name] = form[name]
    return entered


def _render(request: HttpRequest, case: Case, refusal: Refused | None = None) -> HttpResponse:
    item, actor = case.item, Actor.from_request(request)
    fields = display.fields(case.type.properties, case.fields)
    # After a colleague's change the stored values are shown, or this form would silently undo theirs.
    if refusal and refusal.code != "stale":
        entered = _entered(case, request.POST)
        for field in fields:
            field.entered, field.error = entered.get(field.name), refusal.fields.get(field.name, "")
    attention = [field for field in fields if field.reading.flagged or field.error]
    rest = [field for field in fields if not (field.reading.flagged or field.error)]
    return page(
        request,
        "pipeline/review.html",
        item.title,
        item=item,
        viewer=display.viewer(case.document, fields),
        attention=attention,
        settled=[field for field in rest if not field.is_empty],
        empty=[field for field in rest if field.is_empty],
        questions=[
            tasks.question(request, task) for task in case.open_tasks if task.kind != operations.FIELD.name
        ],
        refusal=refusal,
        editable=actor.may(Right.REVIEW),
        records=[record_url(binding.business_object) for binding in records.of_items([item.id])],
        history=audit.history(item.id),
    )
