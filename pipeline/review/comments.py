"""Notes between colleagues. A comment is an audit event, so it cannot be edited and shows on the record too."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from aradus.errors import Refused
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from pipeline.inbox.models import WorkItem

ACTION = "item.commented"
LONGEST = 2000


def may_comment(actor: Actor) -> bool:
    return actor.may(Right.REVIEW) or actor.may(Right.APPROVE)


def comment(*, actor: Actor, item: WorkItem, text: str) -> None:
    if not may_comment(actor):
        actor.require(Right.REVIEW)
    text = "\n".join(text.replace("\0", "").strip().splitlines())
    if not 0 < len(text) <= LONGEST:
        raise Refused(f"A comment takes from 1 to {LONGEST:,} characters.", code="invalid")
    audit.record(actor, ACTION, f"commented: “{text}”", about=item.id, after=text)


def add(request: HttpRequest, item: WorkItem) -> HttpResponse:
    refusal = ""
    try:
        comment(actor=Actor.from_request(request), item=item, text=request.POST.get("comment", ""))
    except Refused as error:
        refusal = str(error)
    context = {"comments": audit.history(item.id).filter(action=ACTION), "refusal": refusal}
    return render(request, "pipeline/_comments.html", context)
