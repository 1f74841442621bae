from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from aradus.records.models import AuditEvent
from aradus.tenancy.actors import Actor


def record(
    actor: Actor,
    action: str,
    sentence: str,
    *,
    about: UUID | None = None,
    before: Any = None,
    after: Any = None,
) -> None:
    AuditEvent.objects.create(
        business_object_id=about,
        action=action,
        sentence=sentence,
        before=before,
        after=after,
        **actor.signature,
    )


def during(period: tuple[datetime, datetime]) -> QuerySet[AuditEvent]:
    return AuditEvent.objects.filter(created_at__gt=period[0], created_at__lte=period[1])


def history(*about: UUID) -> QuerySet[AuditEvent]:
    return AuditEvent.objects.filter(business_object__in=about).order_by("created_at", "id")
