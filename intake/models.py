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

    changeable = ("storage_tier",)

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
        PAPERLESS = "paperless"
        GENERATED = "generated"
        LEGACY = "legacy", "Older system"

    artifact = TenantKey(Artifact, related_name="deliveries")
    channel = models.CharField(choices=Channel)
    file_name = models.CharField()
    idempotency_key = models.CharField(null=True)  # noqa: DJ001
    requested = models.JSONField(default=dict, help_text="What the sender asked for, such as a schema.")
    message = TenantKey("intake.Message", null=True, related_name="+", db_index=False)
    proven_sender = models.CharField(
        db_default="",
        default="",
        help_text="The authenticated address that sent it and did not just pass it on.",
    )

    changeable = ()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="idempotency_key_is_delivered_once",
                fields=["organization", "channel", "idempotency_key"],
            ),
            models.UniqueConstraint(name="delivery_is_of_one_file", fields=["artifact", "id"]),
        ]


class Message(Attributed):
    """Something that brings files: a mail, a chat message or an archive. It is stored before it is opened."""

    artifact = TenantKey(Artifact, related_name="+")
    channel = models.CharField(choices=Delivery.Channel)
    key = models.CharField(help_text="By which a repeat is known.")
    file_name = models.CharField()
    requested = models.JSONField(default=dict)
    subject = models.CharField(blank=True)
    sender = models.CharField(blank=True)
    sender_name = models.CharField(blank=True)
    is_authenticated = models.BooleanField(default=False)
    unpacked_at = models.DateTimeField(null=True)
    replied_at = models.DateTimeField(null=True)

    changeable = ("subject", "sender", "sender_name", "is_authenticated", "unpacked_at", "replied_at")

    class Meta:
        constraints = [
            models.UniqueConstraint(name="message_is_stored_once", fields=["organization", "channel", "key"]),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def title(self) -> str:
        return self.subject or self.file_name

    @property
    def sent_by(self) -> str:
        """The address always shows, since anyone can choose any name."""
        if self.sender and self.sender_name:
            return f"{self.sender_name} <{self.sender}>"
        return self.sender or self.sender_name or self.actor_name


class Rendition(TenantModel):
    """Something derived from an artifact and kept to save making it again."""

    class Kind(models.TextChoices):
        PAGE_IMAGE = "page_image"
        TEXT_LAYER = "text_layer"
        READING_COPY = "reading_copy", "Copy without its password, or with the XML that came beside it"

    artifact = TenantKey(Artifact, related_name="renditions", db_index=False)
    kind = models.CharField(choices=Kind)
    locator = models.CharField(blank=True)
    storage_key = models.CharField()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="rendition_is_kept_once", fields=["artifact", "kind", "locator"]),
        ]


class Discard(TenantModel):
    """A stored file whose row has been purged, until it is erased too."""

    key = models.CharField()
