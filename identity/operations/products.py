from collections.abc import Collection, Mapping
from decimal import Decimal

from django.db import transaction

from aradus import locks
from aradus.errors import Conflict, invalid
from aradus.records import audit
from aradus.records import operations as records
from aradus.tenancy.actors import Actor, Right
from identity import index, spelling, units
from identity.models import Identifier, Pack, Product
from identity.operations.checking import require_valid


@transaction.atomic
def save_product(
    *,
    actor: Actor,
    product: Product | None = None,
    packs: Mapping[str, Decimal] | None = None,
    barcodes: Collection[str] | None = None,
    **columns: str,
) -> Product:
    """Adds a product, or changes the one given. `packs` and `barcodes` replace those that it has."""
    actor.require(Right.REVIEW)
    locks.hold("new products")
    is_new = product is None
    product = Product.objects.get(id=product.id) if product else Product()
    index.remove(product)
    for name, value in columns.items():
        setattr(product, name, " ".join(value.split()))
    _tidy(product)
    if is_new:
        records.insert(product)
    else:
        product.save()
    index.add([product])
    if packs is not None:
        _set_packs(product, packs)
    if barcodes is not None:
        _set_barcodes(product, barcodes)
    audit.record(actor, "product.saved", f"{'added' if is_new else 'changed'} {product}", about=product.id)
    return product


def _tidy(product: Product) -> None:
    product.name_key, product.sku_key = spelling.product_key(product.name), spelling.sku_key(product.sku)
    product.unit = units.canonical(product.unit)
    if not product.name_key:
        raise invalid("name", "Enter the product's name.")
    require_valid(product)
    others = Product.objects.exclude(id=product.id)
    if product.sku_key and (other := others.filter(sku_key=product.sku_key).exclude(sku_key="").first()):
        raise Conflict(f"{other} already has that SKU.", code="duplicate")
    if not product.sku_key and (other := others.filter(name_key=product.name_key).first()):
        raise Conflict(f"{other} is already known. A namesake needs its own SKU.", code="duplicate")


def _set_packs(product: Product, packs: Mapping[str, Decimal]) -> None:
    rows = {units.canonical(unit): quantity for unit, quantity in packs.items()}
    if len(rows) < len(packs) or product.unit in rows or not all(0 < len(unit) <= 30 for unit in rows):
        raise invalid("packs", "Each pack needs a unit of its own, other than the product's.")
    if not all(Decimal("0.000001") <= quantity < 10**9 for quantity in rows.values()):
        raise invalid("packs", "A pack holds more than nothing, and less than a billion.")
    product.packs.all().delete()
    Pack.objects.bulk_create(Pack(product=product, unit=unit, quantity=size) for unit, size in rows.items())


def _set_barcodes(product: Product, barcodes: Collection[str]) -> None:
    rows = {spelling.gtin(each): spelling.sku_key(each) for each in barcodes}
    if "" in rows:
        raise invalid("barcodes", f"{rows['']} is not a barcode: its length or check digit is wrong.")
    product.identifiers.all().delete()
    kind = Identifier.Kind.GTIN
    if taken := Identifier.objects.filter(kind=kind, key__in=rows).first():
        raise Conflict(f"{taken.product} already has the barcode {taken.value}.", code="duplicate")
    Identifier.objects.bulk_create(
        Identifier(product=product, kind=kind, value=value, key=key) for key, value in rows.items()
    )
