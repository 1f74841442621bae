"""Finding what has changed on our side. Every change leaves history, so no write has to think of the ERP."""

from datetime import timedelta

from django.db import connection, transaction
from django.db.models import Q

from aradus.outbox.events import Payload
from aradus.records import audit
from erp import queries
from erp.books import PUSHED, Kind, State
from erp.models import Command, Company, Integration, Link
from erp.sides.bills import kind_of
from settlement.models import Bill

# History is stamped before its transaction commits, so the next look starts where the oldest open one began.
CLOCK = """
SELECT now(), least(now(), min(xact_start)) FROM pg_stat_activity
WHERE datname = current_database() AND usename = current_user
"""
OVERLAP = timedelta(seconds=1)
"""A transaction shows there a moment after it begins. With much more, a turn would only judge the same links again."""


def notice(erp: Integration, companies: list[Company]) -> None:
    """Gives a link to whatever may be sent, and marks those that need another look."""
    with connection.cursor() as cursor:
        cursor.execute(CLOCK)
        (now, settled), since = cursor.fetchone(), erp.noticed_until
    for company in companies:
        linked = company.links.filter(kind__in=PUSHED)
        bills, orders = queries.sendable_bills(), queries.sendable_orders()
        if since:
            changed = audit.during((since - OVERLAP, now)).exclude(action__startswith="erp.")
            ids = changed.values("business_object")
            touched = (
                Bill.objects.filter(id__in=ids)
                .values("id")
                .union(
                    Bill.objects.filter(adjusts__in=ids).values("id"),
                    Bill.objects.filter(
                        counterparty__in=ids, state__in=(Bill.State.APPROVED, Bill.State.STOPPED)
                    ).values("id"),
                )
            )
            bills, orders = bills.filter(id__in=touched), orders.filter(id__in=ids)
            linked.filter(Q(record__in=ids) | Q(record__in=touched), is_pulled=False).update(is_stale=True)
            by_others = changed.exclude(actor_id=erp.actor.id).values("business_object")
            linked.filter(record__in=by_others).update(is_stale=True)
        else:
            linked.filter(is_pulled=False).update(is_stale=True)
        for link in linked.filter(
            is_stale=True, record__in=Bill.objects.exclude(merged_into=None).values("id")
        ):
            _hand_over(link)
        new = queries.to_send(company) & ~Q(id__in=linked.exclude(record=None).values("record"))
        kinds = {
            each: kind_of(*sort)
            for each, *sort in bills.filter(new).values_list("id", "direction", "doc_class")
        }
        kinds |= dict.fromkeys(orders.filter(new).values_list("id", flat=True), Kind.SALES_ORDER)
        Link.objects.bulk_create(
            Link(company=company, kind=kinds[each], record_id=each, status=Link.Status.IDLE, is_stale=True)
            for each in sorted(kinds)
        )
    Integration.objects.filter(id=erp.id, noticed_until=since).update(noticed_until=settled)


def reconsider(erp: Integration) -> None:
    """After a change of maps or terms, which bear on all that is not posted yet."""
    unposted = Q(seen__isnull=True) | Q(seen__state=State.DRAFT)
    Link.objects.filter(unposted, company__integration=erp, kind__in=PUSHED).update(is_stale=True)


@transaction.atomic
def _hand_over(link: Link) -> None:
    """A merged bill's counterpart is that of the bill it went into, which must not be sent as well."""
    into = Bill.objects.get(id=str(link.record_id)).merged_into_id
    theirs = link.company.links.filter(kind__in=PUSHED, record=into)
    if link.remote_id and not theirs.exclude(remote_id="", unconfirmed__isnull=True).exists():
        Command.objects.filter(link__in=theirs).delete()
        theirs.delete()
        link.company.links.filter(id=link.id).update(record=into, is_pulled=False)


@transaction.atomic
def on_party_merged(payload: Payload) -> None:
    Link.objects.filter(record=payload["party"]).update(record=payload["into"])
    if not queries.companies().filter(entity=payload["into"]).exists():
        Company.objects.filter(entity=payload["party"]).update(entity=payload["into"])
