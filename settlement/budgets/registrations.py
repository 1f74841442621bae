from aradus.console.navigation import MenuItem, menu
from aradus.console.panels import Panel, panels
from settlement.budgets import console
from settlement.models import Bill

menu.register(MenuItem("Budgets", "savings", "admin:settlement_budget_changelist", "Accounts", 60))
panels.register(Panel("budgets", Bill, "budgets/_card.html", console.card))
