import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.core.serializers.json
import django.db.models.deletion
import django.db.models.functions.comparison
import django.db.models.functions.datetime
import uuid_utils.compat
from django.conf import settings
from django.db import migrations, models

import aradus.tenancy.context
import aradus.tenancy.tables


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("aradus", "0001_initial"),
        ("aradus", "__first__"),
        ("identity", "0001_initial"),
        ("intake", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Document",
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
                ("generation", models.PositiveSmallIntegerField()),
                ("document_type", models.CharField()),
                ("first_page", models.PositiveSmallIntegerField()),
                ("last_page", models.PositiveSmallIntegerField()),
                (
                    "pages",
                    models.JSONField(help_text="Each page's number, upright width and height, and turn."),
                ),
                (
                    "layout",
                    models.CharField(blank=True, help_text="The id of the layout whose template read it."),
                ),
                ("superseded_at", models.DateTimeField(null=True)),
                (
                    "artifact",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="documents",
                        to="intake.artifact",
                    ),
                ),
                (
                    "delivery",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="intake.delivery",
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
                    models.CheckConstraint(
                        condition=models.Q(("document_type", ""), _negated=True),
                        name="document_is_born_typed",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("first_page__gte", 1), ("last_page__gte", models.F("first_page"))
                        ),
                        name="document_has_pages",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Family",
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
                ("document_type", models.CharField()),
                ("chain_key", models.CharField()),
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
                        fields=("organization", "document_type", "chain_key"), name="chain_has_one_family"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="FamilyMember",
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
                ("revision_no", models.PositiveIntegerField()),
                ("is_current", models.BooleanField()),
                (
                    "document",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.document",
                    ),
                ),
                (
                    "family",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="members",
                        to="pipeline.family",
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
                    models.UniqueConstraint(fields=("document",), name="document_is_in_one_family"),
                    models.UniqueConstraint(
                        fields=("family", "revision_no"), name="family_numbers_its_members"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("is_current", True)),
                        fields=("family",),
                        name="family_has_one_head",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="GoldCase",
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
                ("content_hash", models.CharField()),
                ("counted", models.JSONField(default=list, help_text="Its share of the tallies.")),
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
                        fields=("organization", "content_hash"), name="gold_case_counts_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Hold",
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
                ("reason", models.CharField()),
                ("released_at", models.DateTimeField(null=True, verbose_name="released")),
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
                    "subject",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.businessobject",
                    ),
                ),
            ],
            options={
                "verbose_name": "legal hold",
                "indexes": [
                    models.Index(
                        condition=models.Q(("released_at", None)),
                        fields=["organization"],
                        name="holds_in_force",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Layout",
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
                ("document_type", models.CharField()),
                (
                    "misfits",
                    models.PositiveIntegerField(
                        default=0, help_text="Documents in a row that it did not fit."
                    ),
                ),
                ("misfit", models.CharField(blank=True, help_text="Why it did not fit the last of them.")),
                (
                    "counterparty",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="layouts",
                        to="identity.party",
                    ),
                ),
                (
                    "example",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        help_text="The last one that taught it, unless purged.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.document",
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
                    "policy",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.policy",
                    ),
                ),
            ],
            options={
                "verbose_name": "template",
            },
        ),
        migrations.CreateModel(
            name="LayoutKey",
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
                    "layout",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="keys",
                        to="pipeline.layout",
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
                        fields=("organization", "key", "layout"), name="layout_has_a_key_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Materialization",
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
                ("target_type", models.CharField()),
                ("sequence", models.PositiveIntegerField()),
                ("digest", models.CharField()),
                (
                    "decision_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(),
                        help_text="The decisions that stood when it was written.",
                        size=None,
                    ),
                ),
                (
                    "document",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="materializations",
                        to="pipeline.document",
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
                        fields=("document", "target_type", "sequence"),
                        name="document_is_materialized_in_sequence",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="EvidenceBinding",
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
                    "kind",
                    models.CharField(
                        choices=[
                            ("source", "The record was written from it"),
                            ("evidence", "It supports the record"),
                        ]
                    ),
                ),
                ("is_primary", models.BooleanField(default=True)),
                ("superseded_at", models.DateTimeField(null=True)),
                (
                    "business_object",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bindings",
                        to="aradus.businessobject",
                    ),
                ),
                (
                    "document",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bindings",
                        to="pipeline.document",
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
                    "materialization",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bindings",
                        to="pipeline.materialization",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("superseded_at", None)),
                        fields=("document", "business_object", "kind"),
                        name="document_is_bound_to_a_record_once",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("superseded_at", None), ("is_primary", True)),
                        fields=("document", "object_type", "kind"),
                        name="document_has_one_primary_record_of_a_type",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Pause",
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
                ("document_type", models.CharField()),
                ("field", models.CharField()),
                ("audited", models.PositiveIntegerField()),
                ("wrong", models.PositiveIntegerField()),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "layout",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        help_text="Null for all.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.layout",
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
                    models.Index(
                        condition=models.Q(("ended_at", None)),
                        fields=["organization", "document_type"],
                        name="pauses_in_force",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Proposal",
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
                    "proposal_type",
                    models.CharField(
                        choices=[
                            ("classification", "Classification"),
                            ("segment", "Segment"),
                            ("field", "Field"),
                            ("entity_match", "Entity Match"),
                            ("entity_create", "Entity Create"),
                            ("link", "Link"),
                            ("revision", "Revision"),
                            ("observation", "Observation"),
                        ]
                    ),
                ),
                ("subject", models.CharField()),
                ("pass_no", models.PositiveSmallIntegerField(default=1)),
                ("proposed", models.JSONField(null=True)),
                (
                    "source_ref",
                    models.JSONField(
                        default=dict, help_text="Where it is printed: `source`, and a table's `cells`."
                    ),
                ),
                (
                    "features",
                    models.JSONField(
                        default=dict, help_text="Reasons, runners-up and the calibrator's signals."
                    ),
                ),
                ("confidence", models.FloatField(null=True)),
                ("produced_by", models.JSONField(default=dict)),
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
        migrations.AddField(
            model_name="document",
            name="created_from",
            field=aradus.tenancy.tables.TenantKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="pipeline.proposal",
            ),
        ),
        migrations.CreateModel(
            name="Run",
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
                    "first_page",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Set if it reads one part of its file."
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[("pipeline", "Pipeline"), ("reprocess", "Reprocess"), ("shadow", "Shadow")]
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("waiting_review", "Waiting Review"),
                            ("completed", "Completed"),
                            ("failed", "Failed"),
                            ("superseded", "Superseded"),
                        ],
                        default="running",
                    ),
                ),
                ("code_version", models.CharField()),
                (
                    "artifact",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="intake.artifact",
                    ),
                ),
                (
                    "document",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="pipeline.document",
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
                    "policy_snapshot",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.policysnapshot",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("artifact", None), ("document__isnull", False)),
                            models.Q(("artifact__isnull", False), ("document", None)),
                            _connector="OR",
                        ),
                        name="run_is_of_a_file_or_a_document",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("status__in", ["running", "waiting_review"])),
                        fields=("document",),
                        name="document_has_one_active_run",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("status__in", ["running", "waiting_review"])),
                        fields=("artifact", "first_page"),
                        name="part_of_a_file_has_one_active_run",
                    ),
                ],
            },
        ),
        migrations.AddField(
            model_name="proposal",
            name="run",
            field=aradus.tenancy.tables.TenantKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="proposals",
                to="pipeline.run",
            ),
        ),
        migrations.AddField(
            model_name="materialization",
            name="run",
            field=aradus.tenancy.tables.TenantKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="materializations",
                to="pipeline.run",
            ),
        ),
        migrations.CreateModel(
            name="Audit",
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
                ("document_type", models.CharField()),
                ("layout", models.CharField(blank=True)),
                (
                    "fields",
                    django.contrib.postgres.fields.ArrayField(base_field=models.CharField(), size=None),
                ),
                (
                    "wrong",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(), default=list, size=None
                    ),
                ),
                ("done_at", models.DateTimeField(null=True)),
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
                    "run",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.run",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["organization", "document_type", "done_at"], name="audits_by_type")
                ],
                "constraints": [models.UniqueConstraint(fields=("run",), name="run_is_audited_once")],
            },
        ),
        migrations.CreateModel(
            name="StageExecution",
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
                ("stage", models.CharField()),
                ("input_digest", models.CharField()),
                ("succeeded", models.BooleanField()),
                ("output", models.JSONField(default=dict)),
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
                    "run",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="stages",
                        to="pipeline.run",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("succeeded", True)),
                        fields=("run", "stage", "input_digest"),
                        name="stage_succeeds_once_for_an_input",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Tally",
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
                ("dimension", models.CharField()),
                ("key", models.CharField(blank=True)),
                ("field", models.CharField(blank=True)),
                ("documents", models.IntegerField(default=0)),
                ("touchless", models.IntegerField(default=0)),
                ("reviews", models.IntegerField(default=0)),
                ("seconds", models.FloatField(default=0)),
                ("asked", models.IntegerField(default=0)),
                ("checked", models.IntegerField(default=0)),
                ("wrong", models.IntegerField(default=0)),
                (
                    "expected",
                    models.FloatField(
                        default=0, help_text="How many of the checked should be wrong, by confidence."
                    ),
                ),
                ("audited", models.IntegerField(default=0)),
                ("audited_wrong", models.IntegerField(default=0)),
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
                "verbose_name_plural": "accuracy",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("organization", "dimension", "key", "field"), name="slice_has_one_tally"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Task",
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
                ("key", models.CharField(blank=True, help_text="Tells an item's tasks of one kind apart.")),
                ("summary", models.CharField()),
                ("payload", models.JSONField()),
                (
                    "choices",
                    models.JSONField(
                        help_text="The answers on offer. `accept` takes the one marked as proposed."
                    ),
                ),
                (
                    "waits_on",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(),
                        default=list,
                        help_text="Keys of records that could settle it.",
                        size=None,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("resolved", "Resolved"),
                            ("dismissed", "No longer needed"),
                        ],
                        default="open",
                    ),
                ),
                (
                    "resolution",
                    models.JSONField(default=dict, help_text="The action that was taken, and its outcome."),
                ),
                (
                    "resolved_by",
                    models.JSONField(
                        default=dict,
                        encoder=django.core.serializers.json.DjangoJSONEncoder,
                        help_text="The actor's signature.",
                    ),
                ),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "business_object",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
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
                "indexes": [
                    models.Index(fields=["organization", "status", "id"], name="tasks_by_status"),
                    models.Index(
                        condition=models.Q(("status", "open")),
                        fields=["organization", "kind", "key"],
                        name="open_questions",
                    ),
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("status", "resolved"), _negated=True),
                            ("resolution__has_key", "action"),
                            _connector="OR",
                        ),
                        name="resolved_task_has_a_resolution",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Decision",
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
                    "verdict",
                    models.CharField(
                        choices=[
                            ("accept", "Accept"),
                            ("correct", "Correct"),
                            ("reject", "Reject"),
                            ("defer", "Defer"),
                        ]
                    ),
                ),
                ("decided_value", models.JSONField(null=True)),
                (
                    "source_ref",
                    models.JSONField(default=dict, help_text="Where a corrected value is printed."),
                ),
                ("rationale", models.TextField(blank=True)),
                (
                    "alias",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        help_text="What it taught.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="identity.alias",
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
                    "supersedes",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.decision",
                    ),
                ),
                (
                    "proposal",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="pipeline.proposal",
                    ),
                ),
                (
                    "task",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="pipeline.task",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("task__isnull", False)), fields=["task"], name="decisions_by_task"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("supersedes", None)),
                        fields=("proposal",),
                        name="proposal_has_one_first_decision",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("supersedes__isnull", False)),
                        fields=("supersedes",),
                        name="decision_is_superseded_once",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("verdict", "correct"), ("decided_value__isnull", True), _connector="OR"
                        ),
                        name="only_a_correction_has_a_value",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Tombstone",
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
                ("reason", models.CharField()),
                ("document_type", models.CharField(blank=True)),
                (
                    "content_hash",
                    models.CharField(help_text="Of its file, so that a copy kept elsewhere can be proven."),
                ),
                ("received_at", models.DateTimeField()),
                (
                    "records",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), help_text="Those that it was evidence for.", size=None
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
        migrations.CreateModel(
            name="WorkItem",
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
                ("first_page", models.PositiveSmallIntegerField(default=0)),
                ("last_page", models.PositiveSmallIntegerField(default=0)),
                ("page_count", models.PositiveSmallIntegerField(default=0, help_text="The whole file's.")),
                (
                    "forced_type",
                    models.CharField(blank=True, help_text="What a person last said that these pages are."),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("new", "New"),
                            ("in_progress", "In Progress"),
                            ("awaiting_review", "Awaiting Review"),
                            ("submitted", "Submitted"),
                            ("error", "Error"),
                        ],
                        default="new",
                    ),
                ),
                ("failure_code", models.CharField(blank=True)),
                ("failure", models.TextField(blank=True)),
                (
                    "schema_id",
                    models.CharField(blank=True, help_text="The schema that the API's caller asked for."),
                ),
                (
                    "version",
                    models.PositiveIntegerField(
                        default=0, help_text="Counts changes, so that a stale form is noticed."
                    ),
                ),
                ("archived_at", models.DateTimeField(null=True)),
                ("snoozed_until", models.DateTimeField(null=True)),
                ("deleted_at", models.DateTimeField(null=True)),
                ("document_type", models.CharField(blank=True)),
                ("number", models.CharField(blank=True)),
                ("counterparty_name", models.CharField(blank=True)),
                ("total", models.DecimalField(decimal_places=6, max_digits=20, null=True)),
                ("currency", models.CharField(blank=True)),
                ("due_on", models.DateField(null=True)),
                ("discount_until", models.DateField(null=True)),
                ("goods_on", models.DateField(help_text="When the goods of its shipment arrive.", null=True)),
                (
                    "urgent_on",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.functions.comparison.Least(
                            "due_on", "discount_until", "goods_on"
                        ),
                        output_field=models.DateField(null=True),
                    ),
                ),
                (
                    "flagged",
                    models.PositiveSmallIntegerField(
                        help_text="Undecided fields; null until it is read.", null=True
                    ),
                ),
                ("questions", models.PositiveSmallIntegerField(default=0)),
                ("wanted", models.CharField(blank=True)),
                (
                    "assignee",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "delivery",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="items",
                        to="intake.delivery",
                    ),
                ),
                (
                    "document",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.document",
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
                    "origin",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        help_text="For a later task: its document's item.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.workitem",
                    ),
                ),
                (
                    "run",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        help_text="The file's run, then the document's.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.run",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "inbox",
                "indexes": [
                    models.Index(
                        condition=models.Q(("archived_at", None), ("deleted_at", None)),
                        fields=["organization", "urgent_on", "id"],
                        name="items_on_the_desk",
                    ),
                    models.Index(
                        condition=models.Q(("archived_at__isnull", False)),
                        fields=["organization", "archived_at", "id"],
                        name="archived_items",
                    ),
                    models.Index(
                        condition=models.Q(("snoozed_until__isnull", False)),
                        fields=["organization", "snoozed_until", "id"],
                        name="snoozed_items",
                    ),
                    models.Index(
                        condition=models.Q(("deleted_at__isnull", False)),
                        fields=["organization", "deleted_at", "id"],
                        name="deleted_items",
                    ),
                    models.Index(
                        condition=models.Q(("failure__gt", "")),
                        fields=["organization", "id"],
                        name="failed_items",
                    ),
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("status", "error"), _negated=True),
                            models.Q(("failure", ""), _negated=True),
                            _connector="OR",
                        ),
                        name="item_in_error_has_a_cause",
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="task",
            name="item",
            field=aradus.tenancy.tables.TenantKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tasks",
                to="pipeline.workitem",
            ),
        ),
        migrations.CreateModel(
            name="SearchText",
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
                ("words", django.contrib.postgres.search.SearchVectorField()),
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
                    "item",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.workitem",
                    ),
                ),
            ],
            options={
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(fields=["words"], name="text_by_word"),
                    models.Index(fields=["organization", "item"], name="text_by_item"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Pin",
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
                ("is_linked", models.BooleanField()),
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
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.businessobject",
                    ),
                ),
                (
                    "item",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.workitem",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Outcome",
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
                ("touchless", models.BooleanField(help_text="Null until it is first recorded.", null=True)),
                ("seconds", models.FloatField(default=0, help_text="On the review screen.")),
                (
                    "is_example",
                    models.BooleanField(default=False, help_text="A template has learned from it."),
                ),
                (
                    "counted",
                    models.JSONField(
                        default=list, help_text="Its share of the tallies, so that a recount replaces it."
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
                    "item",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        help_text="Null once purged.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.workitem",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("item",), name="item_has_one_outcome")],
            },
        ),
        migrations.CreateModel(
            name="ModelCall",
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
                    "fingerprint",
                    models.CharField(help_text="Of what is asked. The id follows from it and the attempt."),
                ),
                ("attempt", models.PositiveSmallIntegerField()),
                ("purpose", models.CharField()),
                ("model", models.CharField()),
                ("prompt_version", models.CharField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("reserved", "Reserved"),
                            ("completed", "Completed"),
                            ("failed", "Failed"),
                            ("ambiguous", "Ambiguous"),
                            ("reconciled", "Reconciled"),
                        ]
                    ),
                ),
                ("fault", models.CharField(blank=True)),
                (
                    "answer",
                    models.JSONField(help_text="Kept, so that it is never paid for twice.", null=True),
                ),
                ("generation_id", models.CharField(blank=True)),
                ("tokens_in", models.PositiveIntegerField(default=0)),
                ("tokens_cached", models.PositiveIntegerField(default=0)),
                ("tokens_out", models.PositiveIntegerField(default=0)),
                (
                    "cost",
                    models.DecimalField(
                        decimal_places=8,
                        help_text="Until the outcome is known, the most it can be.",
                        max_digits=18,
                        null=True,
                    ),
                ),
                ("latency_ms", models.PositiveIntegerField(null=True)),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "connection",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        help_text="Null for the platform's model.",
                        null=True,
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
                (
                    "run",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.run",
                    ),
                ),
                (
                    "item",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="model_calls",
                        to="pipeline.workitem",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["organization", "created_at"], include=("cost",), name="model_calls_by_time"
                    ),
                    models.Index(
                        condition=models.Q(("status__in", ["reserved", "ambiguous"])),
                        fields=["organization", "created_at"],
                        name="unsettled_model_calls",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("organization", "fingerprint", "attempt"), name="attempt_is_made_once"
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="document",
            name="item",
            field=aradus.tenancy.tables.TenantKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="generations",
                to="pipeline.workitem",
            ),
        ),
        migrations.CreateModel(
            name="Comparison",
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
                ("differences", models.JSONField(help_text="Null until it has been read.", null=True)),
                ("failure", models.TextField(blank=True)),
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
                    "run",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.run",
                    ),
                ),
                (
                    "item",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="comparisons",
                        to="pipeline.workitem",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Citation",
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
                ("key", models.CharField(help_text="A digest, so that events can carry it.")),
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
                    "item",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.workitem",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["organization", "key"], name="citations_by_number")],
            },
        ),
        migrations.CreateModel(
            name="Attachment",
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
                ("position", models.PositiveIntegerField()),
                ("name", models.CharField()),
                ("within", models.CharField(blank=True, help_text="The archives and messages around it.")),
                ("is_text", models.BooleanField(default=False, help_text="It is the message's own text.")),
                (
                    "note",
                    models.CharField(
                        blank=True, help_text="Why it was ignored, or what was special about it."
                    ),
                ),
                (
                    "artifact",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        help_text="Kept for one that was ignored.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="intake.artifact",
                    ),
                ),
                (
                    "message",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="attachments",
                        to="intake.message",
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
                    "item",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.workitem",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("message", "position"), name="attachment_is_taken_once")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="proposal",
            constraint=models.UniqueConstraint(
                fields=("run", "proposal_type", "subject", "pass_no"), name="subject_is_proposed_once_a_pass"
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "open")),
                fields=("item", "kind", "key"),
                name="question_is_open_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(
                fields=("created_from",), name="classification_makes_one_document"
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(
                condition=models.Q(("superseded_at", None)),
                fields=("item",),
                name="item_has_one_current_document",
            ),
        ),
    ]
