"""Form fields for records that are typed in."""

from decimal import Decimal
from typing import Any

from django import forms
from django.core.validators import DecimalValidator

from aradus import money
from identity import queries as identity
from pipeline.reading import typed


class Typed(forms.CharField):
    """Takes dates, amounts and currencies as the review screen does."""

    kind = ""

    def to_python(self, value: Any) -> Any:
        if not (text := super().to_python(value)):
            return None
        try:
            return typed.parse(self.kind, text)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error


class Currency(Typed):
    kind = "currency"


class Day(Typed):
    kind = "date"

    def to_python(self, value: Any) -> Any:
        return forms.DateField().to_python(super().to_python(value))


class Amount(Typed):
    kind = "amount"
    default_validators = [DecimalValidator(**money.PRECISION)]
    widget = forms.TextInput({"inputmode": "decimal"})

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, Decimal):
            return value
        places = max(-int(value.normalize().as_tuple().exponent), 2)
        # Three decimals would read as thousands when they come back.
        return f"{value:.{4 if places == 3 else places}f}"

    def to_python(self, value: Any) -> Any:
        text = super().to_python(value)
        return None if text is None else Decimal(text)


class PartiesForm(forms.Form):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        ours = identity.parties().filter(is_own=True).order_by("name")
        self.fields["entity"].queryset = ours  # type: ignore[attr-defined]
