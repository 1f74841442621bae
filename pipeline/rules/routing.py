"""Who gets a document that needs review."""

from decimal import Decimal
from uuid import UUID

from aradus.policies.types import Options
from aradus.records import audit
from aradus.tenancy import members
from aradus.tenancy.actors import POLICY, Right
from pipeline.inbox import operations as inbox
from pipeline.runs.case import Case

ROUTED = "item.routed"


def reviewer_for(options: Options, total: str | None) -> str:
    limit = options["large_total"]
    is_large = limit is not None and total is not None and abs(Decimal(total)) > limit
    return str((is_large and options["large_total_reviewer"]) or options["reviewer"])


def route(case: Case) -> None:
    """Takes an item from nobody who chose it, and does not hand it back to someone who gave it up."""
    item = case.item
    if not (user_id := reviewer_for(case.policy("review_routing"), case.values.get("total"))):
        return
    given_to = list(audit.history(item.id).filter(action=ROUTED).values_list("after", flat=True))
    if user_id in given_to or (item.assignee_id and [str(item.assignee_id)] != given_to[-1:]):
        return
    member = members.members().filter(user=UUID(user_id)).first()
    if member and member.actor.may(Right.REVIEW):
        inbox.update(item, assignee=member.user)
        audit.record(POLICY, ROUTED, f"gave it to {member.user.name}", about=item.id, after=user_id)
