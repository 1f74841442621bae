"""Keeping budgets and their lines."""

from decimal import Decimal

from django.db import transaction

from aradus import locks, money
from aradus.errors import Conflict, Refused
from aradus.records import audit
from aradus.records import operations as records
from aradus.tenancy.actors import Actor, Right
from settlement.budgets.models import Budget, BudgetLine

LOCK = "budgets"
"""Held for every write to budget lines and links, after the bill's lock if there is one."""


@transaction.atomic
def save_budget(
    *, actor: Actor, name: str, currency: str = "", is_open: bool = True, row: Budget | None = None
) -> Budget:
    """A budget keeps its currency."""
    actor.require(Right.REVIEW)
    locks.hold(LOCK)
    budget = row or Budget(currency=currency)
    budget.name, budget.is_open = name, is_open
    if budget.currency not in money.CURRENCIES:
        raise Refused(f"“{currency}” is not a currency. Write its three-letter code.", code="invalid")
    if Budget.objects.filter(name__iexact=name).exclude(id=budget.id).exists():
        raise Conflict(f"There is a budget {name} already.", code="duplicate_budget")
    if row:
        budget.save()
    else:
        records.insert(budget)
    sentence = f"saved it as {name}, {'open' if is_open else 'closed'}" if row else "added the budget"
    audit.record(actor, "budget.saved", sentence, about=budget.id)
    return budget


@transaction.atomic
def save_line(
    *, actor: Actor, budget: Budget, description: str, planned: Decimal, row: BudgetLine | None = None
) -> BudgetLine:
    actor.require(Right.REVIEW)
    locks.hold(LOCK)
    line = row or BudgetLine(budget=budget)
    line.description, line.planned, line.made_for = description, planned, None
    line.save()
    sentence = f"planned {money.display(planned, budget.currency)} for {description}"
    audit.record(actor, "budget.line_saved", sentence, about=budget.id)
    return line


@transaction.atomic
def delete_line(*, actor: Actor, line: BudgetLine) -> None:
    actor.require(Right.REVIEW)
    locks.hold(LOCK)
    if link := line.links.first():
        raise Conflict(
            f"{line} is linked to {link.bill}. Take it off that bill first.", code="budget_line_linked"
        )
    audit.record(actor, "budget.line_deleted", f"deleted the line {line}", about=line.budget_id)
    line.delete()
