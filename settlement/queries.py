from uuid import UUID

from django.db.models import QuerySet

from settlement.chain import ChainKey
from settlement.models import Bill, Revision


def bills() -> QuerySet[Bill]:
    return Bill.objects.select_related("issuer", "counterparty", "current__entity").order_by("-id")


def standing_bills() -> QuerySet[Bill]:
    return bills().exclude(state=Bill.State.WITHDRAWN)


def in_chain(key: ChainKey) -> list[Bill]:
    return list(standing_bills().filter(**key._asdict()).order_by("series"))


def live_revisions(of: list[Bill]) -> QuerySet[Revision]:
    return (
        Revision.objects.filter(bill__in=of, is_withdrawn=False)
        .select_related("bill")
        .prefetch_related("lines")
    )


def revision_from(item_id: UUID) -> Revision | None:
    written = Revision.objects.filter(materialization__document__item=item_id, is_withdrawn=False)
    return written.select_related("bill").first()
