from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from aradus.tenancy.tables import TenantKey, TenantModel

# Runs as the owner, so that a sweep need not enter every tenant. It gives away only organizations' ids.
WITH_PENDING_WORK = """
CREATE OR REPLACE FUNCTION organizations_with_pending_work() RETURNS SETOF uuid
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
    SELECT DISTINCT organization_id FROM aradus_dispatch WHERE status = 'pending'
    EXCEPT SELECT id FROM aradus_organization WHERE paused_at IS NOT NULL
$$
"""
LANES = 'CREATE INDEX IF NOT EXISTS tasks_by_lane ON django_q_ormq (key COLLATE "C", id)'


class Queue(models.TextChoices):
    FAST = "fast"
    SLOW = "slow"
    """Work that takes the processor for long, such as OCR."""
    OUTSIDE = "outside"
    """Work that waits for another system."""


class Event(TenantModel):
    topic = models.CharField()
    payload = models.JSONField()

    class Meta:
        indexes = [models.Index(name="events_by_topic", fields=["organization", "topic", "created_at"])]


class Dispatch(TenantModel):
    """One event on its way to one subscriber."""

    class Status(models.TextChoices):
        HELD = "held", "Waiting its turn"
        PENDING = "pending"
        DONE = "done"
        GIVEN_UP = "given_up"

    event = TenantKey(Event, related_name="dispatches", db_index=False)
    subscriber = models.CharField()
    queue = models.CharField(choices=Queue)
    status = models.CharField(choices=Status)
    attempts = models.PositiveSmallIntegerField(default=0)
    queued_at = models.DateTimeField(null=True, help_text="Set while a Django-Q task for it is waiting.")
    next_attempt_at = models.DateTimeField(db_default=Now())
    cause = models.TextField(blank=True)
    ended_at = models.DateTimeField(null=True, help_text="Of the last attempt that came to an end.")
    seconds = models.FloatField(null=True, help_text="How long that attempt took.")

    routines = (WITH_PENDING_WORK, LANES)

    class Meta:
        verbose_name = "background job"
        constraints = [
            models.UniqueConstraint(name="event_reaches_a_subscriber_once", fields=["event", "subscriber"]),
        ]
        indexes = [
            models.Index(
                name="unfinished_dispatches",
                fields=["organization", "status", "queue", "id"],
                condition=~Q(status="done"),
            ),
            models.Index(name="dispatches_by_end", fields=["ended_at"], condition=Q(ended_at__isnull=False)),
        ]


class Heartbeat(models.Model):
    """When a cluster was last seen working. It belongs to the installation, not to a tenant."""

    node = models.CharField()
    queue = models.CharField(choices=Queue)
    beat_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(name="cluster_has_one_heartbeat", fields=["node", "queue"])]
