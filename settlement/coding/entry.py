"""Amounts and codes as a person or a program enters them."""

import re
from collections.abc import Iterable
from decimal import Decimal

from aradus.errors import Refused
from pipeline.reading import typed
from settlement.coding.models import Code

PLAIN = re.compile(r"-?[0-9]{1,14}(\.[0-9]{1,6})?")


def amount(text: str, whole: Decimal, unit: Decimal) -> Decimal | None:
    """An amount, or a percentage of `whole`. None when nothing is entered."""
    text = text.strip()
    if not text:
        return None
    figure = text.removesuffix("%").strip()
    try:
        # With three decimals, only a currency that has them makes the point certain.
        certain = PLAIN.fullmatch(figure) and (
            figure != text or Decimal(figure).as_tuple().exponent == unit.as_tuple().exponent
        )
        value = Decimal(figure if certain else typed.parse("amount", figure))
    except ValueError as error:
        raise Refused(str(error), code="invalid") from error
    if not PLAIN.fullmatch(f"{value:f}") or (figure == text and value % unit and value != whole):
        raise Refused(f"“{text[:30]}” is not an amount in the bill's currency.", code="invalid")
    return value if figure == text else (whole * value / 100).quantize(unit)


class Chart:
    """Finds a code by itself, or as the console's lists spell it."""

    def __init__(self, codes: Iterable[Code]) -> None:
        self._codes = {(each.kind, text.lower()): each for each in codes for text in (str(each), each.code)}

    def find(self, kind: str, text: str) -> Code | None:
        text = " ".join(text.split())
        if text and (kind, text.lower()) not in self._codes:
            label = Code.Kind(kind).label.lower()
            raise Refused(f"No {label} “{text[:60]}” is in use for this company.", code="unknown_code")
        return self._codes.get((kind, text.lower()))
