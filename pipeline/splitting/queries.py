from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

from pipeline.inbox.models import WorkItem
from pipeline.proposals import standing
from pipeline.proposals.models import Proposal
from pipeline.proposals.standing import Standing
from pipeline.reading.inputs import formats

SUBJECT = "file"


def of_files(items: Iterable[WorkItem]) -> dict[UUID | None, list[WorkItem]]:
    """By delivery, the documents that these items' files hold now, in the order of their pages."""
    found = defaultdict(list)
    cut = WorkItem.objects.filter(delivery__in={each.delivery_id for each in items}, first_page__gt=0)
    for item in cut.order_by("first_page"):
        found[item.delivery_id].append(item)
    return found


def of_file(item: WorkItem) -> list[WorkItem]:
    return of_files([item])[item.delivery_id]


def proposed(item: WorkItem) -> Standing:
    """For an item that awaits its split."""
    assert item.run_id is not None
    return standing.of_run(item.run_id)[Proposal.Type.SEGMENT, SUBJECT]


def may_be_cut_again(item: WorkItem) -> bool:
    """A workbook's sheets and an e-invoice's pages leave no choice."""
    mime = item.delivery and item.delivery.artifact.mime
    return item.page_count > 1 and mime in (formats.PDF, *formats.IMAGES)
