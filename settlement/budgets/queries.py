from decimal import Decimal

from django.db.models import Case, F, QuerySet, Sum, When

from settlement.budgets.models import Budget, BudgetLine, BudgetLink
from settlement.models import ZERO, Bill

CANCELLED = (Bill.State.REJECTED, Bill.State.VOID, Bill.State.WITHDRAWN)


def _billed(link: str) -> Case:
    """A credit note gives money back, and a cancelled bill counts for nothing."""
    return Case(
        When(**{f"{link}__bill__state__in": CANCELLED}, then=ZERO),
        When(**{f"{link}__bill__doc_class": Bill.Class.CREDIT_NOTE}, then=-F(f"{link}__amount")),
        default=F(f"{link}__amount"),
    )


def budgets() -> QuerySet[Budget]:
    # A line has at most one link, so the join repeats no line.
    return Budget.objects.annotate(
        planned=Sum("lines__planned", default=ZERO), billed=Sum(_billed("lines__links"), default=ZERO)
    ).annotate(left=F("planned") - F("billed"))


def lines() -> QuerySet[BudgetLine]:
    linked = {"bill_id": F("links__bill"), "bill_number": F("links__bill__number")}
    return BudgetLine.objects.select_related("budget").annotate(
        billed=_billed("links"), supplier=F("links__bill__counterparty__name"), **linked
    )


def links_of(bill: Bill) -> list[BudgetLink]:
    return list(bill.budget_links.select_related("line__budget"))


def remaining(bill: Bill, links: list[BudgetLink]) -> Decimal:
    return bill.head.total - sum((each.amount for each in links), ZERO)


def takes_budgets(bill: Bill) -> bool:
    return bill.direction == Bill.Direction.PAYABLE and bill.doc_class != Bill.Class.PROFORMA
