"""A file together with the values that are printed in it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from pipeline.reading import schemas

# A reader may fairly work these out, or say "no", when the page is silent.
INFERABLE = {"subtotal", "amount_due", "settlement", "reverse_charge", "tax_lines"}


@dataclass(frozen=True, slots=True)
class Rendered:
    content: bytes
    suffix: str
    gold: dict[str, Any]
    """What is printed, under invoice_v4's keys. Outside tables, a list means that any of it is right."""
    absent: tuple[str, ...]
    """Fields that are certainly not printed. One that is neither here nor in `gold` is open to argument."""

    @property
    def expected(self) -> dict[str, Any]:
        """Every field that can be judged, with None for those not printed."""
        return {**dict.fromkeys(self.absent), **self.gold}


def absent_from(gold: dict[str, Any], arguable: Collection[str] = ()) -> tuple[str, ...]:
    settled = {*gold, *arguable, *INFERABLE}
    return tuple(name for name in schemas.load("invoice_v4")["properties"] if name not in settled)
