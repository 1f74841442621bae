from aradus.console.navigation import MenuItem, menu
from aradus.console.panels import Panel, panels
from aradus.console.search import SearchSource, search_sources
from aradus.demo import DemoPart, demo_parts
from aradus.tenancy.actors import Right
from aradus.upkeep.kinds import Invariant, ids, invariants
from commercial.models import Order
from erp.legacy import console, queries, tally
from identity.models import Party
from logistics.shipments.models import Shipment
from settlement.models import Bill

menu.register(MenuItem("Migration", "move_down", "migration", "Settings", 72, Right.REVIEW))
panels.register(
    *(
        Panel(f"legacy {each.__name__}", each, "legacy/_card.html", console.card, position=5)
        for each in (Bill, Order, Shipment, Party)
    )
)
search_sources.register(SearchSource("Old ids", console.search))
demo_parts.register(DemoPart("erp.legacy.demo.fill"))
invariants.register(
    Invariant(
        "No exception of a migration waits",
        lambda: ids(queries.exceptions()),
        "Decide it under Settings › Migration. Until then, a copy of an old bill is not known as one.",
    ),
    Invariant(
        "A migration's counts and sums agree",
        lambda: (each.title for each in tally.lines() if each.faults),
        "Settings › Migration shows the figures. Mend the folder, and run `aradus migrate_legacy` again.",
    ),
)
