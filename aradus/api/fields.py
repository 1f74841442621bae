from typing import Any

from rest_framework import serializers
from rest_framework.fields import get_attribute

from aradus import money


class AmountField(serializers.CharField):
    """A decimal string in the minor unit of the currency that `currency` reaches from the same row."""

    def __init__(self, *, currency: str = "", **options: Any) -> None:
        self.currency = currency
        super().__init__(read_only=True, **options)

    def get_attribute(self, instance: Any) -> str | None:
        amount = super().get_attribute(instance)
        currency = get_attribute(instance, self.currency.split(".")) if self.currency else ""
        return None if amount is None else money.plain(amount, currency)  # type: ignore[arg-type]
