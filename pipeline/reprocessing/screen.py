"""The page on which a document is read again, with its earlier readings."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django_htmx.http import HttpResponseClientRefresh

from aradus.console.pages import attempt, page
from aradus.tenancy.actors import Actor
from pipeline.inbox.models import WorkItem
from pipeline.reprocessing import operations, shadows
from pipeline.runs.models import Run


def show(request: HttpRequest, item: WorkItem) -> HttpResponse:
    comparison = item.comparisons.order_by("id").last()
    if "HX-Request" in request.headers:
        waiting = comparison and comparison.status == "queued"
        return HttpResponse(status=204) if waiting else HttpResponseClientRefresh()
    return page(
        request,
        "pipeline/readings.html",
        f"Readings of {item.title}",
        item=item,
        obstacle=operations.obstacle_to(item),
        comparison=comparison,
        runs=Run.objects.filter(document__item=item).select_related("document").order_by("-id"),
    )


def reprocess(request: HttpRequest, item: WorkItem) -> HttpResponse:
    actor = Actor.from_request(request)
    attempt(request, lambda: operations.reprocess(actor=actor, item_id=item.id), "Reading it again.")
    return redirect(item)


def shadow(request: HttpRequest, item: WorkItem) -> HttpResponse:
    actor = Actor.from_request(request)
    attempt(
        request, lambda: shadows.begin(actor=actor, item_id=item.id), "Nothing is changed by this reading."
    )
    return redirect("admin:readings", item.id)
