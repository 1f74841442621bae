from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, QuerySet

from aradus.errors import Refused
from aradus.imports import sheets
from aradus.imports.tables import Options, Table
from identity import queries as identity
from identity.choosing import PartyChoice
from identity.models import Party
from settlement.models import Bill
from settlement.statements import reading


def suppliers() -> QuerySet[Party]:
    bills = Bill.objects.filter(counterparty=OuterRef("id"), direction=Bill.Direction.PAYABLE)
    return identity.parties().filter(Exists(bills)).order_by("name_key")


class StatementForm(forms.Form):
    party = PartyChoice(label="Supplier", limit_choices_to={"is_own": False})
    entity = forms.ModelChoiceField[Party](None, label="Our company", required=False, empty_label="Any")
    as_of = forms.DateField(label="Statement date", required=False, widget=forms.DateInput({"type": "date"}))

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["entity"].queryset = identity.parties().filter(is_own=True)  # type: ignore[attr-defined]


def table_of(file: Any, text: str, options: Options) -> Table:
    if bool(file) == bool(text.strip()):
        raise Refused("Give either a file or pasted rows.", code="invalid")
    if file:
        sheets.check_size(file.size)
    return Table(file.read() if file else text.encode("utf-8-sig"), reading.COLUMNS, options)
