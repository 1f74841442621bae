from decimal import Decimal

from django.db import models
from django.db.models import F, Q

from aradus.money import PRECISION
from aradus.records.models import BusinessRecord
from aradus.tenancy.tables import Attributed, TenantKey, TenantModel


class Kind(models.TextChoices):
    """What a name on a document can stand for."""

    PARTY = "party"
    PRODUCT = "product"
    PORT = "port", "Seaport"
    AIRPORT = "airport"
    CARRIER = "carrier"
    VESSEL = "vessel"


class Party(BusinessRecord):
    name = models.CharField(max_length=200)
    name_key = models.CharField(editable=False)
    country = models.CharField(max_length=2, blank=True)
    address = models.TextField(blank=True)
    is_own = models.BooleanField("our company", default=False)
    is_intermediary = models.BooleanField(
        "bank, factor or platform",
        default=False,
        help_text="It appears on other companies' invoices, so it is never taken for the supplier unasked.",
    )
    default_terms = models.CharField(
        max_length=200, blank=True, help_text="Used when a bill prints none, such as “Net 30”."
    )
    merged_into = TenantKey("self", null=True, blank=True, related_name="+")

    class Meta:
        verbose_name_plural = "parties"
        indexes = [
            models.Index(name="parties_by_name", fields=["organization", "name_key"]),
            models.Index(name="own_entities", fields=["organization"], condition=Q(is_own=True)),
        ]
        constraints = [
            models.CheckConstraint(name="party_has_a_name", condition=~Q(name_key="")),
            models.CheckConstraint(name="party_is_not_merged_into_itself", condition=~Q(merged_into=F("id"))),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def survivor(self) -> "Party":
        """Itself, or the party that it has been merged into."""
        return self.merged_into.survivor if self.merged_into else self

    @property
    def role_names(self) -> list[str]:
        marks = {"Our company": self.is_own, "Bank, factor or platform": self.is_intermediary}
        return [*filter(marks.get, marks), *(each.get_role_display() for each in self.roles.all())]

    @property
    def tax_ids(self) -> list[str]:
        return [each.value for each in self.identifiers.all() if each.kind == Identifier.Kind.TAX_ID]


class PartyRole(TenantModel):
    class Role(models.TextChoices):
        SUPPLIER = "supplier"
        CUSTOMER = "customer"
        FORWARDER = "forwarder"
        OTHER = "other"

    party = TenantKey(Party, related_name="roles", db_index=False)
    role = models.CharField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(name="party_has_a_role_once", fields=["party", "role"])]


class Contact(TenantModel):
    party = TenantKey(Party, related_name="contacts")
    name = models.CharField(max_length=200, blank=True)
    email = models.EmailField(blank=True)
    phone = models.CharField(max_length=40, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(name="contact_is_not_empty", condition=~Q(name="", email="", phone="")),
            models.UniqueConstraint(
                name="party_has_an_email_once",
                fields=["organization", "email", "party"],
                condition=~Q(email=""),
            ),
        ]

    def __str__(self) -> str:
        return self.name or self.email or self.phone


class BankAccount(Attributed):
    """An account that may be paid. The actor is who verified it; an unverified account has no row."""

    class Method(models.TextChoices):
        WITH_SUPPLIER = "with_supplier", "Confirmed with the new supplier"
        PERSON = "person", "Verified by a person"
        ERP = "erp", "From the ERP"
        IMPORT = "import", "Imported"

    party = TenantKey(Party, related_name="bank_accounts")
    number = models.CharField()
    method = models.CharField(choices=Method)
    note = models.CharField(blank=True)
    retired_at = models.DateTimeField(null=True)

    changeable = ("retired_at",)

    class Meta:
        constraints = [
            models.CheckConstraint(name="account_has_a_number", condition=~Q(number="")),
            models.UniqueConstraint(
                name="party_has_an_account_once",
                fields=["organization", "number", "party"],
                condition=Q(retired_at=None),
            ),
        ]

    def __str__(self) -> str:
        return self.number


class Product(BusinessRecord):
    sku = models.CharField("SKU", max_length=100, blank=True)
    sku_key = models.CharField(editable=False)
    name = models.CharField(max_length=300)
    name_key = models.CharField(editable=False)
    unit = models.CharField(
        max_length=30, blank=True, help_text="What it is counted in, such as piece or kg."
    )
    hs_code = models.CharField("HS code", max_length=14, blank=True)

    class Meta:
        indexes = [models.Index(name="products_by_name", fields=["organization", "name_key"])]
        constraints = [
            models.CheckConstraint(name="product_has_a_name", condition=~Q(name_key="")),
            models.UniqueConstraint(
                name="sku_names_one_product", fields=["organization", "sku_key"], condition=~Q(sku_key="")
            ),
        ]

    def __str__(self) -> str:
        return f"{self.name} ({self.sku})" if self.sku else self.name

    @property
    def pack_sizes(self) -> dict[str, Decimal]:
        return {each.unit: Decimal(f"{each.quantity.normalize():f}") for each in self.packs.all()}

    @property
    def barcodes(self) -> list[str]:
        return [each.value for each in self.identifiers.all()]


