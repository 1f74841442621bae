from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet, Sum, Value
from django.db.models.functions import Replace
from django.db.models.lookups import Exact
from django.utils import timezone

from identity import queries as identity
from identity.models import Party
from settlement.models import Bill, Printing, Revision
from settlement.rules import chain
from settlement.rules.chain import ChainKey

NEARLY_DUE = timedelta(days=7)
NOTES = (Bill.Class.CREDIT_NOTE, Bill.Class.DEBIT_NOTE)


def bills() -> QuerySet[Bill]:
    """Of every class and state."""
    return Bill.objects.select_related("issuer", "counterparty", "entity", "current").order_by("-id")


def live() -> QuerySet[Bill]:
    return bills().exclude(state__in=(Bill.State.WITHDRAWN, Bill.State.MERGED))


def standing_bills() -> QuerySet[Bill]:
    """Invoices, prepayments and paid expenses."""
    return bills().filter(is_listed=True)


def documents_of(party: Party) -> QuerySet[Bill]:
    return live().filter(counterparty=party)


def to_pay() -> QuerySet[Bill]:
    return bills().filter(to_pay__gt=0).order_by("due_on", "id")


def to_approve(*, waiting: bool = False) -> QuerySet[Bill]:
    """A bill that is `waiting` for its goods troubles nobody, until it is nearly due."""
    is_quiet = Q(match=Bill.Match.WAITING) & (
        Q(due_on=None) | Q(due_on__gt=timezone.localdate() + NEARLY_DUE)
    )
    return bills().filter(is_quiet if waiting else ~is_quiet, state=Bill.State.RECORDED).order_by("id")


def peers(bill: Bill) -> QuerySet[Bill]:
    """Everything else between the same two companies in the same currency. One lock covers them all."""
    same = live().filter(
        issuer=bill.issuer_id,
        counterparty=bill.counterparty_id,
        direction=bill.direction,
        currency=bill.currency,
    )
    if bill.entity_id:
        same = same.filter(Q(entity=bill.entity_id) | Q(entity=None))
    return same.exclude(id=bill.id)


def paid_in_another_currency(bill: Bill) -> str | None:
    """That currency, until those payments are reversed."""
    paid = bill.payments.exclude(currency=bill.head.currency).values("currency").annotate(net=Sum("amount"))
    return next((each["currency"] for each in paid.order_by() if each["net"]), None)


def loosely_numbered(key: str) -> Q:
    """For a key from `chain.loose`. No index serves it, so narrow the bills to one party first."""
    return Q(Exact(Replace("number_key", Value("0")), key))


def matching(text: str) -> Q:
    """A whole number or part of a party's name. Both are equalities, which use indexes under row security."""
    parties = list(identity.search(text).values_list("id", flat=True)[:200])
    return Q(number_key=chain.folded(text)) | Q(counterparty__in=parties)


def in_chain(key: ChainKey) -> list[Bill]:
    """Withdrawn bills too: they keep their payments, and come back if their document does."""
    return list(Bill.objects.filter(**key._asdict(), merged_into=None).order_by("series"))


def versions(bill: Bill) -> dict[Revision, list[Printing]]:
    """The revisions that stand, each with its documents in the order of their receipt."""
    found: dict[Revision, list[Printing]] = {}
    for printing in Printing.objects.filter(revision__bill=bill, is_withdrawn=False).select_related(
        "revision"
    ):
        found.setdefault(printing.revision, []).append(printing)
    return found


def printing_of(item_id: UUID) -> Printing | None:
    return Printing.objects.filter(item=item_id).first()


def source_among(printings: list[Printing], revision: Revision) -> Printing:
    """The document that the revision was written from or, if that has gone, its first copy."""
    return min(
        printings, key=lambda each: (each.materialization_id != revision.materialization_id, not each.facts)
    )
