"""The page that says which rule applies to a document, and why."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from aradus.console.pages import page
from aradus.policies import conditions, queries
from aradus.policies.cascade import Scope
from aradus.policies.types import PolicyType, policy_types
from aradus.policies.wording import Wording, rule_url
from pipeline.inbox.models import WorkItem
from pipeline.reprocessing.operations import obstacle_to
from pipeline.runs.case import Case


def show(request: HttpRequest, item: WorkItem) -> HttpResponse:
    case = Case(item)
    if not case.is_read:
        return redirect(item)
    snapshot = case.policies.snapshot
    return page(
        request,
        "policies/why.html",
        f"Rules for {item.title}",
        item=item,
        scope=case.scope,
        situation=conditions.described([case.scope])[case.scope],
        snapshot=snapshot,
        is_dated=(snapshot.version, snapshot.day) != (queries.latest_version(), timezone.localdate()),
        may_read_again=not obstacle_to(item),
        cards=[_card(case, kind) for kind in policy_types if not kind.page],
    )


def _card(case: Case, kind: PolicyType) -> dict[str, Any]:
    wording, scope = Wording(kind), case.scope
    singled_out = {rule.scope.field_path for rule in case.policies.rules(kind.name, scope.counterparty_id)}
    by_field = {
        schema["title"]: [
            verdict
            for verdict in wording.verdicts(case.policies, scope._replace(field_path=name))
            if verdict.rules and verdict.rules[0].rule.scope.field_path
        ]
        for name, schema in case.type.properties.items()
        if name in singled_out
    }
    return {
        "kind": kind,
        "verdicts": wording.verdicts(case.policies, scope),
        "by_field": [(title, verdicts) for title, verdicts in by_field.items() if verdicts],
        "for_counterparty": rule_url(kind, Scope(counterparty_id=scope.counterparty_id)),
    }
