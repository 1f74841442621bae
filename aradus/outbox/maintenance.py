"""The maintenance switch. While it is on, whatever arrives is stored, and every background job waits."""

from django.db import transaction
from django.utils import timezone

from aradus import locks
from aradus.outbox.models import Dispatch
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from aradus.tenancy.models import Organization


@transaction.atomic
def switch(*, actor: Actor, organization: Organization, on: bool) -> None:
    """Once it is off, the sweep sends the jobs that have waited."""
    actor.require(Right.ADMINISTER)
    standing = Organization.objects.filter(id=organization.id, paused_at__isnull=on)
    if standing.update(paused_at=timezone.now() if on else None):
        done = "started" if on else "ended"
        audit.record(actor, f"maintenance.{done}", f"{done} maintenance")


def wait_for_running_jobs() -> None:
    for dispatch_id in Dispatch.objects.filter(status=Dispatch.Status.PENDING).values_list("id", flat=True):
        with locks.waiting("dispatch", dispatch_id):
            pass
