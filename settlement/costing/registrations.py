from aradus.console.navigation import MenuItem, menu
from aradus.console.panels import Panel, panels
from aradus.demo import DemoPart, demo_parts
from aradus.policies.types import policy_types
from logistics.shipments.models import Shipment
from settlement.costing import console, policy

menu.register(MenuItem("Month end", "event_available", "month_end", "Accounts", 50))
panels.register(Panel("landed cost", Shipment, "costing/_card.html", console.card))
policy_types.register(policy.TYPE)
demo_parts.register(DemoPart("settlement.costing.demo.fill"))
