from django.db import models
from django.urls import reverse

from aradus.tenancy.tables import Attributed, TenantKey, TenantModel

BY_SUPPORT = models.Q(actor_name__regex=r"^Support( \(|$)")


class BusinessObject(TenantModel):
    """What history, evidence, tasks and policies point at, whatever kind of record it is."""

    object_type = models.CharField()

    changeable = ()

    def get_absolute_url(self) -> str:
        """The page of the record that it stands for."""
        return reverse(f"admin:{self.object_type.replace('.', '_')}_change", args=[self.id])


class BusinessRecord(TenantModel):
    """A row that shares its id with a business object. Create it with `aradus.records.operations`."""

    class Meta:
        abstract = True


class AuditEvent(Attributed):
    business_object = TenantKey(BusinessObject, null=True, related_name="history")
    action = models.CharField()
    sentence = models.TextField(help_text="What follows the actor's name: “created the supplier”.")
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)

    changeable = ()

    class Meta:
        indexes = [
            models.Index(name="history_by_time", fields=["organization", "created_at"]),
            models.Index(
                name="history_of_support", fields=["organization", "created_at"], condition=BY_SUPPORT
            ),
        ]
