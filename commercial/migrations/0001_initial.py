import django.contrib.postgres.fields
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
        ("pipeline", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Order",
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
                            ("request", "Request"),
                            ("quote", "Quote"),
                            ("order", "Order"),
                            ("goods_receipt", "Goods receipt"),
                        ],
                        default="order",
                    ),
                ),
                ("side", models.CharField(choices=[("purchase", "Purchase"), ("sale", "Sale")])),
                (
                    "number_key",
                    models.CharField(help_text="The number with case, spaces and punctuation folded."),
                ),
                (
                    "series",
                    models.PositiveSmallIntegerField(default=1, help_text="Counts the uses of one number."),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("closed", "Closed"),
                            ("cancelled", "Cancelled"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="open",
                    ),
                ),
                (
                    "is_pinned",
                    models.BooleanField(
                        default=False, help_text="The current revision was chosen against the ladder."
                    ),
                ),
                ("number", models.CharField()),
                ("issued_on", models.DateField(null=True, verbose_name="date")),
                ("currency", models.CharField(blank=True, max_length=3)),
                ("total", models.DecimalField(decimal_places=6, max_digits=20, null=True)),
                (
                    "counterparty",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="orders",
                        to="identity.party",
                    ),
                ),
                (
                    "entity",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="identity.party",
                        verbose_name="our company",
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
                "indexes": [models.Index(fields=["organization", "kind", "id"], name="orders_by_kind")],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("organization", "number_key", "kind", "side", "counterparty", "series"),
                        name="number_names_one_order_with_a_party",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="OrderLine",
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
                (
                    "is_dropped",
                    models.BooleanField(default=False, help_text="The current revision does not have it."),
                ),
                ("description", models.TextField(blank=True)),
                ("sku", models.CharField(blank=True)),
                ("unit", models.CharField(blank=True)),
                ("quantity", models.DecimalField(decimal_places=6, max_digits=20, null=True)),
                ("unit_price", models.DecimalField(decimal_places=6, max_digits=20, null=True)),
                (
                    "amount",
                    models.DecimalField(
                        decimal_places=6,
                        help_text="After discounts and before tax.",
                        max_digits=20,
                        null=True,
                    ),
                ),
                (
                    "known_as",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(),
                        default=list,
                        help_text="Every code and wording that it has had.",
                        size=None,
                    ),
                ),
                ("line_number", models.CharField(blank=True, help_text="As printed.")),
                (
                    "order_key",
                    models.CharField(
                        blank=True, help_text="The number of what it follows, such as a receipt's order."
                    ),
                ),
                (
                    "order",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="lines",
                        to="commercial.order",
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
                    "product",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="identity.product",
                    ),
                ),
            ],
            options={
                "ordering": ("position", "id"),
                "indexes": [
                    models.Index(
                        condition=models.Q(("order_key", ""), _negated=True),
                        fields=["organization", "order_key"],
                        name="lines_by_what_they_follow",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Received",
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
                    "quantity",
                    models.DecimalField(
                        decimal_places=6,
                        help_text="In the order line's unit. A return is negative.",
                        max_digits=20,
                    ),
                ),
                (
                    "order_line",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="received",
                        to="commercial.orderline",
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
                    "source",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="brought",
                        to="commercial.orderline",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Revision",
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
                ("revision_no", models.PositiveIntegerField()),
                ("is_copy", models.BooleanField(default=False)),
                (
                    "is_withdrawn",
                    models.BooleanField(default=False, help_text="Its document was corrected since."),
                ),
                ("generated_at", models.DateTimeField(null=True)),
                ("received_at", models.DateTimeField()),
                ("values", models.JSONField(help_text="As `terms.of` writes them.")),
                (
                    "item",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        help_text="Null if typed in or imported.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.workitem",
                    ),
                ),
                (
                    "materialization",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.materialization",
                    ),
                ),
                (
                    "order",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="revisions",
                        to="commercial.order",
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
                "ordering": ("id",),
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("is_copy", False)),
                        fields=("order", "revision_no"),
                        name="order_numbers_its_revisions",
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="order",
            name="current",
            field=aradus.tenancy.tables.TenantKey(
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="commercial.revision",
            ),
        ),
    ]
