"""What an e-invoice or another XML document states, as the values of its schema."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any

from pipeline.reading import schemas
from pipeline.reading.einvoice import markup
from pipeline.reading.einvoice.markup import Stated, Texts
from pipeline.reading.values import currencies, dates

Data = dict[str, Any]

PROPERTIES = schemas.properties_for("invoice")
REQUIRED = ("invoice_number", "invoice_date", "vendor_name", "currency", "total")
WITHOUT_SPACES = ("_tax_id", "bank_account")
AMOUNTS = tuple(name for name, rule in PROPERTIES.items() if rule["x-kind"] == "amount")

# Codes of UNTDID 1001 (documents), 4461 (means of payment) and 5305 (tax categories).
TYPES = {
    **dict.fromkeys(
        ("81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "532"), "credit_note"
    ),
    **dict.fromkeys(("80", "383"), "debit_note"),
    "325": "proforma_invoice",
}
ROOT_TYPES = {"CreditNote": "credit_note", "DebitNote": "debit_note"}
CORRECTED = "384"
SETTLEMENTS = {
    **dict.fromkeys(("30", "31", "42", "58"), "transfer"),
    **dict.fromkeys(("48", "54", "55"), "card"),
    **dict.fromkeys(("49", "59"), "direct_debit"),
}
REVERSE_CHARGE = "AE"

NUMBER = re.compile(r"[+-]?0*([0-9]{1,13}(\.[0-9]*)?|\.[0-9]+)")
DATE = re.compile(r"([0-9]{4})-?([0-9]{2})-?([0-9]{2})([-+TZ ].*|[0-9]{4,6})?")
MILLIONTH = Decimal("0.000001")


@dataclass(slots=True)
class EInvoice:
    syntax: str
    data: Data = field(default_factory=dict)
    problems: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """By field: why a person must look at it."""
    context: Texts = field(default_factory=dict)
    """What a reader of the page wants besides the fields: addresses, notes and further accounts."""


def read(content: bytes) -> EInvoice:
    stated = markup.read(content)
    invoice, other_type = EInvoice(stated.syntax.name, context=stated.header), stated.syntax.document_type
    problems, rules = invoice.problems, schemas.properties_for(other_type or "invoice")
    data = invoice.data = {
        name: _value(stated.header.get(name), rule, problems[name]) for name, rule in rules.items()
    }
    if "line_items" in rules:
        data["line_items"] = _lines(stated.lines, rules["line_items"], problems["line_items"])
    for name, value in data.items():
        if value and name.endswith(WITHOUT_SPACES):
            data[name] = value.replace(" ", "")
    if other_type:
        data["document_type"] = other_type
    else:
        _complete_invoice(stated, invoice)
    _show_minor_units(data)
    invoice.data = _as_json(data)
    return invoice


def _complete_invoice(stated: Stated, invoice: EInvoice) -> None:
    data, problems, header = invoice.data, invoice.problems, stated.header
    data["tax_lines"] = [_row(each, PROPERTIES["tax_lines"], problems["tax_lines"]) for each in stated.taxes]
    if data["total"] is None and not (header["total"] or header["prepaid_amount"]):
        data["total"] = data["amount_due"]  # Before EN 16931, UBL needed no other total.
    _decode(stated, data)
    for name in REQUIRED:
        if data[name] is None and not problems[name]:
            problems[name].append("The e-invoice does not state this, though every invoice must.")
    _check_amount_due(data, problems)
    _make_credit_positive(invoice)


def _value(texts: list[str] | None, rule: Data, problems: list[str]) -> Any:
    if rule["x-kind"] == "codes":
        return list(dict.fromkeys(each[: schemas.LONGEST] for each in texts or ()))[: rule["maxItems"]]
    if not texts:
        return None
    text, kind = texts[0], rule["x-kind"]
    if kind in ("amount", "number"):
        return _number(text, problems)
    if kind == "date":
        return _date(text, problems)
    if kind == "currency":
        if re.fullmatch(rule["pattern"], text.upper()):
            return text.upper()
        problems.append(f"The e-invoice has “{text[:40]}” where a currency code belongs.")
        return None
    if kind == "text":
        return " ".join(texts)[: rule["maxLength"]]
    if len(text) > rule["maxLength"]:
        problems.append(f"The e-invoice's value is cut off after {rule['maxLength']} characters.")
    return text[: rule["maxLength"]]


def _number(text: str, problems: list[str]) -> Decimal | None:
    if len(text) < 60 and NUMBER.fullmatch(text):
        return _six_places(Decimal(text))
    problems.append(f"The e-invoice has “{text[:40]}” where a number such as 1234.50 belongs.")
    return None


def _six_places(number: Decimal) -> Decimal:
    return number.quantize(MILLIONTH) if int(number.as_tuple().exponent) < -6 else number


def _date(text: str, problems: list[str]) -> str | None:
    try:
        # Some programs write 0001-01-01 or 9999-12-31 for no date.
        if (parts := DATE.fullmatch(text)) and int(parts[1]) in dates.YEARS:
            return date(*map(int, parts.groups()[:3])).isoformat()
    except ValueError:
        pass
    problems.append(f"The e-invoice has “{text[:40]}” where a date such as 2026-03-31 belongs.")
    return None


def _row(texts: Texts, table: Data, problems: list[str]) -> Data:
    columns = table["items"]["properties"]
    return {name: _value(texts.get(name), rule, problems) for name, rule in columns.items()}


def _lines(stated: list[Texts], table: Data, problems: list[str]) -> list[Data]:
    rows = []
    for texts in stated:
        if not (texts.get("amount") or texts["quantity"]):
            continue  # A line of free text.
        row = _row(texts, table, problems)
        off, on = (
            sum(_number(each, problems) or 0 for each in texts.get(name, ()))
            for name in ("discount", "charge")
        )
        if "discount" in row:
            row["discount"] = off - on or None
        per = _number(texts["price_quantity"][0], problems) if texts.get("price_quantity") else None
        if per and per != 1 and row["unit_price"] is not None:
            row["unit_price"] = _number(f"{row['unit_price'] / per:f}", problems)
        rows.append(row)
    del problems[3:]
    return rows


def _decode(stated: Stated, data: Data) -> None:
    """The fields that an e-invoice gives as codes."""
    header = stated.header
    code = next(iter(header["type_code"]), "")
    data["document_type"] = ROOT_TYPES.get(stated.root) or TYPES.get(code, "invoice")
    if code == CORRECTED:
        data["revision_marker"] = " of ".join(["Correction", *header["original_number"][:1]])[:200]
    if header["tax_categories"]:
        data["reverse_charge"] = REVERSE_CHARGE in header["tax_categories"]
    means = next((SETTLEMENTS[each] for each in header["means_code"] if each in SETTLEMENTS), None)
    if data["amount_due"] == 0 and data["prepaid_amount"] and means != "card":
        means = "paid"
    data["settlement"] = means or ("transfer" if data["bank_account"] else None)


def _check_amount_due(data: Data, problems: defaultdict[str, list[str]]) -> None:
    """EN 16931 rounds the amount due and not the total, so its rounding is no part of the total."""
    rounding, due = data["rounding"] or 0, data["amount_due"]
    if data["total"] is None or (data["subtotal"] or 0) + (data["tax"] or 0) + rounding != data["total"]:
        data["rounding"] = None
    if data["total"] is None or due is None:
        return
    left = data["total"] - (data["prepaid_amount"] or 0) + (0 if data["rounding"] else rounding)
    if due not in (left, left - (data["withholding"] or 0)):
        for name in ("total", "amount_due"):
            problems[name].append(f"The total less payments is {left:,}, but the amount due says {due:,}.")


def _make_credit_positive(invoice: EInvoice) -> None:
    data = invoice.data
    if (data["total"] or 0) >= 0:
        return
    if data["document_type"] == "credit_note":
        invoice.problems["document_type"].append(
            "This credit note's total is negative, which in an e-invoice may mean that it is a charge."
        )
    data["document_type"] = "credit_note"
    _negate(data, *AMOUNTS)
    for row in data["line_items"]:
        _negate(
            row, "unit_price" if (row["unit_price"] or 0) < 0 else "quantity", "discount", "tax", "amount"
        )
    for row in data["tax_lines"]:
        _negate(row, "base", "amount")


def _negate(values: Data, *names: str) -> None:
    values.update({name: -values[name] for name in names if values[name]})


def _show_minor_units(data: Data) -> None:
    """XML may write 900 for 900.00. Adding a zero lengthens such a number and never rounds one."""
    zero = Decimal(0).scaleb(-currencies.minor_digits(data.get("currency")))
    for values in (data, *data.get("line_items", ()), *data.get("tax_lines", ())):
        for name in (*AMOUNTS, "amount", "base", "unit_price"):
            if values.get(name) is not None:
                values[name] += zero


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _as_json(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_as_json(each) for each in value]
    return f"{value:f}" if isinstance(value, Decimal) else value
