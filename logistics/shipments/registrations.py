from aradus.console.navigation import MenuItem, menu
from aradus.console.search import SearchSource, search_sources
from aradus.demo import DemoPart, demo_parts
from aradus.outbox.events import Subscriber, subscribers
from aradus.policies.types import policy_types
from aradus.upkeep.kinds import Projection, projections
from logistics.shipments import (
    certificates,
    checking,
    deriving,
    documents,
    finding,
    following,
    operations,
    queries,
)
from logistics.shipments.models import ComplianceRecord, Shipment
from logistics.shipments.papers import CERTIFICATES, MODES
from logistics.tracking.projection import TRACKED
from pipeline.documents.types import give_effect
from pipeline.linking.linkables import Follower, Linkable, followers, linkables
from pipeline.linking.ranking import WEIGHTS
from pipeline.retention.purging import PurgeRule, purge_rules
from pipeline.tasks.kinds import task_kinds

menu.register(MenuItem("Shipments", "directions_boat", "admin:logistics_shipment_changelist", "Records", 14))
search_sources.register(SearchSource("Shipments", queries.search))
demo_parts.register(DemoPart("logistics.shipments.demo.fill"))
policy_types.register(checking.POLICY)
give_effect(documents.EFFECT, *MODES)
give_effect(certificates.EFFECT, *CERTIFICATES)
task_kinds.register(documents.PLACING, operations.CONTAINER)
linkables.register(
    Linkable(
        "shipment",
        Shipment,
        tuple(WEIGHTS),
        finding.targets,
        ("order", "quote", "freight_quote"),
        tuple(MODES),
    )
)
followers.register(
    Follower(ComplianceRecord._meta.label_lower, certificates.refresh),
    Follower(Shipment._meta.label_lower, deriving.refresh),
)
subscribers.register(
    Subscriber("Make a shipment's items urgent", TRACKED, following.on_tracked),
    Subscriber("Match a party on shipments", "party.changed", following.on_party_changed),
    Subscriber("Move a merged party's shipments", "party.merged", following.on_party_changed),
    Subscriber("Allocate a changed order", "order.changed", following.on_order_changed),
)
projections.register(Projection("shipments", Shipment.objects.all, lambda row: deriving.refresh(row.id)))
purge_rules.register(
    PurgeRule(
        Shipment._meta.label_lower,
        prepare=deriving.outlive_papers,
    )
)
