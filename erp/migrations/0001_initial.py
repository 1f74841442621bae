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
        ("identity", "0001_initial"),
        ("settlement", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ColumnMap",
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
                ("columns", models.JSONField(help_text="Each one's heading, source and fixed text.")),
                ("dates", models.CharField()),
                ("decimal_comma", models.BooleanField()),
                ("positive_credits", models.BooleanField()),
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
            name="Contract",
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
                ("version", models.PositiveIntegerField()),
                ("terms", models.JSONField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Being certified"),
                            ("certified", "Certified"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                    ),
                ),
                ("problems", models.JSONField(default=list)),
                ("findings", models.JSONField(default=list)),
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
        ),
        migrations.CreateModel(
            name="ExportBatch",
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
                ("number", models.PositiveIntegerField()),
                ("suffix", models.CharField()),
                ("bills", models.PositiveIntegerField()),
                (
                    "content",
                    models.BinaryField(
                        help_text="Kept, so that no later change can alter a second download."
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
                    models.UniqueConstraint(fields=("organization", "number"), name="batches_are_numbered")
                ],
            },
        ),
        migrations.CreateModel(
            name="Exported",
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
                    "batch",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="erp.exportbatch",
                    ),
                ),
                (
                    "bill",
                    aradus.tenancy.tables.SoleKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="exported",
                        to="settlement.bill",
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
                    "revision",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="settlement.revision",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Integration",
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
                    "mode",
                    models.CharField(
                        choices=[("dry_run", "Dry run"), ("live", "Sending"), ("paused", "Paused")],
                        default="dry_run",
                    ),
                ),
                (
                    "settings",
                    models.JSONField(
                        help_text="Those of the connection under which the links are known to hold."
                    ),
                ),
                ("send_from", models.DateField(help_text="What is dated earlier is not sent.", null=True)),
                (
                    "noticed_until",
                    models.DateTimeField(help_text="How far our own history has been looked at.", null=True),
                ),
                (
                    "pulled_at",
                    models.DateTimeField(help_text="Null when a pull is wanted at once.", null=True),
                ),
                ("failing_since", models.DateTimeField(null=True)),
                ("rests_until", models.DateTimeField(null=True)),
                (
                    "connection",
                    aradus.tenancy.tables.SoleKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="integration",
                        to="aradus.connection",
                    ),
                ),
                (
                    "contract",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        help_text="In force.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="erp.contract",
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
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="contract",
            name="integration",
            field=aradus.tenancy.tables.TenantKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="contracts",
                to="erp.integration",
            ),
        ),
        migrations.CreateModel(
            name="Company",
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
                ("remote_id", models.CharField()),
                ("name", models.CharField()),
                ("tax_id", models.CharField(blank=True)),
                ("price_places", models.PositiveSmallIntegerField()),
                ("quantity_places", models.PositiveSmallIntegerField()),
                ("codes", models.JSONField(default=list, help_text="The ERP's, as `books.Code`s.")),
                (
                    "maps",
                    models.JSONField(default=dict, help_text="What people chose, by `mapping.Need.key`."),
                ),
                (
                    "marks",
                    models.JSONField(default=dict, help_text="How far each kind of record has been pulled."),
                ),
                ("is_pulled", models.BooleanField(default=False, help_text="Its first pull is complete.")),
                (
                    "entity",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="identity.party",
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
                    "integration",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="companies",
                        to="erp.integration",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("integration", "remote_id"), name="integration_has_a_company_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Link",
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
                ("kind", models.CharField(help_text="A `books.Kind`, or bank_account.")),
                ("remote_id", models.CharField(blank=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "To send"),
                            ("in_step", "In step"),
                            ("differs", "Differs"),
                            ("parked", "Conflict"),
                            ("failed", "Failed"),
                            ("gone", "Deleted or cancelled"),
                            ("idle", "Not sent"),
                        ],
                        default="in_step",
                    ),
                ),
                ("note", models.TextField(blank=True)),
                (
                    "is_pulled",
                    models.BooleanField(default=False, help_text="The record was made from the ERP's."),
                ),
                ("is_stale", models.BooleanField(default=False, help_text="Our record may have changed.")),
                ("ours", models.JSONField(help_text="Our side, when the two last agreed.", null=True)),
                ("theirs", models.JSONField(help_text="The ERP's side at that time.", null=True)),
                ("seen", models.JSONField(help_text="The ERP's side, as last read.", null=True)),
                (
                    "unconfirmed",
                    models.JSONField(help_text="What was sent and may or may not have arrived.", null=True),
                ),
                ("sent_at", models.DateTimeField(null=True)),
                (
                    "company",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="links",
                        to="erp.company",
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
                    "record",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="erp_links",
                        to="aradus.businessobject",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["company", "status"], name="links_by_status"),
                    models.Index(
                        condition=models.Q(("is_stale", True)), fields=["company", "id"], name="stale_links"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("remote_id", ""), _negated=True),
                        fields=("company", "kind", "remote_id"),
                        name="remote_record_is_linked_once",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(
                            (
                                "kind__in",
                                ["bill", "credit_note", "sales_order", "sales_invoice", "sales_credit"],
                            )
                        ),
                        fields=("company", "record"),
                        name="document_is_linked_once",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Command",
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
                ("payload", models.JSONField(help_text="A `books.Document`.")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("dropped", "No longer needed"),
                        ],
                        default="waiting",
                    ),
                ),
                ("attempts", models.JSONField(default=list, help_text="Each one's time and outcome.")),
                ("failures", models.PositiveIntegerField(default=0)),
                (
                    "next_attempt_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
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
                    "link",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="commands",
                        to="erp.link",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("status", "waiting")),
                        fields=("link",),
                        name="record_has_one_command_waiting",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Migration",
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
                ("paused_at", models.DateTimeField(help_text="When that maintenance began.")),
                (
                    "controls",
                    models.JSONField(
                        default=list, help_text="The counts and sums that the older system gave."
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
                        fields=("organization", "paused_at"), name="maintenance_has_one_migration"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="LegacyRow",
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
                ("table", models.CharField()),
                ("legacy_id", models.CharField(verbose_name="old id")),
                ("place", models.CharField(help_text="Its file and row.")),
                ("digest", models.CharField(help_text="Of what the folder last said of it.")),
                (
                    "status",
                    models.CharField(
                        choices=[("imported", "Imported"), ("open", "To decide"), ("left_out", "Left out")]
                    ),
                ),
                ("is_new", models.BooleanField(default=False, help_text="The migration made the record.")),
                ("cause", models.TextField(blank=True)),
                (
                    "cells",
                    models.JSONField(
                        default=list, help_text="Of an exception: its row as text, then its lines."
                    ),
                ),
                ("decision", models.TextField(blank=True)),
                ("counts_as", models.CharField()),
                ("currency", models.CharField(blank=True)),
                ("total", models.DecimalField(decimal_places=6, max_digits=20, null=True)),
                ("outstanding", models.DecimalField(decimal_places=6, max_digits=20, null=True)),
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
                    "record",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.businessobject",
                    ),
                ),
                (
                    "migration",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rows",
                        to="erp.migration",
                    ),
                ),
            ],
            options={
                "verbose_name": "old record",
                "indexes": [
                    models.Index(
                        condition=models.Q(("status", "open")),
                        fields=["organization", "id"],
                        name="open_exceptions",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("organization", "legacy_id", "table"), name="old_id_is_mapped_once"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="contract",
            constraint=models.UniqueConstraint(
                fields=("integration", "version"), name="integration_numbers_its_contracts"
            ),
        ),
    ]
