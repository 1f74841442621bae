"""The admin's policy screens: everything at a glance, one type's rules, and one rule's form."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils import timezone

from aradus.console import searching
from aradus.console.access import for_admins
from aradus.console.pages import page
from aradus.errors import Refused
from aradus.policies import cascade, conditions, forms, operations, queries
from aradus.policies.cascade import Scope
from aradus.policies.types import PolicyType, policy_types
from aradus.policies.wording import Wording, rule_url
from aradus.tenancy.actors import Actor

AT_A_GLANCE = 5
PAGE_SIZE = 50


def overview(request: HttpRequest) -> HttpResponse:
    policies, cards = queries.today(), []
    day = policies.snapshot.day
    for kind in (each for each in policy_types if not each.page):
        wording, versions = Wording(kind), queries.versions(kind.name)
        states = cascade.states(versions, day)
        exceptions = [
            rule
            for rule in versions
            if states[rule.version] == "Scheduled" or (states[rule.version] == "In force" and any(rule.scope))
        ]
        cards.append(
            {
                "kind": kind,
                "verdicts": wording.verdicts(policies, Scope()),
                "exceptions": wording.said(exceptions[:AT_A_GLANCE], day),
                "more": max(len(exceptions) - AT_A_GLANCE, 0),
            }
        )
    elsewhere = [each for each in policy_types if each.page]
    return page(request, "policies/overview.html", "Policies", cards=cards, elsewhere=elsewhere)


def rules(request: HttpRequest, name: str) -> HttpResponse:
    kind, day = _kind(name), timezone.localdate()
    versions = queries.versions(name)
    states = cascade.states(versions, day)
    # What counts now comes first, and the past after it.
    versions.sort(key=lambda rule: states[rule.version] not in cascade.STANDING)
    shown = Paginator(versions, PAGE_SIZE).get_page(request.GET.get("page"))
    said = [each._replace(state=states[each.rule.version]) for each in Wording(kind).said(list(shown), day)]
    form = forms.ScopeForm(kind, request.GET)
    return page(request, "policies/rules.html", kind.label, kind=kind, form=form, versions=said, shown=shown)


def search(request: HttpRequest, name: str) -> HttpResponse:
    find = conditions.conditions[name].search if name in conditions.conditions else None
    if find is None:
        raise Http404
    return searching.options(request, find, blank="Any")


def rule(request: HttpRequest, name: str) -> HttpResponse:
    kind = _kind(name)
    where = forms.ScopeForm(kind, request.GET)
    if not where.is_valid():
        raise Http404
    if request.method != "POST":
        return _editor(request, kind, where.scope)
    try:
        done = _save(request, kind, where.scope)
    except Refused as refusal:
        return _editor(request, kind, where.scope, refusal)
    messages.success(request, done)
    return redirect("policy_rules", name)


def _kind(name: str) -> PolicyType:
    if name not in policy_types or policy_types[name].page:
        raise Http404
    return policy_types[name]


def _save(request: HttpRequest, kind: PolicyType, scope: Scope) -> str:
    common: dict[str, Any] = {"actor": Actor.from_request(request), "policy_type": kind.name, "scope": scope}
    if "withdraw" in request.POST:
        operations.set_rule(**common, definition={})
        return "The rule is withdrawn."
    dates, definition = forms.DatesForm(request.POST), forms.entered(kind, request.POST)
    if not dates.is_valid():
        raise Refused("Write the days like 2026-03-04.", code="invalid")
    if not definition and not queries.versions(kind.name, scope):
        raise Refused("Tick at least one option to set.", code="invalid")
    operations.set_rule(**common, definition=definition, **dates.cleaned_data)
    return "The rule is saved. Documents that arrived before keep the rules that they came under."


def _editor(
    request: HttpRequest, kind: PolicyType, scope: Scope, refusal: Refused | None = None
) -> HttpResponse:
    policies, wording = queries.today(), Wording(kind)
    versions = wording.said(queries.versions(kind.name, scope), policies.snapshot.day)
    latest = next((each.rule for each in versions if each.state in cascade.STANDING), None)
    own = forms.entered(kind, request.POST) if refusal else latest.definition if latest else {}
    inputs = forms.options_form(kind, policies.options(kind.name, scope, inherited=True) | own)
    rows = [
        {
            "inherited": verdict,
            "input": inputs[name],
            "is_set": name in own,
            "error": refusal and refusal.fields.get(name),
        }
        for verdict in wording.verdicts(policies, scope, inherited=True)
        if (name := verdict.option.name) in kind.by_field or not scope.field_path
    ]
    return page(
        request,
        "policies/rule.html",
        f"{kind.label} rule",
        kind=kind,
        url=rule_url(kind, scope),
        where=conditions.described([scope])[scope],
        rows=rows,
        dates=forms.DatesForm(
            request.POST if refusal else None, initial=latest._asdict() if latest else None
        ),
        stands=latest is not None,
        versions=versions,
        refusal=refusal,
    )


urlpatterns = [
    path("", for_admins(overview), name="policies"),
    path("search/<slug:name>/", for_admins(search), name="policy_search"),
    path("<slug:name>/", for_admins(rules), name="policy_rules"),
    path("<slug:name>/rule/", for_admins(rule), name="policy_rule"),
]
