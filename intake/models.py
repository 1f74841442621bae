from django.db import models

from aradus.tenancy.tables import Attributed, TenantKey, TenantModel


class Artifact(TenantModel):
    """A file as it was received, stored once however often it arrives."""

    class Tier(models.TextChoices):
        HOT = "hot"
        COLD = "cold"
        ARCHIVE = "archive"

    content_hash = models.CharField(max_length=64)
    byte_size = models.PositiveBigIntegerField()
    mime = models.CharField()
    storage_key = models.CharField()
    storage_tier = models.CharField(choices=Tier, default=Tier.HOT)
    retain_until = models.DateField(null=True)
    legal_hold = models.BooleanField(default=False)

    changeable = ("storage_tier", "retain_until", "legal_hold")

    class Meta:
        constraints = [
            models.UniqueConstraint(name="file_is_stored_once", fields=["organization", "content_hash"]),
        ]


class Delivery(Attributed):
    """One arrival of a file."""

    class Channel(models.TextChoices):
        UPLOAD = "upload"
        API = "api", "API"
        EMAIL = "email"
        CHAT = "chat"
        GENERATED = "generated"

    artifact = TenantKey(Artifact, related_name="deliveries")
    channel = models.CharField(choices=Channel)
    file_name = models.CharField()
    idempotency_key = models.CharField(null=True)  # noqa: DJ001
    requested = models.JSONField(default=dict, help_text="What the sender asked for, such as a schema.")

    changeable = ()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="idempotency_key_is_delivered_once",
                fields=["organization", "channel", "idempotency_key"],
            ),
            models.UniqueConstraint(name="delivery_is_of_one_file", fields=["artifact", "id"]),
        ]


class Rendition(TenantModel):
    """Something derived from an artifact and kept to save making it again."""

    class Kind(models.TextChoices):
        PAGE_IMAGE = "page_image"
        TEXT_LAYER = "text_layer"
        UNLOCKED = "unlocked", "Copy without its password"

    artifact = TenantKey(Artifact, related_name="renditions", db_index=False)
    kind = models.CharField(choices=Kind)
    locator = models.CharField(blank=True)
    storage_key = models.CharField()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="rendition_is_kept_once", fields=["artifact", "kind", "locator"]),
        ]
