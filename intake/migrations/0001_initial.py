import django.db.models.deletion
import django.db.models.functions.datetime
import uuid_utils.compat
from django.db import migrations, models

import aradus.tenancy.context
import aradus.tenancy.tables


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("aradus", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Artifact",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                ("content_hash", models.CharField(max_length=64)),
                ("byte_size", models.PositiveBigIntegerField()),
                ("mime", models.CharField()),
                ("storage_key", models.CharField()),
                (
                    "storage_tier",
                    models.CharField(
                        choices=[("hot", "Hot"), ("cold", "Cold"), ("archive", "Archive")], default="hot"
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("organization", "content_hash"), name="file_is_stored_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Discard",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                ("key", models.CharField()),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                (
                    "actor_type",
                    models.CharField(
                        choices=[
                            ("user", "User"),
                            ("token", "Token"),
                            ("policy", "Policy"),
                            ("process", "Process"),
                            ("import", "Import"),
                        ]
                    ),
                ),
                ("actor_id", models.UUIDField(blank=True, null=True)),
                ("actor_name", models.CharField()),
                (
                    "channel",
                    models.CharField(
                        choices=[
                            ("upload", "Upload"),
                            ("api", "API"),
                            ("email", "Email"),
                            ("chat", "Chat"),
                            ("paperless", "Paperless"),
                            ("generated", "Generated"),
                            ("legacy", "Older system"),
                        ]
                    ),
                ),
                ("key", models.CharField(help_text="By which a repeat is known.")),
                ("file_name", models.CharField()),
                ("requested", models.JSONField(default=dict)),
                ("subject", models.CharField(blank=True)),
                ("sender", models.CharField(blank=True)),
                ("sender_name", models.CharField(blank=True)),
                ("is_authenticated", models.BooleanField(default=False)),
                ("unpacked_at", models.DateTimeField(null=True)),
                ("replied_at", models.DateTimeField(null=True)),
                (
                    "artifact",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="intake.artifact",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("organization", "channel", "key"), name="message_is_stored_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                (
                    "actor_type",
                    models.CharField(
                        choices=[
                            ("user", "User"),
                            ("token", "Token"),
                            ("policy", "Policy"),
                            ("process", "Process"),
                            ("import", "Import"),
                        ]
                    ),
                ),
                ("actor_id", models.UUIDField(blank=True, null=True)),
                ("actor_name", models.CharField()),
                (
                    "channel",
                    models.CharField(
                        choices=[
                            ("upload", "Upload"),
                            ("api", "API"),
                            ("email", "Email"),
                            ("chat", "Chat"),
                            ("paperless", "Paperless"),
                            ("generated", "Generated"),
                            ("legacy", "Older system"),
                        ]
                    ),
                ),
                ("file_name", models.CharField()),
                ("idempotency_key", models.CharField(null=True)),
                (
                    "requested",
                    models.JSONField(default=dict, help_text="What the sender asked for, such as a schema."),
                ),
                (
                    "proven_sender",
                    models.CharField(
                        db_default="",
                        default="",
                        help_text="The authenticated address that sent it and did not just pass it on.",
                    ),
                ),
                (
                    "artifact",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="deliveries",
                        to="intake.artifact",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
                (
                    "message",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="intake.message",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("organization", "channel", "idempotency_key"),
                        name="idempotency_key_is_delivered_once",
                    ),
                    models.UniqueConstraint(fields=("artifact", "id"), name="delivery_is_of_one_file"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Rendition",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("page_image", "Page Image"),
                            ("text_layer", "Text Layer"),
                            (
                                "reading_copy",
                                "Copy without its password, or with the XML that came beside it",
                            ),
                        ]
                    ),
                ),
                ("locator", models.CharField(blank=True)),
                ("storage_key", models.CharField()),
                (
                    "artifact",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="renditions",
                        to="intake.artifact",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("artifact", "kind", "locator"), name="rendition_is_kept_once"
                    )
                ],
            },
        ),
    ]
