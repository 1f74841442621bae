from aradus.console.navigation import MenuItem, menu
from aradus.console.panels import Panel, panels
from aradus.imports.kinds import import_kinds
from aradus.outbox.events import Subscriber, subscribers
from aradus.policies.types import policy_types
from aradus.tenancy.actors import Right
from aradus.webhooks.publishing import Published, published
from identity.models import Party
from pipeline.documents.types import give_effect
from pipeline.linking.linkables import linkables
from pipeline.reading.schemas import INVOICE_TYPES
from pipeline.tasks.kinds import task_kinds
from settlement import citing, importing, policies, queries
from settlement.approvals import accounts
from settlement.budgets import registrations as budgets  # noqa: F401
from settlement.coding import registrations as coding  # noqa: F401
from settlement.costing import registrations as costing  # noqa: F401
from settlement.freight import registrations as freight  # noqa: F401
from settlement.matching import registrations as matching  # noqa: F401
from settlement.models import Bill
from settlement.overview import registrations as overview  # noqa: F401
from settlement.paperless import console as paperless
from settlement.recording import documents, merging, questions
from settlement.statements import screen as statement

menu.register(
    MenuItem("Approvals", "approval", "approvals", position=20, right=Right.APPROVE),
    MenuItem("To pay", "payments", "to_pay", position=30),
    MenuItem("Bills", "receipt_long", "admin:settlement_bill_changelist", "Records", 10),
    MenuItem("Ageing", "hourglass_bottom", "ageing", "Accounts", 40),
    MenuItem("Approval limits", "rule", "approval_limits", "Settings", 45, Right.ADMINISTER),
)
linkables.register(citing.BILLS)
policy_types.register(*policies.TYPES)
task_kinds.register(
    questions.VERSION, questions.DUPLICATE, questions.RECEIPT, accounts.VERIFICATION, merging.COLLISION
)
give_effect(documents.EFFECT, *INVOICE_TYPES, required=("currency", "total"))
subscribers.register(
    Subscriber("Free bills of a verified account", "party.account_verified", accounts.on_account_change),
    Subscriber("Stop bills of a retired account", "party.account_retired", accounts.on_account_change),
    Subscriber("Move a merged party's bills", "party.merged", merging.on_party_merged),
)
panels.register(
    Panel(
        "bills",
        Party,
        "settlement/_party_bills.html",
        lambda party: {"bills": queries.documents_of(party)[:20]},
    )
)
import_kinds.register(importing.KIND)
menu.register(MenuItem("Statements", "fact_check", "check_statement", "Accounts", 30))
panels.register(Panel("statement", Party, "statements/_party_link.html", statement.offer))
panels.register(Panel("paperless", Bill, "paperless/_card.html", paperless.card))
published.register(Published("bills", "settlement.api.announcing.bill"))
