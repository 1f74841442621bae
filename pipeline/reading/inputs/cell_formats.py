"""What a typed cell shows. A percentage, leading zeros and often the currency are only in its format."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import date, datetime
from functools import lru_cache
from typing import Any, NamedTuple

from lxml import etree

from aradus.imports.sheets import ZIP
from pipeline.reading.grid import letters
from pipeline.reading.values import currencies

Formats = dict[tuple[str, str], str]
"""By sheet and cell reference."""

UNCALCULATED = "uncalculated"
"""Stands for the format of a formula that was saved without its result."""
BUILT_IN = {"1": "0", "2": "0.00", "3": "0", "9": "0%", "10": "0.00%"} | dict.fromkeys(
    ("4", "7", "8", "39", "40", "43", "44"), "0.00"
)
CELL = re.compile(
    rb'<(?:\w+:)?c r="(\w+)"(?=(?:[^<>]* s="(\d+)")?)([^<>]*)>(<f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>)?'
)
LONGEST_FORMAT = 255
"""Excel's own limit."""
FAITHFUL = 0.001
"""A format may round a number by this share. If it hides more, as 0.13 does of 0.125, all digits count."""


class Look(NamedTuple):
    places: int | None
    digits: int
    sign: str


def of_workbook(content: bytes) -> Formats:
    """Empty where they cannot be told, as in ODS. The values stand without them."""
    try:
        return dict(_of_xlsx(content) if content.startswith(ZIP) else _of_xls(content))
    except Exception:  # xlrd raises anything on a file that it dislikes.
        return {}


def _of_xlsx(content: bytes) -> Iterator[tuple[tuple[str, str], str]]:
    archive, parser = zipfile.ZipFile(io.BytesIO(content)), etree.XMLParser(resolve_entities=False)
    styles, book, links = (
        etree.fromstring(archive.read(f"xl/{name}"), parser)
        for name in ("styles.xml", "workbook.xml", "_rels/workbook.xml.rels")
    )
    codes = BUILT_IN | {each.get("numFmtId"): each.get("formatCode") for each in styles.iter("{*}numFmt")}
    by_style = [codes.get(each.get("numFmtId")) for each in styles.iterfind("{*}cellXfs/{*}xf")]
    parts = {each.get("Id"): each.get("Target", "").removeprefix("/xl/") for each in links}
    for sheet in book.iter("{*}sheet"):
        name, link = sheet.get("name", ""), next(id_ for key, id_ in sheet.items() if key.endswith("}id"))
        for match in CELL.finditer(archive.read(f"xl/{parts[link]}")):
            reference, style, attributes, bare = match.groups()
            if code := UNCALCULATED if bare and b't="str"' not in attributes else by_style[int(style or 0)]:
                yield (name, reference.decode()), code


def _of_xls(content: bytes) -> Iterator[tuple[tuple[str, str], str]]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    for sheet in book.sheets():
        for row, cells in enumerate(sheet.get_rows(), 1):
            for column, cell in enumerate(cells, 1):
                if cell.ctype == xlrd.XL_CELL_NUMBER:
                    code = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
                    yield (sheet.name, f"{letters(column)}{row}"), code or ""


def shown(value: Any, code: str, decimal_mark: str) -> str:
    """In a spelling that reads one way only."""
    if isinstance(value, date):
        return f"{value:%Y-%m-%d %H:%M}" if isinstance(value, datetime) else value.isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(getattr(value, "value", value))
    places, digits, sign = _look(code)
    value *= 100 if sign == "%" else 1
    text = f"{value:0{digits}.{places or 0}f}"
    if abs(float(text) - value) > abs(value) * (1e-12 if places is None else FAITHFUL):
        whole, _, fraction = f"{value:.6f}".rstrip("0").partition(".")
        text = f"{whole}.{fraction:0<2}"
    # With three decimals, it could pass for thousands.
    text = re.sub(r"(\.\d{3})$", r"\g<1>0", text).replace(".", decimal_mark)
    return text + sign if sign == "%" else f"{text} {sign}".strip()


@lru_cache(maxsize=500)
def _look(code: str) -> Look:
    code = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r'"\1"', code[:LONGEST_FORMAT].partition(";")[0])
    code = re.sub(r"\[[^\]]*\]|[_*].|\\", "", code)
    figure = re.search(r"(0+)(?:\.([0#]+))?", re.sub(r'"[^"]*"', "", code))
    sign = re.sub(r'[\s"0#,.?()-]|General', "", code)
    return Look(
        len(figure[2] or "") if figure else None,
        len(figure[1]) if figure and not figure[2] else 1,
        sign if sign == "%" or currencies.meanings(sign) else "",
    )
