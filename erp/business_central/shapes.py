"""The engine's records as Business Central's JSON, and back."""

import re
import textwrap
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from aradus.connectors.faults import OutsideFault
from erp.books import ZERO, Code, Document, Json, Kind, Line, Partner, Product, State

NO_ID = "00000000-0000-0000-0000-000000000000"
NO_DAY = "0001-01-01"
TEXT, EXTERNAL_NUMBER, NUMBER = 100, 35, 20
"""Lengths."""
OURS = "Aradus: "
"""Starts each comment line that we write."""
KEY, SETTLED = f"{OURS}key ", f"{OURS}already settled. Do not pay it."
UNFINISHED = f"{OURS}the cost centres are not set yet. Set them before posting."
STATES = {
    "Open": State.POSTED,
    "Paid": State.POSTED,
    "Canceled": State.CANCELLED,
    "Corrective": State.CANCELLED,
}
"""A corrective document only undoes a cancelled one, so neither counts."""


class Shape(NamedTuple):
    """What one kind of document calls things."""

    entity: str
    partner: str
    number: str
    day: str
    price: str

    @property
    def collection(self) -> str:
        return f"{self.entity}s"

    @property
    def lines(self) -> str:
        return f"{self.entity}Lines"

    @property
    def is_purchase(self) -> bool:
        return self.partner == "vendorId"

    @property
    def parent_type(self) -> str:
        return re.sub("(?=[A-Z])", " ", self.entity).title()


_EXTERNAL = "externalDocumentNumber"
SHAPES: dict[str, Shape] = {
    Kind.PURCHASE_ORDER: Shape("purchaseOrder", "vendorId", "number", "orderDate", "directUnitCost"),
    Kind.BILL: Shape("purchaseInvoice", "vendorId", "vendorInvoiceNumber", "invoiceDate", "unitCost"),
    Kind.CREDIT_NOTE: Shape(
        "purchaseCreditMemo", "vendorId", "vendorCreditMemoNumber", "creditMemoDate", "unitCost"
    ),
    Kind.SALES_ORDER: Shape("salesOrder", "customerId", _EXTERNAL, "orderDate", "unitPrice"),
    Kind.SALES_INVOICE: Shape("salesInvoice", "customerId", _EXTERNAL, "invoiceDate", "unitPrice"),
    Kind.SALES_CREDIT: Shape("salesCreditMemo", "customerId", _EXTERNAL, "creditMemoDate", "unitPrice"),
}
MASTERS: dict[str, str] = {Kind.SUPPLIER: "vendors", Kind.CUSTOMER: "customers", Kind.PRODUCT: "items"}


def _id(value: str | None) -> str:
    return "" if value in (None, NO_ID) else str(value)


def _day(value: str | None) -> date | None:
    return date.fromisoformat(value) if value and value != NO_DAY else None


def tax(row: Json) -> Code:
    """The API does not give a group's rate, but its description often does."""
    rate = re.search(r"(?<!\d)(\d+(?:[.,]\d+)?) ?%", row["displayName"])
    return Code(
        "tax_code", row["code"], row["code"], row["displayName"], rate[1].replace(",", ".") if rate else ""
    )


def master(kind: str, row: Json) -> Partner | Product:
    name = row["displayName"] or row["number"]
    if kind == Kind.PRODUCT:
        return Product(row["id"], name, row["number"], row["gtin"], row["baseUnitOfMeasureCode"])
    address = filter(
        None, [row["addressLine1"], row["addressLine2"], f"{row['postalCode']} {row['city']}".strip()]
    )
    return Partner(
        row["id"],
        name,
        row["taxRegistrationNumber"],
        row["country"],
        ", ".join(address),
        row["email"],
        row["phoneNumber"],
    )


def master_body(record: Partner | Product) -> Json:
    """A value that does not fit is left out, since a part of it would be wrong."""
    if isinstance(record, Product):
        sized = [("number", record.sku.upper(), NUMBER), ("gtin", record.barcode, 14)]
    else:
        sized = [
            ("addressLine1", " ".join(record.address.split()), TEXT),
            ("country", record.country, 10),
            ("taxRegistrationNumber", record.tax_id, NUMBER),
            ("email", record.email, 80),
        ]
    return {"displayName": record.name[:TEXT]} | {
        name: text for name, text, most in sized if 0 < len(text) <= most
    }


def amount_lines(shape: Shape, row: Json) -> list[Json]:
    lines = sorted(row[shape.lines], key=lambda each: each["sequence"])
    return [each for each in lines if each["lineType"] != "Comment"]


def our_comments(shape: Shape, row: Json) -> list[Json]:
    return [
        each
        for each in row[shape.lines]
        if each["lineType"] == "Comment" and each["description"].startswith(OURS)
    ]


