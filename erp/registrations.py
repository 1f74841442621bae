from datetime import timedelta

from aradus.connectors.kinds import Connector, connectors
from aradus.console.home import FirstStep, first_steps
from aradus.console.navigation import MenuItem, menu
from aradus.console.panels import Panel, panels
from aradus.outbox.clock import Recurring, recurring
from aradus.outbox.events import Subscriber, subscribers
from aradus.outbox.models import Queue
from aradus.upkeep.kinds import Invariant, ids, invariants
from commercial import revising
from commercial.models import Order
from erp import console, noticing, operations, queries, questions, running
from erp.books import systems
from erp.business_central import system as business_central
from erp.exporting import registrations  # noqa: F401
from erp.legacy import registrations as legacy  # noqa: F401
from erp.odoo import system as odoo
from erp.pulling import orders, payments
from identity.models import Party, Product
from pipeline.tasks.kinds import task_kinds
from settlement.coding.queries import has_codes
from settlement.models import Bill
from settlement.payments.operations import Keeper, keepers

systems.register(odoo.SYSTEM, business_central.SYSTEM)
connectors.register(
    *(
        Connector(
            each.name,
            each.label,
            "ERP",
            each.description,
            each.form,
            operations.test,
            on_save=operations.on_save,
            panel=console.connection_panel,
        )
        for each in systems
    )
)
recurring.register(Recurring(questions.DUE, timedelta(seconds=50), lambda: queries.companies().exists()))
subscribers.register(
    Subscriber("Sync with the ERP", questions.DUE, running.run, queue=Queue.OUTSIDE),
    Subscriber("Hand on a merged party's ERP links", "party.merged", noticing.on_party_merged),
    Subscriber("Count goods that the ERP received once", revising.CHANGED, orders.on_order_changed),
)
task_kinds.register(questions.TROUBLE, questions.CONFLICT, questions.OUTAGE)
invariants.register(
    Invariant(
        "Every push to an ERP has a known outcome",
        lambda: ids(queries.unconfirmed()),
        "Open /erp/links/ID/ and send it again. Aradus looks in the ERP first.",
    )
)
keepers.register(Keeper("erp", payments.kept))
panels.register(
    *(
        Panel(f"erp {each.__name__}", each, "erp/_card.html", console.card)
        for each in (Bill, Order, Party, Product)
    )
)
menu.register(MenuItem("ERP", "sync_alt", "erp", "Accounts", 20))
first_steps.register(FirstStep("Connect your ERP, or import your accounts", "erp", has_codes, 25))
