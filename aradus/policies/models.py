from django.db import models
from django.db.models import F, Q

from aradus.records.models import BusinessObject
from aradus.tenancy.tables import Attributed, TenantKey, TenantModel


class Policy(Attributed):
    """One version of one rule. An empty scope column means "any"; an empty definition withdraws the rule."""

    policy_type = models.CharField()
    counterparty = TenantKey(BusinessObject, null=True, blank=True, related_name="+", db_index=False)
    counterparty_role = models.CharField(blank=True)
    document_type = models.CharField(blank=True)
    layout = models.CharField(blank=True)
    channel = models.CharField(blank=True)
    field_path = models.CharField(blank=True)
    definition = models.JSONField(blank=True)
    version = models.PositiveIntegerField(help_text="Counts all of the organization's policy changes.")
    effective_from = models.DateField(null=True, blank=True)
    effective_until = models.DateField(null=True, blank=True)

    changeable = ()

    class Meta:
        verbose_name_plural = "policies"
        indexes = [
            models.Index(
                name="policies_by_counterparty", fields=["organization", "counterparty", "policy_type"]
            )
        ]
        constraints = [
            models.UniqueConstraint(name="policy_version_is_used_once", fields=["organization", "version"]),
            models.CheckConstraint(
                name="policy_ends_after_it_starts", condition=Q(effective_until__gte=F("effective_from"))
            ),
        ]


class PolicySnapshot(TenantModel):
    """The policies as a run saw them. Rules are append-only, so a version and a day pin them all."""

    version = models.PositiveIntegerField()
    day = models.DateField()
    defaults = models.JSONField()
    defaults_digest = models.CharField()

    changeable = ()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="snapshot_is_stored_once", fields=["organization", "version", "day", "defaults_digest"]
            )
        ]
