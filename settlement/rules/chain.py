"""The chain key: what makes two documents versions of one bill."""

import re
import unicodedata
from datetime import date, timedelta
from typing import Any, NamedTuple
from uuid import UUID

SERIES_GAP = timedelta(days=180)
LOOKALIKES = str.maketrans("oilsb", "01158")


class ChainKey(NamedTuple):
    direction: str
    issuer_id: UUID
    doc_class: str
    number_key: str


def number_key(values: dict[str, Any], *, otherwise: UUID) -> str:
    """A bill with no number is known by its account and period. With neither, it stands alone."""
    if number := folded(values["invoice_number"]):
        return number
    account = folded(values["account_number"])
    if account and (values["period_start"] or values["period_end"]):
        return f"account:{account}:{values['period_start']}:{values['period_end']}"
    return f"item:{otherwise}"


def may_be_a_new_series(one: date | None, other: date | None) -> bool:
    """Some suppliers start their numbers again each year."""
    return one is not None and other is not None and abs(one - other) > SERIES_GAP


def folded(text: str | None) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text or "")).casefold()


def loose(number: str | None) -> str:
    """Without zeros, to find the candidates for a number that may be padded differently."""
    key = folded(number)
    return key.replace("0", "") or key[:1]


def as_seen(text: str | None) -> str:
    """Also folds the letters and digits that OCR takes for each other."""
    return folded(text).translate(LOOKALIKES)
