from aradus.console.navigation import MenuItem, menu
from aradus.console.panels import Panel, panels
from aradus.imports.kinds import import_kinds
from aradus.outbox.events import Subscriber, subscribers
from settlement.coding import chart, console, importing
from settlement.models import Bill

menu.register(MenuItem("Coding", "account_tree", "bills_to_code", "Accounts", 10))
import_kinds.register(*importing.KINDS)
panels.register(Panel("coding", Bill, "coding/_card.html", console.card))
subscribers.register(
    Subscriber("Hand on a merged party's coding rules", "party.merged", chart.on_party_merged)
)
