"""What parties and products add to search and to the home page."""

from collections.abc import Iterator

from aradus.console.search import Hit
from identity import queries


def find_parties(text: str, most: int) -> Iterator[Hit]:
    for party in queries.search(text).prefetch_related("identifiers")[:most]:
        yield Hit(party.name, party.get_absolute_url(), ", ".join(party.tax_ids))


def find_products(text: str, most: int) -> Iterator[Hit]:
    for product in queries.search_products(text)[:most]:
        yield Hit(product.name, product.get_absolute_url(), product.sku)


def has_suppliers() -> bool:
    return queries.parties().filter(is_own=False).exists()
