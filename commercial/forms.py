"""Typing in an order, quote, request or goods receipt, and what its form starts from."""

from decimal import Decimal
from typing import Any

from django import forms
from django.utils import timezone

from commercial import operations, queries, receiving, terms
from commercial.models import Order
from identity.choosing import PartyChoice
from pipeline.runs.case import Case
from pipeline.typed_fields import Amount, Currency, Day, PartiesForm

Kind = Order.Kind
PRICES = ("currency", "charges", "tax", "payment_terms", "incoterm", "delivery_date", "unit_price", "amount")
LEFT_OUT: dict[str, tuple[str, ...]] = {
    Kind.REQUEST: (*PRICES[:3], *PRICES[-2:], "refers_to", "valid_until", "order_number"),
    Kind.QUOTE: ("order_number",),
    Kind.ORDER: ("valid_until", "order_number"),
    Kind.RECEIPT: (*PRICES, "valid_until"),
}
FOLLOWS: dict[str, Kind] = {Kind.QUOTE: Kind.REQUEST, Kind.ORDER: Kind.QUOTE, Kind.RECEIPT: Kind.ORDER}


def _text(label: str | None = None, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, required=False, **{"max_length": 200, **options})


class ForKind(forms.Form):
    def __init__(self, *args: Any, kind: str, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields = {name: field for name, field in self.fields.items() if name not in LEFT_OUT[kind]}
        if "refers_to" in self.fields:
            self.fields["refers_to"].label = f"{FOLLOWS[kind].label} number"


class OrderForm(ForKind, PartiesForm):
    side = forms.ChoiceField(choices=Order.Side)
    counterparty = PartyChoice(label="Supplier or customer")
    entity = forms.ModelChoiceField[Any](None, label="Our company", required=False)
    number = forms.CharField(max_length=200)
    issued_on = Day(label="Date", required=False)
    refers_to = _text()
    delivery_date = Day(label="Delivery", required=False)
    valid_until = Day(required=False)
    incoterm = _text()
    payment_terms = _text("Terms")
    currency = Currency(required=False)
    charges = Amount(label="Freight and other charges", required=False)
    tax = Amount(required=False)


class LineForm(ForKind):
    description = _text(max_length=2000)
    sku = _text("SKU")
    quantity = Amount(required=False)
    unit = _text()
    unit_price = Amount(required=False)
    amount = Amount(label="Amount, if less", required=False)
    order_number = _text("Another order")
    buyer_sku, line_number = _text(widget=forms.HiddenInput), _text(widget=forms.HiddenInput)


LineForms = forms.formset_factory(
    LineForm, extra=5, can_delete=True, can_delete_extra=False, max_num=operations.MOST_LINES
)


def as_it_stands(order: Order) -> terms.Values:
    values = order.head.values
    shown = {name: terms.number(values[name]) for name in ("charges", "tax")}
    return values | shown | _parties(order) | {"lines": [_as_typed(row) for row in values["lines"]]}


def _as_typed(row: terms.Values) -> terms.Values:
    """An amount that is just the product stays empty, so that it follows a changed quantity or price."""
    quantity, price, amount = (terms.number(row[name]) for name in ("quantity", "unit_price", "amount"))
    is_product = quantity is not None and price is not None and amount == quantity * price
    return row | {"quantity": quantity, "unit_price": price, "amount": None if is_product else amount}


def following(order: Order) -> terms.Values:
    """A quote for a request, an order from a quote, or a receipt of what an order still lacks."""
    start = as_it_stands(order) | {"number": "", "issued_on": timezone.localdate(), "refers_to": order.number}
    if order.kind == Kind.ORDER:
        start["number"] = f"{order.number}/{queries.following(order).count() + 1}"
        start["lines"] = [
            {"description": line.description, "sku": line.sku, "unit": line.unit, "quantity": left}
            for line, left in receiving.outstanding(order)
        ]
    return start


def from_delivery_note(case: Case) -> terms.Values:
    values, numbers = case.values, case.values.get("order_numbers") or []
    rows = values.get("line_items") or []
    numbers += [row["order_number"] for row in rows if row["order_number"]]
    issuer, orders = case.scope.counterparty_id, list(queries.numbered(*numbers))
    order = next((each for each in orders if issuer in (None, each.counterparty_id, each.entity_id)), None)
    start = following(order) if order else {"counterparty": issuer, "refers_to": next(iter(numbers), "")}
    lines = [row | {"quantity": row["quantity"] and Decimal(row["quantity"])} for row in rows]
    return start | {
        "number": values.get("document_number") or start.get("number"),
        "issued_on": values.get("delivery_date") or values.get("issue_date"),
        "lines": lines or start.get("lines"),
    }


def _parties(order: Order) -> terms.Values:
    return {name: getattr(order, name) for name in ("side", "counterparty", "entity")}