def document(kind: str, row: Json, dimension: str) -> Document:
    shape, total = SHAPES[kind], Decimal(row["totalAmountIncludingTax"])
    state = STATES.get(row["status"], State.DRAFT)
    still_open = ZERO if row["status"] == "Paid" else Decimal(row.get("remainingAmount", total))
    said = [each["description"] for each in our_comments(shape, row)]
    return Document(
        kind=kind,
        partner=_id(row[shape.partner]),
        number=row[shape.number] or ("" if shape.is_purchase else row["number"]),
        issued_on=_day(row[shape.day]),
        due_on=_day(row.get("dueDate")),
        currency=row["currencyCode"],
        total=total,
        tax=Decimal(row["totalTaxAmount"]),
        lines=tuple(_line(shape, each, dimension) for each in amount_lines(shape, row)),
        order_number=row.get("orderNumber", "") if shape.is_purchase else "",
        adjusts=_id(row.get("invoiceId")),
        key=next((each.removeprefix(KEY) for each in said if each.startswith(KEY)), ""),
        id=row["id"],
        name=row["number"],
        state=state,
        posted_on=_day(row.get("postingDate")) if state == State.POSTED else None,
        # A released invoice that is not posted yet is also "Open", and has nothing remaining.
        paid=total - still_open
        if state == State.POSTED and (still_open or row["status"] == "Paid")
        else ZERO,
    )


def cost_centre(line: Json, dimension: str) -> Json:
    return next((each for each in line["dimensionSetLines"] if each["code"] == dimension), {})


def _line(shape: Shape, row: Json, dimension: str) -> Line:
    return Line(
        description=row["description"],
        quantity=Decimal(row["quantity"]),
        unit_price=Decimal(row[shape.price]),
        amount=Decimal(row["netAmount"]),
        product=_id(row["itemId"]),
        unit=row["unitOfMeasureCode"],
        account=_id(row["accountId"]),
        tax_code=row["taxCode"],
        cost_centre=cost_centre(row, dimension).get("valueId", ""),
        id=row["id"],
        received=Decimal(row.get("receivedQuantity", 0)),
    )


def number(sent: Document) -> str:
    if len(text := sent.number.strip().upper()) > EXTERNAL_NUMBER:
        raise OutsideFault(
            f"Business Central takes numbers of up to {EXTERNAL_NUMBER} characters, and “{sent.number}” is longer. "
            "Correct the number to a shorter one."
        )
    return text


def header(sent: Document) -> Json:
    """In the order in which they are applied: the partner and the date each reset the due date."""
    shape = SHAPES[sent.kind]
    days = {shape.day: sent.issued_on, "dueDate": None if sent.kind == Kind.SALES_ORDER else sent.due_on}
    return {
        shape.partner: sent.partner,
        shape.number: number(sent),
        "currencyCode": sent.currency,
        **({"pricesIncludeTax": False} if sent.kind == Kind.BILL else {}),
        **{name: day.isoformat() for name, day in days.items() if day},
    }


def line_body(kind: str, line: Line, *, is_abroad: bool) -> Json:
    """A line is an item or an account, never both. Posting an item moves stock, and an invoice cannot be tied to
    the receipt that has moved it already, so only an order, or a line that nobody coded, names its item.
    """
    if line.product and (kind == Kind.SALES_ORDER or not (line.account or line.order_line)):
        what = {"lineType": "Item", "itemId": line.product} | (
            {"unitOfMeasureCode": line.unit} if line.unit else {}
        )
    elif line.account:
        what = {"lineType": "Account", "accountId": line.account}
    else:
        why = (
            "so that the goods are not received twice" if line.order_line else "or map one for uncoded lines"
        )
        raise OutsideFault(
            f"Business Central needs an account for “{line.description[:TEXT]}”. Code the line, {why}."
        )
    # Abroad, the account's own tax group is what makes it a reverse charge or an export.
    has_default_tax = not line.tax_code and (is_abroad or kind == Kind.SALES_ORDER)
    return {
        **what,
        "description": " ".join(line.description.split())[:TEXT],
        "quantity": line.quantity,
        SHAPES[kind].price: line.unit_price,
        **({} if has_default_tax else {"taxCode": line.tax_code}),
    }


def comments(sent: Document, *, with_lines: bool) -> list[Json]:
    """What the API has no field for, where whoever posts it will see it. On a sale, the customer would too."""
    if not SHAPES[sent.kind].is_purchase:
        return []
    said = [
        sent.is_settled and SETTLED.removeprefix(OURS),
        sent.bank_account and f"pay only into {sent.bank_account}",
        sent.payment_reference and f"payment reference {sent.payment_reference}",
        any(line.order_line for line in sent.lines)
        and "this bills a purchase order. Do not invoice that too.",
        sent.note,
        with_lines and any(line.cost_centre for line in sent.lines) and UNFINISHED.removeprefix(OURS),
    ]
    texts = [OURS + part for each in said if each for part in textwrap.wrap(each, TEXT - len(OURS))]
    if not sent.number:
        texts.append((KEY + sent.key)[:TEXT])
    return [{"lineType": "Comment", "description": text} for text in texts]