class Pack(TenantModel):
    product = TenantKey(Product, related_name="packs", db_index=False)
    unit = models.CharField(max_length=30, help_text="As `units.canonical` writes it.")
    quantity = models.DecimalField(**PRECISION, help_text="How many of the product's own unit it holds.")

    class Meta:
        constraints = [
            models.CheckConstraint(name="pack_holds_something", condition=Q(quantity__gt=Decimal(0))),
            models.UniqueConstraint(name="product_has_a_pack_once", fields=["product", "unit"]),
        ]


class Identifier(TenantModel):
    """A tax id is not unique across parties: branches of one company share it."""

    class Kind(models.TextChoices):
        TAX_ID = "tax_id"
        GTIN = "gtin", "Barcode"

    party = TenantKey(Party, null=True, related_name="identifiers", db_index=False)
    product = TenantKey(Product, null=True, related_name="identifiers")
    kind = models.CharField(choices=Kind)
    value = models.CharField()
    key = models.CharField(
        help_text="The value without what is sometimes left off, such as a country prefix."
    )

    class Meta:
        indexes = [models.Index(name="identifiers_by_key", fields=["organization", "kind", "key"])]
        constraints = [
            models.UniqueConstraint(name="party_has_an_identifier_once", fields=["party", "kind", "value"]),
            models.UniqueConstraint(
                name="barcode_names_one_product", fields=["organization", "key"], condition=Q(kind="gtin")
            ),
            models.CheckConstraint(
                name="tax_id_names_a_party_and_barcode_a_product",
                condition=Q(kind="tax_id", party__isnull=False, product=None)
                | Q(kind="gtin", party=None, product__isnull=False),
            ),
        ]


class Alias(Attributed):
    """Another spelling of a record, or a counterparty's own code for a product."""

    class Source(models.TextChoices):
        CORRECTION = "correction", "A correction"
        OPERATOR = "operator", "Typed in"
        IMPORT = "import", "An import"
        MERGE = "merge", "A merge"

    kind = models.CharField(choices=Kind)
    text = models.CharField(max_length=500)
    key = models.CharField(editable=False, db_collation="C", help_text="As `aliases.key` writes it.")
    is_sku = models.BooleanField("is a SKU", default=False)
    counterparty = TenantKey(
        Party, null=True, blank=True, related_name="+", help_text="Whose documents. Empty for everyone's."
    )
    party = TenantKey(Party, null=True, blank=True, related_name="aliases")
    product = TenantKey(Product, null=True, blank=True, related_name="aliases")
    code = models.CharField(blank=True, help_text="The UN/LOCODE, IATA code, SCAC or IMO number it means.")
    source = models.CharField(choices=Source)
    effective_from = models.DateField(null=True, blank=True)
    effective_until = models.DateField(null=True, blank=True)
    retired_at = models.DateTimeField(null=True, help_text="While this is set, it holds on no day.")
    is_contested = models.BooleanField(
        default=False, help_text="Held back until a person settles a collision."
    )

    changeable = ("counterparty", "party", "effective_until", "retired_at", "is_contested")

    class Meta:
        verbose_name_plural = "aliases"
        indexes = [models.Index(name="aliases_by_key", fields=["organization", "key"])]
        constraints = [
            models.UniqueConstraint(
                name="spelling_has_one_meaning_in_its_scope",
                fields=["organization", "key", "kind", "counterparty"],
                condition=Q(effective_until=None, retired_at=None),
                nulls_distinct=False,
            ),
            models.CheckConstraint(
                name="alias_means_one_record_of_its_kind",
                condition=Q(kind="party", party__isnull=False, product=None, code="")
                | Q(kind="product", party=None, product__isnull=False, code="")
                | (~Q(kind__in=["party", "product"]) & Q(party=None, product=None) & ~Q(code="")),
            ),
            models.CheckConstraint(
                name="alias_ends_after_it_starts", condition=Q(effective_until__gte=F("effective_from"))
            ),
        ]

    def __str__(self) -> str:
        return self.text

    @property
    def target_id(self) -> str:
        return str(self.party_id or self.product_id or self.code)


class Vessel(TenantModel):
    """Kept per organization, because which ships a company uses is its own business."""

    imo = models.CharField("IMO number", max_length=7)
    name = models.CharField(max_length=100)
    name_key = models.CharField(editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(name="imo_names_one_vessel", fields=["organization", "imo"])]


class Port(models.Model):
    """A seaport from the UN/LOCODE list. It is public, and only the operator's command writes it."""

    code = models.CharField(primary_key=True, max_length=5)
    name = models.CharField()
    name_key = models.CharField(db_index=True)


class Token(TenantModel):
    """A piece of a record's name. Row-level security rules out trigram indexes, but not equality on this."""

    kind = models.CharField(choices=Kind)
    text = models.CharField(db_collation="C")
    record_id = models.UUIDField()

    class Meta:
        indexes = [
            models.Index(name="records_by_token", fields=["organization", "kind", "text", "record_id"])
        ]
