"""What a column is called, and how its cells are read. A parser raises `ValueError` with the cause and the fix."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property
from typing import Any

from python_calamine import CellError

from aradus.registry import Registry

NOTHING = frozenset({"", "-", "–", "—", "n/a", "null", "\\n"})
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff]")
KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([-+=@\d].*)""", re.DOTALL)
"""The two ways in which a CSV file stops a spreadsheet from taking text for a number or a formula."""
SHORTENED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d", re.IGNORECASE)
ERRORS = re.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|#+)")


@dataclass(frozen=True)
class Notation:
    """Values that countries write differently. `pipeline` registers the reader's numbers and dates."""

    name: str
    evidence: Callable[[str], str]
    """The convention that a text proves, such as its decimal mark; empty if it proves none."""
    parse: Callable[[Any, str], Any]
    """Takes a cell and the file's convention, which is empty when nothing settles it."""


notations = Registry[Notation]()


def fold(text: str) -> str:
    """The form in which two spellings of a header or a choice compare."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold().replace("#", "no"))))


def tidy(cell: Any) -> Any:
    """Text without its padding, a number as `Decimal`, a date, or None for an empty cell."""
    if isinstance(cell, str):
        cell = unicodedata.normalize("NFC", INVISIBLE.sub("", cell)).strip()
        if kept := KEPT_AS_TEXT.fullmatch(cell):
            cell = kept[1] or kept[2] or ""
        return None if cell.lower() in NOTHING else cell
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        # A spreadsheet keeps 15 digits; what follows them is the noise of binary fractions.
        return Decimal(f"{cell:.15g}")
    if isinstance(cell, date):
        return cell.date() if isinstance(cell, datetime) else cell
    return str(cell)


def text(cell: Any) -> str:
    return " ".join(str(cell).split())


def lines(cell: Any) -> str:
    return "\n".join(filter(None, map(text, str(cell).splitlines())))


def code(cell: Any) -> str:
    """Text in which every character counts, leading zeros too."""
    if isinstance(cell, date) or SHORTENED.fullmatch(str(cell)):
        raise ValueError(
            f"A spreadsheet has turned it into “{cell}”. Format the column as text and enter it again."
        )
    return text(cell)


def one_of(choices: Mapping[str, Any], expected: str = "") -> Callable[[Any], Any]:
    folded = {fold(word): value for word, value in choices.items()}

    def parse(cell: Any) -> Any:
        if (key := fold(str(cell))) not in folded:
            raise ValueError(f"“{cell}” is not known. Write {expected or 'one of ' + ', '.join(choices)}.")
        return folded[key]

    return parse


def several(parse: Callable[[Any], Any], separators: str = ",;|\n") -> Callable[[Any], list[Any]]:
    split = re.compile(f"[{separators}]").split
    return lambda cell: [parse(part.strip()) for part in split(str(cell)) if part.strip()]


yes_no = one_of(
    dict.fromkeys(("yes", "y", "true", "t", "1", "x", "ja", "wahr", "oui", "vrai", "si"), True)
    | dict.fromkeys(("no", "n", "false", "f", "0", "nein", "falsch", "non", "faux", "nee"), False),
    "yes or no",
)


@dataclass(frozen=True)
class Column:
    name: str
    also: str = ""
    """Other headers that mean it, separated by commas, the likeliest first."""
    parse: Callable[[Any], Any] | str = text
    """A parser, or the name of a notation: `number` gives a `Decimal` and `date` a `date`."""
    required: bool = False
    longest: int = 200
    help: str = ""

    @cached_property
    def headers(self) -> list[str]:
        return [fold(each) for each in (self.name, *self.also.split(",")) if each]

    def read(self, cell: Any, conventions: Mapping[str, str]) -> Any:
        if cell is None:
            if self.required:
                raise ValueError("It is empty. Fill it in.")
            return None
        if isinstance(cell, str) and len(cell) > self.longest:
            raise ValueError(f"“{cell[:30]}…” is over {self.longest} characters. Shorten it.")
        if isinstance(cell, str) and ERRORS.fullmatch(cell):
            raise ValueError(f"“{cell}” is a spreadsheet's error. Enter the value.")
        if isinstance(self.parse, str):
            return notations[self.parse].parse(cell, conventions[self.parse])
        return self.parse(cell)


def convention(notation: str, cells: Iterable[Any]) -> str:
    """What the cells prove about how the file is written. Cells that disagree prove nothing."""
    texts = {cell for cell in cells if isinstance(cell, str) and len(cell) <= Column.longest}
    proven = set(map(notations[notation].evidence, texts)) - {""}
    return proven.pop() if len(proven) == 1 else ""
