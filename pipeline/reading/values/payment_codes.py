"""The payment QR codes on invoices: the European EPC code and the Swiss QR bill."""

import re
from decimal import Decimal
from typing import NamedTuple

from pipeline.reading.values import identifiers

AMOUNT = re.compile(r"\d{1,12}(?:\.\d{1,2})?")


class PaymentCode(NamedTuple):
    iban: str
    payee: str
    currency: str
    amount: Decimal | None
    reference: str
    payer: str = ""


def parse(text: str) -> PaymentCode | None:
    rows = [row.strip() for row in text.splitlines()] + [""] * 32
    if rows[0] == "BCD":
        code = PaymentCode(rows[6], rows[5], rows[7][:3], _amount(rows[7][3:]), rows[9] or rows[10])
    elif rows[0] == "SPC":
        code = PaymentCode(rows[3], rows[5], rows[19], _amount(rows[18]), rows[28] or rows[29], rows[21])
    else:
        return None
    iban = identifiers.compact(code.iban)
    return code._replace(iban=iban) if identifiers.is_iban(iban) else None


def _amount(text: str) -> Decimal | None:
    return Decimal(text) if AMOUNT.fullmatch(text) else None
