"""Dates as documents write them."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

MONTH_NAMES = (
    "january ocak ianuarie januar janner janvier janv enero ene gennaio gen januari janeiro styczen stycznia sty leden"
    " ledna jan",
    "february subat februarie februar fevrier fevr fev febrero febbraio februari fevereiro luty lutego"
    " lut unor unora feb",
    "march marz maerz mrz mars marzo maart mrt marco marzec marca brezen brezna mac mart maret martie marts mar",
    "april nisan aprilie avril avr abril abr aprile kwiecien kwietnia kwi duben dubna apr",
    "may mayis mai mayo maggio mag mei maio maj maja kveten kvetna",
    "june haziran iunie juni juin junio giugno giu junho czerwiec czerwca cze cerven cervna jun",
    "july temmuz iulie juli juillet juil julio luglio lug julho lipiec lipca lip cervenec cervence jul",
    "august agustos agustus ogos aout agosto ago augustus augusti sierpien sierpnia sie srpen srpna aug",
    "september eylul septembrie septembre septiembre setiembre settembre setembro set wrzesien wrzesnia"
    " wrz zari sept sep",
    "october ekim octombrie oktober okt octobre octubre ottobre ott outubro out pazdziernik pazdziernika paz rijen"
    " rijna oct",
    "november kasim noiembrie novembre noviembre novembro listopad listopada listopadu lis nov",
    "december aralik decembrie desember dezember dez decembre diciembre dic dicembre dezembro grudzien"
    " grudnia gru prosinec"
    " prosince dec",
)
MONTHS = {name: number for number, names in enumerate(MONTH_NAMES, 1) for name in names.split()}
YEARS = range(1970, 2070)

_DAY = r"(?P<day>[0-3]?\d)(?: ?(?:st|nd|rd|th|er|o)\b)?"
_NAME = r"(?P<name>[a-z]{3,12})"
_YEAR = r"(?P<year>(?:19|20)\d\d(?!\d)|\d\d(?![\d:]|[.,]\d))"
NUMERIC = re.compile(
    r"(?<![\d/])(?<!\d[.,-])(?P<a>\d{4}|\d\d?) ?(?P<mark>[./-]) ?(?P<b>\d\d?) ?(?P=mark) ?"
    r"(?P<c>(?:19|20)\d\d(?=\d\d:\d\d)|\d{4}(?!\d)|\d\d(?=\d\d:\d\d)|\d\d?(?!\d))(?![,/]\d|\.\d+\b(?![./]))"
)
SECOND_OF_RANGE = re.compile(r"(?<=\d\d[./]\d\d)-(?=\d\d?[./]\d)|(?<=[./]\d{4})-(?=\d\d?[./]\d)")
WORDED = (
    re.compile(
        rf"(?<![\d,])(?<!\d\.){_DAY}[ .,/-]{{0,3}}(?:de |of )?{_NAME}[ .,/'-]{{0,3}}(?:del? )?{_YEAR}"
    ),
    re.compile(rf"\b{_NAME}[ ./-]{{0,2}}{_DAY}[ .,/'-]{{1,3}}{_YEAR}"),
    re.compile(rf"\b(?P<year>20\d\d)[ ./-]{{1,2}}{_NAME}[ ./-]{{1,2}}{_DAY}\b"),
)
IDEOGRAPHIC = re.compile(r"(20\d\d) ?年 ?(\d\d?) ?月 ?(\d\d?) ?日?")
TWO_NUMBERS = re.compile(r"\d[^\d\t]{1,20}\d\d|年")
MONTH_WORD = re.compile(r"[a-z]{3,12}")


class WrittenDate(NamedTuple):
    start: int
    end: int
    day_first: date | None
    month_first: date | None
    """The same as `day_first` when the month is a word or the year leads."""
    mark: str = ""
    """What separates an all-digit date that ends in its year."""

    @property
    def ambiguous(self) -> bool:
        return bool(self.day_first and self.month_first and self.day_first != self.month_first)

    def read(self, day_first: bool) -> date:
        found = (self.day_first or self.month_first) if day_first else (self.month_first or self.day_first)
        assert found
        return found


def find(folded: str) -> list[WrittenDate]:
    if not TWO_NUMBERS.search(folded):
        return []
    found = list(_numeric(folded))
    for match in () if folded.isascii() else IDEOGRAPHIC.finditer(folded):
        if day := _date(match[1], int(match[2]), match[3]):
            found.append(WrittenDate(*match.span(), day, day))
    if not MONTHS.keys().isdisjoint(MONTH_WORD.findall(folded)):
        # A full year outranks a short one: "Jan 1 - Jan 31, 2026" holds no "1 - Jan 31".
        for _, each in sorted(_worded(folded), key=lambda pair: pair[0]):
            if all(each.end <= other.start or other.end <= each.start for other in found):
                found.append(each)
    return sorted(found, key=lambda each: each.start)


def _numeric(folded: str) -> Iterator[WrittenDate]:
    if not NUMERIC.search(folded):
        return
    for match in NUMERIC.finditer(SECOND_OF_RANGE.sub("~", folded)):
        a, b, c, mark = match["a"], match["b"], match["c"], match["mark"]
        if mark == "-" and re.match(r"-\d", folded[match.end() :]) and len(c) == 2:
            continue
        if len(a) == 4:
            if len(c) <= 2 and (day := _date(a, int(b), c)):
                yield WrittenDate(*match.span(), day, day)
        elif len(c) > 1:
            readings = _date(c, int(b), a), _date(c, int(a), b)
            if any(readings):
                yield WrittenDate(*match.span(), *readings, mark)


def _worded(folded: str) -> Iterator[tuple[int, WrittenDate]]:
    for pattern in WORDED:
        at = 0
        while match := pattern.search(folded, at):
            at = match.start() + 1
            month = MONTHS.get(match["name"])
            short = len(match["year"]) == 2
            if (
                month
                and not (short and " - " in match[0])
                and (day := _date(match["year"], month, match["day"]))
            ):
                yield short, WrittenDate(*match.span(), day, day)


def _date(year: str, month: int, day: str) -> date | None:
    full = int(year) if len(year) == 4 else YEARS.start + (int(year) - YEARS.start) % 100
    try:
        return date(full, month, int(day)) if full in YEARS else None
    except ValueError:
        return None
