"""Turns what a person or a program entered into values that fit the document's schema."""

import re
from decimal import Decimal
from typing import Any

from jsonschema import Draft202012Validator

from aradus import money
from pipeline.reading import typed
from pipeline.reading.schemas import KINDS, Schema

COMPACT = {"vendor_tax_id", "buyer_tax_id", "bank_account", "container_number"}
NUMERIC = ("amount", "number")
TEXT = KINDS["code"] | {"x-kind": "code"}
YES_OR_NO = {"true": True, "false": False}


def clean(name: str, schema: Schema, entered: Any, *, current: Any, currency: str, by_hand: bool) -> Any:
    """Raises ValueError with a sentence.

    A program's "1.234" is a decimal string. Typed `by_hand` it is ambiguous, unless it was left as it stood.
    """
    if schema["x-kind"] == "table":
        return _table(schema, entered, current or [], currency, by_hand)
    if schema["x-kind"] == "codes":
        return _codes(name, schema, entered)
    return _value(name, schema, entered, _as_shown([current]), currency, by_hand)


def as_text(value: Any) -> str:
    """How a value stands in a form's input."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    return "" if value is None else " ".join(str(value).split())


def as_typed(kind: str, value: Any) -> str:
    """How to put a value in an input for a person: typed as 1.234, it would be refused as ambiguous."""
    text = as_text(value)
    return f"{text}0" if kind in NUMERIC and re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else text


def _as_shown(values: list[Any]) -> dict[str, Any]:
    return {as_text(value): value for value in values}


def _codes(name: str, schema: Schema, entered: Any) -> list[str]:
    """A list, or text with commas between its codes."""
    parts = (
        re.split("[,;]", entered)
        if isinstance(entered, str)
        else entered
        if isinstance(entered, list)
        else [entered]
    )
    codes = [_value(name, TEXT, each, {}, "", by_hand=False) or "" for each in parts]
    if name == "container_numbers":
        codes = [number for each in codes for number in typed.containers(each)]
    if len(codes) > schema["maxItems"]:
        raise ValueError(f"Give at most {schema['maxItems']:,}.")
    return list(dict.fromkeys(filter(None, codes)))


def _table(
    schema: Schema, rows: Any, current: list[Any], currency: str, by_hand: bool
) -> list[dict[str, Any]]:
    columns = schema["items"]["properties"]
    if not isinstance(rows, list) or not all(
        isinstance(row, dict) and row.keys() <= columns.keys() for row in rows
    ):
        raise ValueError(f"Give a list of rows with the keys {', '.join(columns)}.")
    shown = {name: _as_shown([row.get(name) for row in current]) for name in columns}
    cleaned = []
    for number, row in enumerate(rows, 1):
        try:
            cleaned.append(
                {
                    name: _value(name, rule, row.get(name), shown[name], currency, by_hand)
                    for name, rule in columns.items()
                }
            )
        except ValueError as error:
            raise ValueError(f"Row {number}: {error}") from error
    return [row for row in cleaned if any(row.values())]


def _value(
    name: str, schema: Schema, entered: Any, shown: dict[str, Any], currency: str, by_hand: bool
) -> Any:
    if isinstance(entered, list | dict):
        raise ValueError("Give a single value.")
    text = as_text(entered)
    if not text.isprintable():
        text = "".join(filter(str.isprintable, text))
    if text in shown:
        return shown[text]
    validator = Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)
    kind = schema["x-kind"]
    value: Any = text or None
    if text and kind == "boolean":
        value = YES_OR_NO.get(text, text)
    elif text and name in COMPACT:
        value = re.sub(r"\s", "", text).upper()
    elif text and (by_hand or kind == "date" or not validator.is_valid(text)):
        value = typed.parse(kind, text)
    if not validator.is_valid(value) or (value and kind == "currency" and value not in money.CURRENCIES):
        allowed = ", ".join(filter(None, schema.get("enum", [])))
        advice = f" Choose from {allowed}." if allowed else ""
        raise ValueError(f"“{text[:60]}” does not fit this field.{advice}")
    return money.plain(Decimal(value), currency) if value and kind == "amount" else value
