"""The form that assigns a bill's lines to budget lines, and its card on the bill's page."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from aradus import money
from aradus.console.pages import page
from aradus.errors import Refused
from aradus.tenancy.actors import Actor
from settlement import queries as bills
from settlement.budgets import itemising, queries
from settlement.budgets.itemising import Item
from settlement.budgets.models import Budget, BudgetLine
from settlement.coding import parts
from settlement.coding.console import number, posted_rows
from settlement.models import Bill

Row = tuple[int | None, str, str]
"""A bill line's position, an amount, and the id of a budget line or, for a new line, of a budget."""


def edit(request: HttpRequest, pk: UUID) -> HttpResponse:
    bill, refusal = get_object_or_404(bills.bills(), pk=pk), None
    rows, budgets = _stored_rows(bill), _offered(bill)
    if request.method == "POST":
        entered = posted_rows(request.POST, "amount", "target")
        try:
            _save(request, bill, entered, {str(budget.id) for budget in budgets})
        except Refused as refused:
            refusal, rows = refused, rows if refused.code == "stale" else entered
        else:
            messages.success(request, "Saved.")
            return redirect("admin:settlement_bill_change", pk)
    by_position: dict[int | None, list[Row]] = {}
    for row in rows:
        by_position.setdefault(row[0], []).append(row)
    lines: list[Any] = [
        (part, by_position.get(part.position, [(part.position, "", "")])) for part in parts.of(bill.head)
    ]
    lines += [(None, by_position[None])] if None in by_position else []
    context: dict[str, Any] = {"bill": bill, "lines": lines, "budgets": budgets.items(), "refusal": refusal}
    return page(request, "budgets/itemise.html", f"Budgets for {bill}", **context)


def _stored_rows(bill: Bill) -> list[Row]:
    return [
        (position, money.plain(amount, bill.currency), str(link.line_id))
        for link in bill.budget_links.all()
        for position, amount in link.amounts
    ]


def _offered(bill: Bill) -> dict[Budget, list[BudgetLine]]:
    ours = Q(id__in=bill.budget_links.values("line__budget"))
    budgets = Budget.objects.filter(Q(is_open=True, currency=bill.currency) | ours).order_by("name")
    offered: dict[Budget, list[BudgetLine]] = {budget: [] for budget in budgets}
    for line in BudgetLine.objects.filter(
        Q(links=None) | Q(links__bill=bill), budget__in=offered
    ).select_related("budget"):
        offered[line.budget].append(line)
    return offered


def _save(request: HttpRequest, bill: Bill, rows: list[Row], budget_ids: set[str]) -> None:
    """The form shows all of the bill's links, so one that it no longer names is taken off."""
    try:
        items = [
            Item(position, None, UUID(target), amount)
            if target in budget_ids
            else Item(position, UUID(target), None, amount)
            for position, amount, target in rows
            if target
        ]
    except ValueError as error:
        raise Refused("Choose each budget line from its list.", code="invalid") from error
    itemising.itemise(
        actor=Actor.from_request(request),
        bill=bill,
        items=items,
        replace=True,
        unlink=list(bill.budget_links.values_list("line", flat=True)),
        revision_no=number(request.POST.get("revision", "")),
    )


def card(bill: Bill) -> dict[str, Any]:
    links = queries.links_of(bill)
    if not links and not (queries.takes_budgets(bill) and Budget.objects.filter(is_open=True).exists()):
        return {}
    return {"bill": bill, "links": links, "remaining": queries.remaining(bill, links)}
