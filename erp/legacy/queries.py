from django.db.models import F, QuerySet

from erp.legacy.models import LegacyRow, Migration


def uncommitted() -> QuerySet[Migration]:
    """The one whose maintenance is still on, if any."""
    return Migration.objects.filter(paused_at=F("organization__paused_at"))


def exceptions() -> QuerySet[LegacyRow]:
    return LegacyRow.objects.filter(status=LegacyRow.Status.OPEN).order_by("id")
