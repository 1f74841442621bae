"""What must hold for the installation, and for the parts of an organization that this package owns."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from aradus.connectors import sealing
from aradus.connectors.faults import OutsideFault
from aradus.connectors.models import Connection
from aradus.outbox.models import Dispatch
from aradus.runtime import catalog, database, installation
from aradus.upkeep.kinds import Invariant

LATE = timedelta(hours=1)


def given_up() -> QuerySet[Dispatch]:
    return Dispatch.objects.filter(status=Dispatch.Status.GIVEN_UP).order_by("id")


def _late() -> Iterator[str]:
    late = Dispatch.objects.filter(status=Dispatch.Status.PENDING, next_attempt_at__lt=timezone.now() - LATE)
    if count := late.count():
        yield f"{count} for over an hour. Is `aradus serve` running?"


def _unreadable_credentials() -> Iterator[str]:
    for connection in Connection.objects.filter(removed_at=None):
        try:
            sealing.unseal(connection.sealed)
        except OutsideFault:
            yield f"{connection.id} ({connection.kind})"


INSTALLATION = (
    Invariant("The runtime role is restricted", database.powers, database.RESTRICT),
    Invariant("The schema matches this version", catalog.drift, database.MEND),
    Invariant("Row-level security covers every organization's table", catalog.unguarded, database.MEND),
    Invariant("Every table is known", catalog.strangers, "Move it out of the schema `public`."),
)
MACHINE = (
    Invariant("It has the database's secret key and files", installation.differences, installation.ADOPT),
)
ORGANIZATION = (
    Invariant(
        "No job was given up",
        lambda: (f"{each.id} ({each.subscriber})" for each in given_up()),
        "Background jobs in the console shows the cause. Then `aradus retry`.",
    ),
    Invariant("Jobs that are waiting", _late),
    Invariant(
        "Credentials can be read",
        _unreadable_credentials,
        "Set ARADUS_SECRET_KEY to the key that they were saved under, or enter them again.",
    ),
)
