"""The inbox: its tabs, its live rows, and uploading."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from aradus.console.pages import attempt, page
from aradus.errors import Refused
from aradus.tenancy.actors import Actor
from intake.models import Delivery
from intake.operations import Arrival
from pipeline.inbox import operations, queries
from pipeline.inbox.models import WorkItem
from pipeline.reading.inputs.limits import MAX_BYTES
from pipeline.runs import receiving

PAGE_SIZE = 50
COUNTED_UP_TO = 999


def show(request: HttpRequest) -> HttpResponse:
    tab = request.GET.get("tab", "")
    tab = tab if tab in queries.TABS else "Open"
    items = queries.items().filter(queries.in_tab(tab))
    if before := _uuid(request.GET.get("before", "")):
        items = items.filter(id__lt=before)
    rows = list(items[: PAGE_SIZE + 1])
    counts = {
        name: WorkItem.objects.filter(queries.in_tab(name))[: COUNTED_UP_TO + 1].count()
        for name in queries.TABS
    }
    context: dict[str, Any] = {
        "tab": tab,
        "tabs": {
            name: f"{COUNTED_UP_TO}+" if count > COUNTED_UP_TO else count for name, count in counts.items()
        },
        "items": rows[:PAGE_SIZE],
        "older": rows[PAGE_SIZE - 1].id if len(rows) > PAGE_SIZE else None,
        "working": any(row.state == "processing" for row in rows),
    }
    if "HX-Request" in request.headers:
        return render(request, "pipeline/_inbox_rows.html", context)
    return page(request, "pipeline/inbox.html", "Inbox", max_bytes=MAX_BYTES, **context)


def upload(request: HttpRequest) -> HttpResponse:
    """One file a request, so that each has its own progress and a bad one stops no other."""
    try:
        if (file := request.FILES.get("file")) is None:
            raise Refused("No file was sent.", code="invalid")
        receiving.check_size(file.size or 0)
        arrival = Arrival(file.read(), file.name or "", Delivery.Channel.UPLOAD)
        item, is_new = receiving.receive(actor=Actor.from_request(request), arrival=arrival)
    except Refused as refusal:
        return JsonResponse({"error": str(refusal)})
    return JsonResponse({"url": reverse("admin:pipeline_workitem_change", args=[item.id]), "new": is_new})


def try_again(request: HttpRequest, item: WorkItem) -> HttpResponse:
    actor, password = Actor.from_request(request), request.POST.get("password", "")
    attempt(request, lambda: receiving.try_again(actor=actor, item=item, password=password), "Trying again.")
    return redirect("admin:pipeline_workitem_change", item.id)


def archive(request: HttpRequest, item: WorkItem) -> HttpResponse:
    actor, archived = Actor.from_request(request), "undo" not in request.POST
    done = f"{item.title} is {'archived' if archived else 'back in the inbox'}."
    attempt(request, lambda: operations.set_archived(actor=actor, item=item, archived=archived), done)
    return redirect("admin:pipeline_workitem_changelist")


def _uuid(text: str) -> UUID | None:
    try:
        return UUID(text)
    except ValueError:
        return None
