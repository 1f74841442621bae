from django.db.models import Q, QuerySet
from django.utils import timezone

from pipeline.inbox import states
from pipeline.inbox.models import WorkItem
from pipeline.inbox.states import State

ON_THE_DESK = (State.SUBMITTED, State.FAILED, State.NEEDS_FIX, State.READY, State.PROCESSING)
TABS: dict[str, tuple[State, ...]] = {
    "Open": ON_THE_DESK,
    "Needs review": (State.NEEDS_FIX, State.READY),
    "Failed": (State.FAILED,),
    "Done": (State.ARCHIVED,),
}


def items() -> QuerySet[WorkItem]:
    return (
        WorkItem.objects.select_related("delivery")
        .annotate(state=states.state(timezone.now()))
        .order_by("-id")
    )


def in_tab(tab: str) -> Q:
    return states.in_state(*TABS[tab], now=timezone.now())


def next_to_review(after: WorkItem) -> WorkItem | None:
    """Only documents: a run of Enter keys must not go on to approve a payment."""
    return (
        WorkItem.objects.filter(in_tab("Needs review"), delivery__isnull=False)
        .exclude(id=after.id)
        .order_by("id")
        .first()
    )
