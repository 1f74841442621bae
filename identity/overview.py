"""What parties and products add to search and to the home page."""

from collections.abc import Iterator

from django.urls import reverse

from aradus.console.search import Hit
from identity import queries


def find_parties(text: str, most: int) -> Iterator[Hit]:
    for party in queries.search(text).prefetch_related("identifiers")[:most]:
        yield Hit(
            party.name, reverse("admin:identity_party_change", args=[party.id]), ", ".join(party.tax_ids)
        )


def find_products(text: str, most: int) -> Iterator[Hit]:
    for product in queries.search_products(text)[:most]:
        yield Hit(product.name, reverse("admin:identity_product_change", args=[product.id]), product.sku)


def has_suppliers() -> bool:
    return queries.parties().filter(is_own=False).exists()
