from aradus.console.home import FirstStep, first_steps
from aradus.console.panels import Panel, panels
from aradus.console.search import SearchSource, search_sources
from aradus.demo import DemoPart, demo_parts
from aradus.notices import NoticeSource, notice_sources
from aradus.tenancy.models import Organization
from aradus.upkeep.kinds import Projection, projections
from logistics.shipments.models import Shipment
from pipeline.retention.purging import PurgeRule, purge_rules
from settlement import ledger
from settlement.models import Approval, Bill
from settlement.overview import figures, finding, shipped

demo_parts.register(DemoPart("settlement.overview.demo.fill"))
panels.register(Panel("bill figures", Organization, "settlement/_home.html", figures.for_home))
panels.register(Panel("shipment bills", Shipment, "settlement/_party_bills.html", shipped.bills_of))
search_sources.register(SearchSource("Bills", finding.search))
notice_sources.register(NoticeSource("To approve", finding.to_approve))
first_steps.register(FirstStep("Approve a bill", "approvals", lambda: Approval.objects.exists(), 20))
projections.register(
    Projection(
        "bills", lambda: Bill.objects.filter(merged_into=None), lambda bill: ledger.refresh(ledger.lock(bill))
    )
)
purge_rules.register(PurgeRule(Bill._meta.label_lower, is_open=lambda bill: bool(bill.balance)))
