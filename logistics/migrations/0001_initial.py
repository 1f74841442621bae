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
        ("commercial", "0001_initial"),
        ("identity", "0001_initial"),
        ("pipeline", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="FreightRequest",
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
                ("containers", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("equipment", models.CharField(blank=True, help_text="Such as 40HC.", max_length=50)),
                (
                    "weight_kg",
                    models.DecimalField(
                        blank=True, decimal_places=6, max_digits=20, null=True, verbose_name="weight in kg"
                    ),
                ),
                (
                    "volume_m3",
                    models.DecimalField(
                        blank=True, decimal_places=6, max_digits=20, null=True, verbose_name="volume in m³"
                    ),
                ),
                (
                    "number",
                    models.CharField(blank=True, help_text="Empty takes the next one.", max_length=50),
                ),
                ("number_key", models.CharField()),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("sea", "Sea"),
                            ("air", "Air"),
                            ("road", "Road"),
                            ("rail", "Rail"),
                            ("courier", "Courier"),
                        ],
                        default="sea",
                    ),
                ),
                ("origin", models.CharField(max_length=200, verbose_name="from")),
                ("destination", models.CharField(max_length=200, verbose_name="to")),
                ("route", models.CharField(help_text="Both ends, by their codes where those are known.")),
                ("ready_on", models.DateField(blank=True, null=True, verbose_name="ready on")),
                ("currency", models.CharField(max_length=3, verbose_name="compare in")),
                (
                    "order",
                    aradus.tenancy.tables.TenantKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="freight_requests",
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
                "constraints": [
                    models.UniqueConstraint(
                        fields=("organization", "number_key"), name="number_names_one_request"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="FreightQuote",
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
                ("number_key", models.CharField()),
                (
                    "is_withdrawn",
                    models.BooleanField(default=False, help_text="No document states it any more."),
                ),
                ("number", models.CharField(blank=True)),
                ("origin", models.CharField(blank=True, verbose_name="from")),
                ("destination", models.CharField(blank=True, verbose_name="to")),
                ("route", models.CharField(blank=True)),
                (
                    "quoting_key",
                    models.CharField(
                        blank=True, help_text="The number of the request or order that it prints."
                    ),
                ),
                ("valid_until", models.DateField(null=True)),
                (
                    "forwarder",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="freight_quotes",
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
                    "request",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        help_text="As a person chose.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="logistics.freightrequest",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["organization", "route"], name="freight_quotes_by_route"),
                    models.Index(fields=["organization", "quoting_key"], name="freight_quotes_by_request"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("organization", "number_key", "forwarder"),
                        name="number_names_one_quote_of_a_forwarder",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="QuoteRevision",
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
                (
                    "is_withdrawn",
                    models.BooleanField(default=False, help_text="Its document was corrected since."),
                ),
                ("generated_at", models.DateTimeField(null=True)),
                ("received_at", models.DateTimeField()),
                ("values", models.JSONField(help_text="By the schema of a freight quote.")),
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
                    "item",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        help_text="Null if typed in.",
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
                    "quote",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="revisions",
                        to="logistics.freightquote",
                    ),
                ),
            ],
            options={
                "ordering": ("received_at", "id"),
            },
        ),
        migrations.AddField(
            model_name="freightquote",
            name="current",
            field=aradus.tenancy.tables.TenantKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="logistics.quoterevision",
            ),
        ),
        migrations.CreateModel(
            name="Shipment",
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
                    "booked",
                    models.JSONField(default=dict, help_text="What a booking said. Any paper outranks it."),
                ),
                (
                    "edits",
                    models.JSONField(
                        default=dict, help_text="What operators typed. It outranks every paper."
                    ),
                ),
                ("is_withdrawn", models.BooleanField(default=False, help_text="Nothing states it any more.")),
                (
                    "number_key",
                    models.CharField(blank=True, help_text="The transport document's number, folded."),
                ),
                (
                    "series",
                    models.PositiveSmallIntegerField(default=1, help_text="Counts the uses of one number."),
                ),
                (
                    "arrives_on",
                    models.DateField(
                        help_text="Expected or actual, as tracking has it.", null=True, verbose_name="arrival"
                    ),
                ),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("sea", "Sea"),
                            ("air", "Air"),
                            ("road", "Road"),
                            ("rail", "Rail"),
                            ("courier", "Courier"),
                        ]
                    ),
                ),
                (
                    "direction",
                    models.CharField(blank=True, choices=[("import", "Import"), ("export", "Export")]),
                ),
                (
                    "bl_number",
                    models.CharField(
                        blank=True,
                        help_text="Of the bill, waybill or courier receipt.",
                        verbose_name="number",
                    ),
                ),
                ("master_number", models.CharField(blank=True, verbose_name="master bill")),
                ("booking_number", models.CharField(blank=True, verbose_name="booking")),
                ("shipped_on", models.DateField(null=True, verbose_name="shipped")),
                ("shipper_name", models.CharField(blank=True, verbose_name="shipper")),
                ("consignee_name", models.CharField(blank=True, verbose_name="consignee")),
                ("notify_name", models.CharField(blank=True, verbose_name="notify party")),
                ("carrier_name", models.CharField(blank=True, verbose_name="carrier")),
                ("carrier_code", models.CharField(blank=True)),
                ("origin_name", models.CharField(blank=True, verbose_name="from")),
                ("origin_code", models.CharField(blank=True)),
                ("destination_name", models.CharField(blank=True, verbose_name="to")),
                ("destination_code", models.CharField(blank=True)),
                ("packages", models.DecimalField(decimal_places=6, max_digits=20, null=True)),
                (
                    "gross_weight_kg",
                    models.DecimalField(decimal_places=6, max_digits=20, null=True, verbose_name="gross kg"),
                ),
                (
                    "volume_m3",
                    models.DecimalField(decimal_places=6, max_digits=20, null=True, verbose_name="volume m³"),
                ),
                (
                    "consignee",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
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
                    "master",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="houses",
                        to="logistics.shipment",
                    ),
                ),
                (
                    "notify",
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
                    "shipper",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="identity.party",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("number_key", ""), _negated=True),
                        fields=("organization", "number_key", "series"),
                        name="number_names_one_shipment_in_a_series",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("master", models.F("id")), _negated=True),
                        name="shipment_is_not_its_own_master",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Observation",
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
                    "source",
                    models.CharField(
                        choices=[("provider", "provider"), ("document", "document"), ("operator", "operator")]
                    ),
                ),
                (
                    "reference",
                    models.CharField(
                        help_text="The paper, the person's entry, or the provider's feed of a fact."
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("title", models.CharField(help_text="The source, for people.")),
                ("observed_at", models.DateTimeField()),
                (
                    "payload",
                    models.JSONField(help_text="Its claims. With none, it takes the earlier versions back."),
                ),
                ("payload_hash", models.CharField()),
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
                    "shipment",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="observations",
                        to="logistics.shipment",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("shipment", "reference", "version"), name="observation_has_a_version_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Number",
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
                ("key", models.CharField(help_text="With case, spaces and punctuation folded.")),
                (
                    "issuer",
                    models.CharField(
                        blank=True, help_text="The id of the party whose invoice it is, if one is linked."
                    ),
                ),
                (
                    "is_second_hand",
                    models.BooleanField(default=False, help_text="Only a linked paper gives it."),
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
                    "shipment",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="numbers",
                        to="logistics.shipment",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["organization", "key"], name="shipments_by_number")],
            },
        ),
        migrations.CreateModel(
            name="Leg",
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
                ("leg_no", models.PositiveSmallIntegerField()),
                ("is_main", models.BooleanField(default=True)),
                ("origin_name", models.CharField(blank=True)),
                ("origin_code", models.CharField(blank=True)),
                ("destination_name", models.CharField(blank=True)),
                ("destination_code", models.CharField(blank=True)),
                ("vessel_name", models.CharField(blank=True)),
                ("vessel_imo", models.CharField(blank=True)),
                ("voyage", models.CharField(blank=True, help_text="Or the flight.")),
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
                    "shipment",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="legs",
                        to="logistics.shipment",
                    ),
                ),
            ],
            options={
                "ordering": ("leg_no",),
                "constraints": [
                    models.UniqueConstraint(fields=("shipment", "leg_no"), name="shipment_numbers_its_legs")
                ],
            },
        ),
        migrations.CreateModel(
            name="HandlingUnit",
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
                        choices=[("container", "Container"), ("package", "Package")], default="container"
                    ),
                ),
                (
                    "printed",
                    models.CharField(blank=True, help_text="The number as given. It is never tracked."),
                ),
                (
                    "identifier",
                    models.CharField(
                        blank=True, help_text="Empty until a container's number can be trusted."
                    ),
                ),
                (
                    "is_dropped",
                    models.BooleanField(default=False, help_text="The shipment no longer has it."),
                ),
                (
                    "status",
                    models.CharField(
                        default="planned", help_text="Tracking writes this and the last free day."
                    ),
                ),
                ("last_free_day", models.DateField(null=True)),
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
                    "shipment",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="units",
                        to="logistics.shipment",
                    ),
                ),
            ],
            options={
                "ordering": ("printed",),
                "constraints": [
                    models.UniqueConstraint(fields=("shipment", "printed"), name="shipment_has_a_unit_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Booking",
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
                ("containers", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("equipment", models.CharField(blank=True, help_text="Such as 40HC.", max_length=50)),
                (
                    "weight_kg",
                    models.DecimalField(
                        blank=True, decimal_places=6, max_digits=20, null=True, verbose_name="weight in kg"
                    ),
                ),
                (
                    "volume_m3",
                    models.DecimalField(
                        blank=True, decimal_places=6, max_digits=20, null=True, verbose_name="volume in m³"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("allocated", "Allocated"),
                            ("booked", "Booked"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="allocated",
                    ),
                ),
                ("number", models.CharField(blank=True, verbose_name="booking number")),
                ("departs_on", models.DateField(null=True)),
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
                    "request",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bookings",
                        to="logistics.freightrequest",
                    ),
                ),
                (
                    "revision",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bookings",
                        to="logistics.quoterevision",
                    ),
                ),
                (
                    "shipment",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bookings",
                        to="logistics.shipment",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("shipment", None), ("state", "booked"), _negated=True),
                        name="what_is_booked_has_a_shipment",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Allocation",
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
                    "row_no",
                    models.PositiveIntegerField(
                        default=0, help_text="Counts the list's rows that are in this shipment."
                    ),
                ),
                (
                    "quantity",
                    models.DecimalField(
                        decimal_places=6, help_text="In the order line's unit.", max_digits=20
                    ),
                ),
                (
                    "weight_kg",
                    models.DecimalField(
                        decimal_places=6, help_text="Gross, or else net.", max_digits=20, null=True
                    ),
                ),
                (
                    "item",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        help_text="The packing list, unless purged.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.workitem",
                    ),
                ),
                (
                    "order_line",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="allocations",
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
                    "unit",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="allocations",
                        to="logistics.handlingunit",
                    ),
                ),
                (
                    "shipment",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="allocations",
                        to="logistics.shipment",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="TrackingState",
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
                ("reducer_version", models.PositiveSmallIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("planned", "Planned"),
                            ("in_transit", "In transit"),
                            ("arrived", "Arrived"),
                            ("picked_up", "Picked up"),
                            ("delivered", "Delivered"),
                        ]
                    ),
                ),
                ("etd", models.DateField(null=True)),
                ("eta", models.DateField(null=True)),
                ("departed_on", models.DateField(null=True)),
                ("arrived_on", models.DateField(null=True)),
                ("delivered_on", models.DateField(null=True)),
                (
                    "last_free_day",
                    models.DateField(help_text="The earliest of the units still at the terminal.", null=True),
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
                    "shipment",
                    aradus.tenancy.tables.SoleKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tracking",
                        to="logistics.shipment",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["organization", "reducer_version"], name="tracking_by_version")
                ],
            },
        ),
        migrations.CreateModel(
            name="Watch",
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
                ("identifier_type", models.CharField()),
                ("identifier", models.CharField()),
                (
                    "remote_id",
                    models.CharField(blank=True, help_text="The provider's own id for the shipment."),
                ),
                (
                    "next_poll_at",
                    models.DateTimeField(help_text="Empty once tracking has stopped.", null=True),
                ),
                ("polled_at", models.DateTimeField(null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("fault", models.TextField(blank=True)),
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
                (
                    "shipment",
                    aradus.tenancy.tables.SoleKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="watch",
                        to="logistics.shipment",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["organization", "next_poll_at"], name="watches_by_next_poll")
                ],
            },
        ),
        migrations.CreateModel(
            name="ComplianceRecord",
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
                ("kind", models.CharField(help_text="Its document type.")),
                ("key", models.CharField(help_text="What its versions share: the issuer and the number.")),
                ("is_withdrawn", models.BooleanField(default=False)),
                ("number", models.CharField(blank=True)),
                ("issuer_name", models.CharField(blank=True, verbose_name="issuer")),
                ("country_of_origin", models.CharField(blank=True, verbose_name="origin")),
                ("issued_on", models.DateField(null=True, verbose_name="issued")),
                ("valid_until", models.DateField(null=True)),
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
                "verbose_name": "certificate",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("organization", "kind", "key"), name="certificate_is_recorded_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ExchangeRate",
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
                ("day", models.DateField(verbose_name="from day")),
                ("base", models.CharField(max_length=3, verbose_name="one unit of")),
                ("currency", models.CharField(max_length=3, verbose_name="in")),
                ("rate", models.DecimalField(decimal_places=12, max_digits=24, verbose_name="is worth")),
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
                        fields=("organization", "day", "base", "currency"), name="pair_has_one_rate_a_day"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("rate__gt", 0), models.Q(("base", models.F("currency")), _negated=True)
                        ),
                        name="rate_is_positive_and_between_two_currencies",
                    ),
                ],
            },
        ),
    ]
