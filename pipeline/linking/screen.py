"""The card of a document's links, and the page on which one is changed."""

from typing import Any
from uuid import UUID

from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path

from aradus.console.pages import attempt, page
from pipeline.api import results
from pipeline.inbox.models import WorkItem
from pipeline.linking import clues, queries
from pipeline.linking.api import RelinkSerializer, relink
from pipeline.linking.linkables import linkables


def card(item: WorkItem) -> dict[str, Any]:
    kinds = [each.name for each in linkables if each.takes(item.document_type)]
    return {"item": item, "links": queries.links_of(item), "kinds": kinds}


def change(request: HttpRequest, pk: UUID, kind: str) -> HttpResponse:
    item = get_object_or_404(results.extractions(), pk=pk)
    posted = RelinkSerializer(data={**request.GET.dict(), **request.POST.dict(), "kind": kind})
    if kind not in linkables or not posted.is_valid():
        raise Http404
    if request.method == "POST" and attempt(
        request, lambda: relink(request, item, posted.validated_data), "The link is changed."
    ):
        return redirect(item)
    linkable, text = linkables[kind], "".join(filter(str.isprintable, request.GET.get("q", "")))
    wanted = {each: [key] for each, key in (clues.number(each, text) for each in linkable.kinds) if key}
    found = sorted(linkable.targets(wanted, ()), key=lambda each: each.record.id, reverse=True)
    ending = next(
        (each for each in queries.links_of(item) if each["record"] == request.GET.get("instead_of")), None
    )
    return page(
        request, "linking/change.html", f"Link {item.title}", kind=kind, found=found[:20], ending=ending
    )


urlpatterns = [
    path("pipeline/workitem/<uuid:pk>/links/<str:kind>/", admin.site.admin_view(change), name="change_link"),
]
