import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.functions.datetime
import django.db.models.functions.text
import uuid_utils.compat
from django.conf import settings
from django.db import migrations, models

import aradus.tenancy.context
import aradus.tenancy.tables


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Installation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key_digest", models.CharField()),
                (
                    "storage_key",
                    models.CharField(help_text="A file by which a machine knows the right storage."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Organization",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("slug", models.SlugField(unique=True)),
                ("name", models.CharField(max_length=200)),
                ("requires_two_factor", models.BooleanField(default=False)),
                (
                    "support_role",
                    models.CharField(
                        choices=[
                            ("admin", "Admin"),
                            ("reviewer", "Reviewer"),
                            ("approver", "Approver"),
                            ("viewer", "Viewer"),
                        ],
                        default="viewer",
                    ),
                ),
                ("support_until", models.DateTimeField(blank=True, null=True)),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                (
                    "paused_at",
                    models.DateTimeField(editable=False, help_text="Set during maintenance.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Throttle",
            fields=[
                ("cache_key", models.CharField(primary_key=True, serialize=False)),
                ("value", models.TextField()),
                ("expires", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("email", models.EmailField(max_length=254, unique=True)),
                ("name", models.CharField(max_length=200)),
                ("is_active", models.BooleanField(default=True)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("email", django.db.models.functions.text.Lower("email"))),
                        name="email_is_lower_case",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("node", models.CharField()),
                (
                    "queue",
                    models.CharField(choices=[("fast", "Fast"), ("slow", "Slow"), ("outside", "Outside")]),
                ),
                ("beat_at", models.DateTimeField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("node", "queue"), name="cluster_has_one_heartbeat")
                ],
            },
        ),
        migrations.CreateModel(
            name="Import",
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
                ("kind", models.CharField()),
                ("file_name", models.CharField(verbose_name="file")),
                ("storage_key", models.CharField()),
                ("options", models.JSONField(default=dict)),
                ("imported_at", models.DateTimeField(blank=True, null=True, verbose_name="imported")),
                ("summary", models.CharField(blank=True, verbose_name="rows")),
                (
                    "problems",
                    models.JSONField(default=list, help_text="Pairs of a row's number and the cause."),
                ),
                ("notes", models.JSONField(default=list)),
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
            name="Event",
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
                ("topic", models.CharField()),
                ("payload", models.JSONField()),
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
                "indexes": [
                    models.Index(fields=["organization", "topic", "created_at"], name="events_by_topic")
                ],
            },
        ),
        migrations.CreateModel(
            name="Dispatch",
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
                ("subscriber", models.CharField()),
                (
                    "queue",
                    models.CharField(choices=[("fast", "Fast"), ("slow", "Slow"), ("outside", "Outside")]),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("held", "Waiting its turn"),
                            ("pending", "Pending"),
                            ("done", "Done"),
                            ("given_up", "Given Up"),
                        ]
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "queued_at",
                    models.DateTimeField(help_text="Set while a Django-Q task for it is waiting.", null=True),
                ),
                (
                    "next_attempt_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                ("cause", models.TextField(blank=True)),
                (
                    "ended_at",
                    models.DateTimeField(help_text="Of the last attempt that came to an end.", null=True),
                ),
                ("seconds", models.FloatField(help_text="How long that attempt took.", null=True)),
                (
                    "event",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="dispatches",
                        to="aradus.event",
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
                "verbose_name": "background job",
                "indexes": [
                    models.Index(
                        condition=models.Q(("status", "done"), _negated=True),
                        fields=["organization", "status", "queue", "id"],
                        name="unfinished_dispatches",
                    ),
                    models.Index(
                        condition=models.Q(("ended_at__isnull", False)),
                        fields=["ended_at"],
                        name="dispatches_by_end",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("event", "subscriber"), name="event_reaches_a_subscriber_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Connection",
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
                ("kind", models.CharField()),
                ("name", models.CharField()),
                ("settings", models.JSONField(default=dict)),
                ("sealed", models.TextField(blank=True, help_text="The secret settings, encrypted.")),
                (
                    "state",
                    models.JSONField(
                        default=dict, help_text="The connector's own notes, such as how far it has read."
                    ),
                ),
                ("is_on", models.BooleanField(default=True)),
                ("fault", models.TextField(blank=True, help_text="Why its last use failed.")),
                ("used_at", models.DateTimeField(null=True)),
                ("removed_at", models.DateTimeField(null=True)),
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
                "indexes": [models.Index(fields=["organization", "kind"], name="connections_by_kind")],
            },
        ),
        migrations.CreateModel(
            name="BusinessObject",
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
                ("object_type", models.CharField()),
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
            name="AuditEvent",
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
                ("action", models.CharField()),
                (
                    "sentence",
                    models.TextField(help_text="What follows the actor's name: “created the supplier”."),
                ),
                ("before", models.JSONField(null=True)),
                ("after", models.JSONField(null=True)),
                (
                    "business_object",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="history",
                        to="aradus.businessobject",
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
                "indexes": [
                    models.Index(fields=["organization", "created_at"], name="history_by_time"),
                    models.Index(
                        condition=models.Q(("actor_name__regex", "^Support( \\(|$)")),
                        fields=["organization", "created_at"],
                        name="history_of_support",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="ApiToken",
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
                ("name", models.CharField(max_length=200)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("admin", "Admin"),
                            ("reviewer", "Reviewer"),
                            ("approver", "Approver"),
                            ("viewer", "Viewer"),
                        ]
                    ),
                ),
                ("digest", models.CharField()),
                (
                    "scopes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(), default=list, size=None
                    ),
                ),
                ("expires_at", models.DateTimeField(null=True)),
                ("revoked_at", models.DateTimeField(blank=True, null=True)),
                ("calls_a_minute", models.PositiveIntegerField(default=60000)),
                ("used_at", models.DateTimeField(null=True)),
                (
                    "calls",
                    models.PositiveIntegerField(
                        default=0, help_text="In the minute in which it was last used."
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
                    models.UniqueConstraint(fields=("organization", "digest"), name="token_is_unique")
                ],
            },
        ),
        migrations.CreateModel(
            name="Policy",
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
                ("policy_type", models.CharField()),
                ("counterparty_role", models.CharField(blank=True)),
                ("document_type", models.CharField(blank=True)),
                ("layout", models.CharField(blank=True)),
                ("channel", models.CharField(blank=True)),
                ("field_path", models.CharField(blank=True)),
                ("definition", models.JSONField(blank=True)),
                (
                    "version",
                    models.PositiveIntegerField(help_text="Counts all of the organization's policy changes."),
                ),
                ("effective_from", models.DateField(blank=True, null=True)),
                ("effective_until", models.DateField(blank=True, null=True)),
                (
                    "counterparty",
                    aradus.tenancy.tables.TenantKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.businessobject",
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
                "verbose_name_plural": "policies",
                "indexes": [
                    models.Index(
                        fields=["organization", "counterparty", "policy_type"],
                        name="policies_by_counterparty",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("organization", "version"), name="policy_version_is_used_once"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("effective_until__gte", models.F("effective_from"))),
                        name="policy_ends_after_it_starts",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="PolicySnapshot",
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
                ("version", models.PositiveIntegerField()),
                ("day", models.DateField()),
                ("defaults", models.JSONField()),
                ("defaults_digest", models.CharField()),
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
                        fields=("organization", "version", "day", "defaults_digest"),
                        name="snapshot_is_stored_once",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SignInLink",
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
                ("for_support", models.BooleanField(default=False)),
                ("digest", models.CharField()),
                ("expires_at", models.DateTimeField()),
                ("used_at", models.DateTimeField(null=True)),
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
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("organization", "digest"), name="link_is_unique")
                ],
            },
        ),
        migrations.CreateModel(
            name="WebhookMessage",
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
                    "callback_url",
                    models.CharField(
                        blank=True, help_text="Empty for an endpoint, whose address may change."
                    ),
                ),
                (
                    "host",
                    models.CharField(
                        blank=True, help_text="A callback's. Each host waits only for its own messages."
                    ),
                ),
                (
                    "subject",
                    models.CharField(help_text="The record that it is about and, for a callback, who asked."),
                ),
                ("type", models.CharField()),
                ("body", models.TextField()),
                (
                    "digest",
                    models.CharField(help_text="Of its type and data, so that no change means no message."),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("delivered", "Delivered"), ("failed", "Failed")],
                        default="waiting",
                    ),
                ),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                (
                    "attempts",
                    models.JSONField(default=list, help_text="When each was made, and how it went."),
                ),
                (
                    "next_attempt_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                (
                    "rests_until",
                    models.DateTimeField(help_text="Its receiver was down, and is left alone.", null=True),
                ),
                (
                    "connection",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.connection",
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
                "indexes": [
                    models.Index(fields=["connection", "id"], name="webhook_log"),
                    models.Index(fields=["connection", "subject", "id"], name="webhooks_by_subject"),
                    models.Index(
                        condition=models.Q(("status", "waiting")),
                        fields=["connection", "host", "id"],
                        name="waiting_webhooks",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("admin", "Admin"),
                            ("reviewer", "Reviewer"),
                            ("approver", "Approver"),
                            ("viewer", "Viewer"),
                        ]
                    ),
                ),
                ("wants_mail", models.BooleanField(default=True)),
                (
                    "notified_until",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to="aradus.organization",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("organization", "user"), name="user_is_a_member_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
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
                ("email", models.EmailField(max_length=254)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("admin", "Admin"),
                            ("reviewer", "Reviewer"),
                            ("approver", "Approver"),
                            ("viewer", "Viewer"),
                        ]
                    ),
                ),
                ("digest", models.CharField()),
                ("expires_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField(null=True)),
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
                    models.UniqueConstraint(fields=("organization", "digest"), name="invitation_is_unique")
                ],
            },
        ),
    ]
