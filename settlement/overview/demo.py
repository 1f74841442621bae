"""A small chart of accounts and a budget for the demo organization."""

from decimal import Decimal

from aradus.tenancy.actors import Actor
from settlement.budgets import planning
from settlement.coding import chart
from settlement.coding.models import Code

CODES = {
    Code.Kind.ACCOUNT: {"5000": "Goods for resale", "5100": "Freight", "7500": "Office costs"},
    Code.Kind.COST_CENTRE: {"WH": "Warehouse", "HQ": "Head office"},
}
PLANNED = {"Packaging": 4000, "Workwear": 1500}


def fill(actor: Actor) -> None:
    for kind, names in CODES.items():
        for code, name in names.items():
            chart.save_code(actor=actor, kind=kind, code=code, name=name)
    budget = planning.save_budget(actor=actor, name="Warehouse", currency="GBP")
    for description, planned in PLANNED.items():
        planning.save_line(actor=actor, budget=budget, description=description, planned=Decimal(planned))
