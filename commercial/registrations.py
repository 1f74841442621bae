from collections.abc import Iterator

from aradus import money
from aradus.console.navigation import MenuItem, menu
from aradus.console.panels import Panel, panels
from aradus.console.search import Hit, SearchSource, search_sources
from aradus.imports.kinds import import_kinds
from aradus.outbox.events import Subscriber, subscribers
from aradus.webhooks.publishing import Published, published
from commercial import citing, documents, importing, operations, queries
from identity.models import Party
from pipeline.documents.types import give_effect
from pipeline.inbox.models import WorkItem
from pipeline.linking.linkables import linkables
from pipeline.tasks.kinds import task_kinds


def search(text: str, most: int) -> Iterator[Hit]:
    for each in queries.records().filter(queries.matching(text))[:most]:
        total = "" if each.total is None else money.display(each.total, each.currency)
        yield Hit(f"{each.counterparty} {each}", each.get_absolute_url(), each.get_state_display(), total)


give_effect(documents.EFFECT, "order", "quote")
linkables.register(citing.ORDERS)
task_kinds.register(documents.VERSION)
import_kinds.register(*importing.KINDS)
menu.register(MenuItem("Orders", "shopping_cart", "admin:commercial_order_changelist", "Records", 13))
search_sources.register(SearchSource("Orders, quotes and goods receipts", search))
subscribers.register(Subscriber("Move a merged party's orders", "party.merged", operations.on_party_merged))
panels.register(
    Panel(
        "orders",
        Party,
        "commercial/_related.html",
        lambda party: {
            "heading": "Latest orders",
            "related": queries.orders().filter(counterparty=party)[:10],
        },
    ),
    Panel(
        "goods receipt",
        WorkItem,
        "commercial/_delivery_note.html",
        lambda item: {"item": item, "receipts": queries.receipts_from(item)},
    ),
)
published.register(Published("orders", "commercial.api.announced"))
