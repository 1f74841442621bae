from aradus.console.panels import Panel, panels
from aradus.outbox.events import Subscriber, subscribers
from aradus.policies.types import policy_types
from identity.operations.teaching import CONTESTED
from pipeline.inbox.models import WorkItem
from pipeline.parties import answers, collisions, policy, products
from pipeline.tasks.kinds import task_kinds

panels.register(Panel("Matches", WorkItem, "identity/_matches.html", lambda item: {"item": item}))
policy_types.register(policy.MATCHING)
task_kinds.register(answers.ENTITY, products.PRODUCT, collisions.ALIAS)
subscribers.register(
    Subscriber("Match waiting documents", "party.changed", answers.reconsider),
    Subscriber("Match documents that offer a merged party", "party.merged", answers.reconsider),
    Subscriber("Ask about a colliding alias", CONTESTED, collisions.ask),
)
