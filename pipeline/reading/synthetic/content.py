"""What a paper says, apart from how it looks. Whatever is set here gets printed.

Numbers may be given as strings or integers; they become `Decimal`.
"""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

Misprint = Literal["subtotal", "total"]


def _make_decimal(record: object, *names: str) -> None:
    for name in names:
        if (value := getattr(record, name)) is not None:
            object.__setattr__(record, name, Decimal(str(value)))


@dataclass(frozen=True, slots=True)
class Party:
    name: str
    street: str = "14 Harbour Road"
    city: str = "Bristol BS1 5TY"
    country: str = "GB"
    tax_id: str | None = None
    bank_account: str | None = None
    """An IBAN or a domestic account number. The buyer's is printed only for a direct debit."""
    bank_name: str | None = None
    phone: str | None = None
    email: str | None = None
    contact: str | None = None
    """A person, named in the buyer's address."""


@dataclass(frozen=True, slots=True)
class Line:
    description: str
    quantity: Decimal = Decimal(1)
    unit_price: Decimal = Decimal(100)
    sku: str | None = None
    unit: str | None = None
    discount_percent: Decimal | None = None
    tax_rate: Decimal | None = None
    """None takes the paper's rate."""

    def __post_init__(self) -> None:
        _make_decimal(self, "quantity", "unit_price", "discount_percent", "tax_rate")


SUPPLIER = Party(
    "Alder Packaging Ltd",
    tax_id="GB123456782",
    bank_account="GB82WEST12345698765432",
    bank_name="Westway Bank",
)
BUYER = Party("Marlow Trading Ltd", "3 Canal Street", "Leeds LS1 4BR", tax_id="GB987654353")
LINES = (
    Line("Pallet wrap, clear", Decimal(20), Decimal("12.50")),
    Line("Double wall cartons", Decimal(150), Decimal("1.40")),
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Paper:
    """Amounts are positive on a credit note too: the layout decides which sign is printed."""

    document_type: str = "invoice"
    number: str | None = "INV-1001"
    date: datetime.date = datetime.date(2026, 3, 16)
    due_date: datetime.date | None = None
    supplier: Party = SUPPLIER
    buyer: Party | None = BUYER
    ship_to: Party | None = None

    currency: str = "GBP"
    lines: tuple[Line, ...] = LINES
    tax_rate: Decimal | None = Decimal(20)
    """In percent. None is a paper that does not mention tax."""
    prices_include_tax: bool = False
    reverse_charge: bool = False
    discount: Decimal | None = None
    charges: Decimal | None = None
    cash_rounding: Decimal | None = None
    """The step that the total is rounded to, such as 0.05."""
    withholding_percent: Decimal | None = None
    prepaid: Decimal | None = None
    previous_balance: Decimal | None = None
    home_currency: tuple[str, Decimal] | None = None
    """A second currency that the tax is repeated in, and how much of it one unit of the first buys."""
    misprint: Misprint | None = None
    """The sum that the issuer got wrong."""

    terms_days: int | None = None
    early_payment_percent: Decimal | None = None
    settlement: str | None = "transfer"
    payment_reference: str | None = None

    order_number: str | None = None
    order_date: datetime.date | None = None
    delivery_date: datetime.date | None = None
    shipment_reference: str | None = None
    account_number: str | None = None
    period: tuple[datetime.date, datetime.date] | None = None
    original_number: str | None = None
    """The invoice that a credit or debit note adjusts."""
    revision_marker: str | None = None
    stamp: str | None = None
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "lines", tuple(self.lines))
        _make_decimal(self, "tax_rate", "discount", "charges", "cash_rounding", "prepaid")
        _make_decimal(self, "withholding_percent", "previous_balance", "early_payment_percent")

    def rate_of(self, line: Line) -> Decimal | None:
        if self.reverse_charge:
            return Decimal(0)
        return self.tax_rate if line.tax_rate is None else line.tax_rate
