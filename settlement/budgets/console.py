"""The form that assigns a bill's lines to budget lines, and its card on the bill's page."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from aradus import money
from aradus.console.forms import number
from aradus.console.pages import page
from aradus.errors import Refused
from aradus.tenancy.actors import Actor
from settlement import queries as bills
from settlement.budgets import itemising, queries
from settlement.budgets.itemising import Item
from settlement.budgets.models import Budget, BudgetLine, BudgetLink
from settlement.coding import parts
from settlement.coding.console import posted_rows
from settlement.models import Bill

Row = tuple[int | None, str, str]
"""A bill line's position, an amount, and the id of a budget line or, for a new line, of a budget."""


def edit(request: HttpRequest, pk: UUID) -> HttpResponse:
    bill, refusal = get_object_or_404(bills.bills(), pk=pk), None
    rows, budgets = _stored_rows(bill), offered(bill, bill.currency)
    if request.method == "POST":
        entered = posted_rows(request.POST, "amount", "target")
        try:
            _save(request, bill, items(entered, budgets))
        except Refused as refused:
            refusal, rows = refused, rows if refused.code == "stale" else entered
        else:
            messages.success(request, "Saved.")
            return redirect(bill)
    return page(
        request,
        "budgets/itemise.html",
        f"Budgets for {bill}",
        bill=bill,
        currency=bill.currency,
        lines=lines(parts.of(bill.head), rows),
        budgets=budgets.items(),
        refusal=refusal,
    )


def lines(shown: list[parts.Part], rows: list[Row]) -> list[Any]:
    """For budgets/_rows.html."""
    by_position: dict[int | None, list[Row]] = {}
    for row in rows:
        by_position.setdefault(row[0], []).append(row)
    found = [(part, by_position.get(part.position, [(part.position, "", "")])) for part in shown]
    return [*found, (None, by_position[None])] if None in by_position else found


def _stored_rows(bill: Bill) -> list[Row]:
    return [
        (position, money.plain(amount, bill.currency), str(link.line_id))
        for link in bill.budget_links.all()
        for position, amount in link.amounts
    ]


def offered(bill: Bill | None, currency: str) -> dict[Budget, list[BudgetLine]]:
    ours = BudgetLink.objects.filter(bill=bill)
    usable = Q(is_open=True, currency=currency) | Q(id__in=ours.values("line__budget"))
    found: dict[Budget, list[BudgetLine]] = {
        each: [] for each in Budget.objects.filter(usable).order_by("name")
    }
    free = BudgetLine.objects.filter(Q(links=None) | Q(links__in=ours), budget__in=found)
    for line in free.select_related("budget"):
        found[line.budget].append(line)
    return found


def items(rows: list[Row], budgets: Iterable[Budget]) -> list[Item]:
    budget_ids = {str(each.id) for each in budgets}
    try:
        return [
            Item(position, None, UUID(target), amount)
            if target in budget_ids
            else Item(position, UUID(target), None, amount)
            for position, amount, target in rows
            if target
        ]
    except ValueError as error:
        raise Refused("Choose each budget line from its list.", code="invalid") from error


def _save(request: HttpRequest, bill: Bill, entered: list[Item]) -> None:
    """The form shows all of the bill's links, so one that it no longer names is taken off."""
    itemising.itemise(
        actor=Actor.from_request(request),
        bill=bill,
        items=entered,
        replace=True,
        unlink=list(bill.budget_links.values_list("line", flat=True)),
        revision_no=number(request.POST.get("revision", "")),
    )


def card(bill: Bill) -> dict[str, Any]:
    links = queries.links_of(bill)
    if not links and not (queries.takes_budgets(bill) and Budget.objects.filter(is_open=True).exists()):
        return {}
    return {"bill": bill, "links": links, "remaining": queries.remaining(bill, links)}
