"""The strip of thumbnails on which a person settles a file's split, or changes it later."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from aradus.console.pages import page
from aradus.errors import Conflict, Refused
from aradus.tenancy.actors import Actor, Right
from pipeline.catalog import queries as catalog
from pipeline.documents import pages
from pipeline.inbox.models import WorkItem
from pipeline.reading.results import Unreadable
from pipeline.review.sources import KEPT
from pipeline.splitting import cutting, operations, parts, queries
from pipeline.splitting.operations import SPLIT
from pipeline.splitting.parts import Part
from pipeline.tasks import operations as tasks
from pipeline.tasks.models import Task

THUMBNAIL_DPI = 36
SAID = {"defer": "It waits in the inbox.", "reject": "Looking at it again more closely."}
Strip = list[dict[str, Any]]


def show(request: HttpRequest, item: WorkItem) -> HttpResponse:
    task = item.tasks.filter(kind=SPLIT.name, status=Task.Status.OPEN).first()
    if task is None and not queries.may_be_cut_again(item):
        return redirect(item)
    strip, seen = _as_proposed(item, task) if task else _as_cut(item)
    refusal = None
    if request.method == "POST":
        try:
            return _submit(request, item, task, _posted(request, len(strip)), seen)
        except Refused as refused:
            refusal = refused
            messages.error(request, str(refused))
        if refusal.code != "stale":
            starts = {each.first: each.document_type for each in _posted(request, len(strip))}
            strip = [
                each | {"starts": each["number"] in starts, "chosen": starts.get(each["number"])}
                for each in strip
            ]
    return page(
        request,
        "pipeline/split.html",
        f"Split {item.delivery.file_name if item.delivery else ''}",
        item=item,
        task=task,
        strip=strip,
        seen=seen,
        types=catalog.today().labels,
        would_orphan=refusal and refusal.code == "would_orphan",
        editable=Actor.from_request(request).may(Right.REVIEW),
    )


def _as_proposed(item: WorkItem, task: Task) -> tuple[Strip, str]:
    features = queries.proposed(item).proposal.features
    starts = {each["first"]: each["document_type"] for each in features["segments"]}
    doubts = dict(doubt for each in features["segments"] for doubt in each["doubts"])
    strip = _strip(dict(enumerate(features["turns"], 1)), starts)
    return [each | {"doubt": doubts.get(each["number"])} for each in strip], task.payload["documents"]


def _as_cut(item: WorkItem) -> tuple[Strip, str]:
    items = queries.of_file(item)
    frames = WorkItem.objects.filter(delivery=item.delivery_id, document__isnull=False).values_list(
        "document__pages"
    )
    turns = dict.fromkeys(range(1, item.page_count + 1), 0.0)
    turns |= {frame["number"]: frame["turn"] for (listed,) in frames for frame in listed}
    starts = {each.first_page: each.document_type for each in items}
    return _strip(turns, starts), parts.write(map(cutting.part_of, items))


def _strip(turns: dict[int, float], starts: dict[int, str]) -> Strip:
    labels = catalog.today().labels
    return [
        {
            "number": number,
            "quarters": round(turn / 90) % 4,
            "starts": number in starts,
            "guess": labels.get(starts.get(number, "")),
        }
        for number, turn in turns.items()
    ]


def _posted(request: HttpRequest, page_count: int) -> list[Part]:
    ticked = set(request.POST.getlist("starts"))
    starts = [number for number in range(1, page_count + 1) if number == 1 or str(number) in ticked]
    ends = [*(number - 1 for number in starts[1:]), page_count]
    return [
        Part(first, last, request.POST.get(f"type-{first}", ""))
        for first, last in zip(starts, ends, strict=True)
    ]


def _submit(
    request: HttpRequest, item: WorkItem, task: Task | None, posted: list[Part], seen: str
) -> HttpResponse:
    actor, form, documents = Actor.from_request(request), request.POST, parts.write(posted)
    action = form.get("action") or ("confirm" if documents == seen else "correct")
    if form.get("task", "") != (str(task.id) if task else ""):
        actor.require(Right.REVIEW)
        raise Conflict("Someone else answered this meanwhile. Check it again.", code="stale")
    if task:
        params = {"documents": documents} if action == "correct" else {}
        tasks.resolve(actor=actor, task=task, action=action, params=params)
    else:
        operations.resegment(
            actor=actor,
            item=item,
            documents=documents,
            seen=form.get("seen", ""),
            orphaning="orphaning" in form,
        )
    count = "one document" if len(posted) == 1 else f"{len(posted)} documents"
    messages.success(request, SAID.get(action, f"The file now holds {count}."))
    if action == "defer":
        return redirect("admin:pipeline_workitem_changelist")
    return redirect(queries.of_file(item)[0] if item.first_page else item)


def picture(request: HttpRequest, item: WorkItem, number: int, quarters: int) -> HttpResponse:
    if item.delivery is None:
        raise Http404
    dpi = THUMBNAIL_DPI if "small" in request.GET else pages.DPI
    try:
        content = pages.picture(item.delivery.artifact, number, quarters % 4 * 90, dpi)
    except (IndexError, Unreadable) as error:
        raise Http404 from error
    return HttpResponse(content, content_type="image/jpeg", headers=KEPT)


def neighbours(item: WorkItem) -> dict[str, Any]:
    """The context of the review screen's panel about the file."""
    parts = queries.of_file(item) if item.is_part else []
    return {"item": item, "parts": parts, "may_split": queries.may_be_cut_again(item)}
