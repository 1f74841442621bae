"""Settles which product each line of a document names."""

from identity.models import Party, Product
from pipeline.runs.case import Case


def line_products(case: Case, counterparty: Party) -> list[Product | None]:
    """One entry for each of `line_items`. It never asks."""
    return [None for _ in case.values["line_items"]]
