"""The card of a document's matches, and the page on which one is changed."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from aradus.console.pages import attempt, page
from aradus.tenancy.actors import Actor
from identity import queries
from identity.resolution.lookup import look_up
from pipeline.inbox.models import WorkItem
from pipeline.parties import correcting
from pipeline.parties.correcting import Match
from pipeline.parties.settling import OWN
from pipeline.runs import advancing
from pipeline.runs.case import Case


def rows(request: HttpRequest, item: WorkItem) -> HttpResponse:
    context = {"item": item, "matches": correcting.matches(Case(item))}
    return render(request, "identity/_match_rows.html", context)


def change(request: HttpRequest, item: WorkItem, subject: str) -> HttpResponse:
    case = Case(item)
    match = next((each for each in correcting.matches(case) if each.subject == subject), None)
    if match is None:
        raise Http404
    if choice := request.POST.get("choice"):
        action = choice if choice in ("create", "none") else "match"
        params = {match.kind: choice, "remember": request.POST.get("remember", "no")}
        actor = Actor.from_request(request)
        if attempt(
            request,
            lambda: correcting.correct(
                actor=actor, item_id=item.id, subject=subject, action=action, params=params
            ),
            "The match is changed.",
        ):
            advancing.advance_now(item.id)
            return redirect(item)
    options = _options(match, request.GET.get("q", ""))
    return page(
        request, "identity/match.html", f"{match.label} of {item.title}", match=match, options=options
    )


def _options(match: Match, text: str) -> list[Any]:
    if match.subject == OWN:
        return queries.own_entities()
    if text:
        return list((queries.search if match.kind == "party" else queries.search_products)(text)[:10])
    return [each.record for each in look_up(match.kind, match.name, match.code).candidates]
