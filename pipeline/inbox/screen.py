"""The inbox: its tabs and live rows, acting on them, and uploading."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme

from aradus.console.pages import attempt, page
from aradus.errors import Refused
from aradus.tenancy.actors import Actor
from intake.models import Delivery
from intake.operations import Arrival
from pipeline.channels import hints
from pipeline.channels.messages import take
from pipeline.inbox import queries, triage
from pipeline.inbox.forms import FilterForm, TriageForm
from pipeline.inbox.models import WorkItem
from pipeline.reading.inputs.limits import MAX_BYTES
from pipeline.runs import receiving

PAGE_SIZE = 50
LAST_CHANGE, UNDO_OFFER = "inbox_last_change", "inbox_undo_offer"


def _tab(request: HttpRequest) -> str:
    tab = request.GET.get("tab", "")
    return tab if tab in queries.TABS else "Open"


def listed(request: HttpRequest) -> QuerySet[WorkItem]:
    return queries.listed(_tab(request), FilterForm(request.GET).condition())


def show(request: HttpRequest) -> HttpResponse:
    tab, filters = _tab(request), FilterForm(request.GET)
    number, narrowed = filters.cleaned_data.get("page") or 1, filters.condition()
    rows = list(queries.listed(tab, narrowed)[(number - 1) * PAGE_SIZE : number * PAGE_SIZE + 1])
    context: dict[str, Any] = {
        "tab": tab,
        "tabs": queries.counts(narrowed),
        "items": rows[:PAGE_SIZE],
        "previous_page": number - 1,
        "next_page": number + 1 if len(rows) > PAGE_SIZE else None,
        "filters": filters,
        "narrowed": bool(narrowed),
        "holders": queries.holders(),
        "today": timezone.localdate(),
        "tomorrow": _tomorrow(),
        "working": any(row.status in (row.Status.NEW, row.Status.IN_PROGRESS) for row in rows),
    }
    if "HX-Request" in request.headers:
        return render(request, "pipeline/_inbox_rows.html", context)
    offer = request.session.pop(UNDO_OFFER, "")
    return page(
        request,
        "pipeline/inbox.html",
        "Inbox",
        opts=WorkItem._meta,
        max_bytes=MAX_BYTES,
        types=filters.catalog.labels.items(),
        undo_offer=offer,
        **context,
    )


def act(request: HttpRequest) -> HttpResponse:
    try:
        _act(request, Actor.from_request(request))
    except Refused as refusal:
        messages.error(request, str(refusal))
    back = request.GET.get("next", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if is_ours else "admin:pipeline_workitem_changelist")


def _act(request: HttpRequest, actor: Actor) -> None:
    action, form = request.POST.get("action", ""), TriageForm(request.POST)
    if action == "undo":
        if last := request.session.pop(LAST_CHANGE, None):
            triage.undo(actor=actor, change=triage.Change(*last))
            messages.success(request, "Undone.")
        return
    if not form.is_valid():
        raise Refused(" ".join(str(each[0]) for each in form.errors.values()), code="invalid")
    until = form.cleaned_data["until"] or _tomorrow()
    actions: dict[str, tuple[Callable[..., triage.Change], str]] = {
        "archive": (triage.archive, "Archived"),
        "unarchive": (triage.unarchive, "Put back"),
        "snooze": (partial(triage.snooze, until=until), "Snoozed"),
        "wake": (triage.wake, "Woke"),
        "delete": (triage.delete, "Deleted"),
        "restore": (triage.restore, "Restored"),
        "claim": (partial(triage.assign, user_id=actor.id), "Claimed"),
        "release": (partial(triage.assign, user_id=None), "Released"),
        "assign": (partial(triage.assign, user_id=form.cleaned_data["to"]), "Reassigned"),
    }
    if action not in actions:
        raise Refused("Choose what to do with the selected rows.", code="invalid")
    operation, verb = actions[action]
    change = operation(actor=actor, item_ids=form.cleaned_data["item"])
    request.session[LAST_CHANGE] = change
    request.session[UNDO_OFFER] = f"{verb} {len(change.before)} item{pluralize(len(change.before))}."


def upload(request: HttpRequest) -> HttpResponse:
    """One file a request, so that each has its own progress and a bad one stops no other."""
    try:
        if (file := request.FILES.get("file")) is None:
            raise Refused("No file was sent.", code="invalid")
        receiving.check_size(file.size or 0)
        requested = hints.requested(request.POST.get("document_type", ""), request.POST.get("shipment", ""))
        arrival = Arrival(file.read(), file.name or "", Delivery.Channel.UPLOAD, requested=requested)
        items, is_new, message = take(actor=Actor.from_request(request), arrival=arrival)
    except Refused as refusal:
        return JsonResponse({"error": str(refusal)})
    if message:
        url = message.get_absolute_url()
        note = f"{len(items) or 'No'} document{pluralize(len(items))} in it"
    else:
        url, note = items[0].get_absolute_url(), ""
    return JsonResponse({"url": url, "new": is_new, "note": note if is_new else "Received before"})


def try_again(request: HttpRequest, item: WorkItem) -> HttpResponse:
    actor, password = Actor.from_request(request), request.POST.get("password", "")
    attempt(request, lambda: receiving.try_again(actor=actor, item=item, password=password), "Trying again.")
    return redirect(item)


def _tomorrow() -> date:
    return timezone.localdate() + timedelta(days=1)
