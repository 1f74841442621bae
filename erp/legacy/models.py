from django.db import models
from django.db.models import Q

from aradus.money import PRECISION
from aradus.records.models import BusinessObject
from aradus.tenancy.tables import TenantKey, TenantModel
from erp.legacy import routine


class Migration(TenantModel):
    """All that came in during one maintenance. What it wrote names it as the actor, with this row's id."""

    paused_at = models.DateTimeField(help_text="When that maintenance began.")
    controls = models.JSONField(default=list, help_text="The counts and sums that the older system gave.")

    routines = (routine.ROLL_BACK,)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="maintenance_has_one_migration", fields=["organization", "paused_at"]
            )
        ]


class LegacyRow(TenantModel):
    """A record of the older system, and what became of it: the id map and the exception ledger in one."""

    class Status(models.TextChoices):
        IMPORTED = "imported"
        OPEN = "open", "To decide"
        LEFT_OUT = "left_out", "Left out"

    migration = TenantKey(Migration, related_name="rows", db_index=False)
    table = models.CharField()
    legacy_id = models.CharField("old id")
    place = models.CharField(help_text="Its file and row.")
    digest = models.CharField(help_text="Of what the folder last said of it.")
    status = models.CharField(choices=Status)
    record = TenantKey(BusinessObject, null=True, related_name="+")
    is_new = models.BooleanField(default=False, help_text="The migration made the record.")
    cause = models.TextField(blank=True)
    cells = models.JSONField(default=list, help_text="Of an exception: its row as text, then its lines.")
    decision = models.TextField(blank=True)

    counts_as = models.CharField()
    currency = models.CharField(blank=True)
    total = models.DecimalField(**PRECISION, null=True)
    outstanding = models.DecimalField(**PRECISION, null=True)

    class Meta:
        verbose_name = "old record"
        indexes = [
            models.Index(name="open_exceptions", fields=["organization", "id"], condition=Q(status="open"))
        ]
        constraints = [
            models.UniqueConstraint(
                name="old_id_is_mapped_once", fields=["organization", "legacy_id", "table"]
            )
        ]

    def __str__(self) -> str:
        return f"{self.table.capitalize()}: {self.legacy_id}"
