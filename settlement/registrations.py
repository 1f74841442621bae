from aradus.console.navigation import MenuItem, menu
from aradus.console.panels import Panel, panels
from identity.models import Party
from pipeline.documents.types import DocumentType, Headline, document_types
from pipeline.rules.linkage import Quotable, quotables
from pipeline.tasks.kinds import task_kinds
from settlement import citing, invoices, queries

HEADLINE = Headline("vendor_name", "invoice_number", "total", "currency", "due_date")

menu.register(MenuItem("Bills", "receipt_long", "admin:settlement_bill_changelist", "Records", 10))
quotables.register(Quotable("bill", citing.bills_numbered))
task_kinds.register(invoices.VERSION)
document_types.register(
    DocumentType("invoice", "Invoice", HEADLINE, required=("currency", "total"), effect=invoices.EFFECT),
    DocumentType("credit_note", "Credit note", HEADLINE),
    DocumentType("debit_note", "Debit note", HEADLINE),
    DocumentType("proforma_invoice", "Proforma invoice", HEADLINE),
    DocumentType("receipt", "Receipt", HEADLINE),
)
panels.register(
    Panel(
        "bills",
        Party,
        "settlement/_party_bills.html",
        lambda party: {"bills": queries.standing_bills().filter(counterparty=party)[:20]},
    )
)
