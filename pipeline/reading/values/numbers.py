"""Numbers as documents write them, with their sign, currency and the document's separators."""

import re
from decimal import Decimal
from typing import NamedTuple

from pipeline.reading.values import currencies

_TAIL = r"(?:[.,'’]\d+)*"
COMPACT = re.compile(rf"\d+{_TAIL}|(?<![\w.,])\.\d\d(?!\d)", re.ASCII)
_IN_GROUPS = r"(?<![\d.,/])(?<!\w-)[1-9]\d{0,2}(?:[ \u00a0\u202f\u2009]\d{3})+(?:[.,]\d+)?(?![\d%]|[.,]\d)"
SPACED = re.compile(f"{_IN_GROUPS}|{COMPACT.pattern}", re.ASCII)
GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:_\d\d)*_\d{3}|(?:_\d{3})+)")
LEAD = re.compile(
    rf"(?P<open>\( ?)?(?P<minus>(?<![\w-])[-−–] ?|\(-\) ?)?(?:(?<![^\W\d_])(?P<mark>{currencies.MARK}) ?)?"
    r"(?P<inner>\(|(?<![\d-])[-−–])?$"
)
TRAIL = re.compile(
    rf"(?P<even>[.,] ?[-–—]{{1,2}}|/[-=])?(?P<minus>[-−](?![\w.]))?(?P<shut>\))?"
    rf"(?: ?(?P<percent>%)| ?(?P<mark>{currencies.MARK}))?(?P<close> ?\))?"
)
JOINED_BEFORE = re.compile(r"(?:\w[-/]|\d:|[^\W\d]|#)$")
JOINED_AFTER = re.compile(r"[-/:]\d|[^\W\d_]+\d")
IN_THOUSANDTHS = re.compile(rf"(?<!SDN )\b(?:{'|'.join(sorted(currencies.THOUSANDTHS))}|KD|BD|JD)\b")
WORD = re.compile(r"[^\W\d_]{2,}")
SENTENCE_WORDS = 8
MOST_DIGITS = 13


class Style(NamedTuple):
    decimal_mark: str | None = None
    """None when no number in the document shows it."""
    spaces_group: bool = True


class Number(NamedTuple):
    start: int
    end: int
    value: Decimal
    decimals: int
    currency: str = ""
    """The code or sign beside it, as printed."""
    percent: bool = False
    formatted: bool = False
    """It has grouping or a dash for the cents, as only money and quantities have."""
    ambiguous: bool = False
    """Like 1.234 in a document that shows no decimal mark."""

    @property
    def money(self) -> bool:
        return not self.percent and (self.decimals in (2, 3, 4) or self.formatted or bool(self.currency))


def style_of(text: str, decimal_mark: str | None = None) -> Style:
    decimal_mark = decimal_mark or _decimal_mark(text)
    if spaced := re.findall(_IN_GROUPS, text):
        # Small print is typed by hand, and need not group its figures as the sums do.
        text = "\t".join(
            each for each in re.split(r"[\t\n]", text) if len(WORD.findall(each)) < SENTENCE_WORDS
        )
    if decimal_mark == "," or not spaced:
        return Style(decimal_mark, spaces_group=bool(spaced) and not re.search(r"\d\.\d{3},\d\d\b", text))
    # Beside a decimal point, "2 100.00" is as likely a quantity and a price, unless more are like it.
    grouped_otherwise = re.search(r"\d[,'’]\d{3}\.\d\d\b|(?<![\d.,])\d{4,}\.\d\d\b", text)
    return Style(decimal_mark, spaces_group=not grouped_otherwise and (len(spaced) > 1 or not decimal_mark))


def _decimal_mark(text: str) -> str | None:
    if marks := re.findall(r"\d([.,])\d\d(?![\d/:-]|[.,]\d)|\d(,)-", text):
        mark = "," if 2 * sum("," in pair for pair in marks) > len(marks) else "."
        # Among whole amounts such as 14.100, a lone "1.50 L" is a measure and shows nothing.
        groups = len(re.findall(rf"(?<![\d.,])[1-9]\d{{0,2}}\{mark}\d{{3}}(?![\d,.])", text))
        return None if groups > 3 * len(marks) and not IN_THOUSANDTHS.search(text) else mark
    if twice := re.search(r"\d([.,])\d{3}([.,])\d{3}\b", text):
        return twice[2] if twice[1] != twice[2] else ".,"[twice[2] == "."]
    mills = re.search(r"\d([.,])\d{3}(?![.,]?\d)", text) if IN_THOUSANDTHS.search(text) else None
    return mills[1] if mills else None


def find(text: str, style: Style) -> list[Number]:
    found = []
    for match in (SPACED if style.spaces_group else COMPACT).finditer(text):
        if (digits := magnitude(match[0], style)) and (number := _in_context(text, *match.span(), digits)):
            found.append(number)
    return found


def magnitude(token: str, style: Style) -> Number | None:
    """The magnitude of a run of digits and separators; None when it is no number, like 1.2.3."""
    if token.isdigit():
        return Number(0, 0, Decimal(token), 0) if len(token) <= MOST_DIGITS else None
    cut = max(token.rfind("."), token.rfind(","))
    whole, fraction = (token[:cut], token[cut + 1 :]) if cut >= 0 else (token, "")
    ambiguous = False
    if len(fraction) == 3 and GROUPED.fullmatch(token.replace(token[cut], "_")):
        repeated = token[cut] in whole
        if repeated or token[cut] != style.decimal_mark:
            whole, fraction, ambiguous = token, "", not repeated and style.decimal_mark is None
    grouped = re.sub(r"\D", "_", whole)
    plain = grouped.replace("_", "")
    if "_" in grouped and not GROUPED.fullmatch(grouped):
        return None
    if len(plain) > MOST_DIGITS or len(fraction) > 6 or (fraction and not fraction.isdigit()):
        return None
    value = Decimal(f"{plain or 0}.{fraction}")
    return Number(
        0, 0, value, len(fraction), formatted="_" in grouped and " " not in whole, ambiguous=ambiguous
    )


def _in_context(text: str, start: int, end: int, digits: Number) -> Number | None:
    before = text[max(start - 14, 0) : start].rpartition("\t")[2]
    if not before and text[end : end + 1] in "\t":
        return Number(start, end, *digits[2:])
    lead, trail = LEAD.search(before), TRAIL.match(text, end)
    assert lead
    assert trail
    leading = lead["mark"] if lead["mark"] and currencies.meanings(lead["mark"]) else ""
    trailing = trail["mark"] if trail["mark"] and _follows(trail["mark"], text[trail.end() :]) else ""
    if JOINED_AFTER.match(text, end) and not digits.decimals:
        return None
    is_count = before == "x" and end - start < 4
    if not leading and JOINED_BEFORE.search(before) and digits.decimals != 2 and not is_count:
        return None
    is_code = digits.value > 99_999 or text[end : end + 1].isalpha()
    if leading.isalpha() and before[-1].isalpha() and not digits.decimals and is_code:
        # A code that looks like a currency in part: "KR8765432", "2701R1Z".
        return None
    adjoins = bool(leading or not lead["mark"])
    bracketed = ((lead["open"] and adjoins) or lead["inner"] == "(") and (
        trail["shut"] or (trail["close"] and (trailing or not trail["mark"]))
    )
    # A dash with a space after it and words before it is punctuation: "Freight - 12.00".
    dash = (
        lead["minus"] and adjoins and not (lead["minus"] in ("- ", "– ") and before[: lead.start()].strip())
    )
    negative = dash or lead["inner"] not in (None, "(") or trail["minus"] or trail["mark"] in ("CR", "Cr")
    negative = negative or (
        bracketed and not trail["percent"] and (digits.decimals or digits.formatted or leading)
    )
    return digits._replace(
        start=start - len(before) + (lead.start() if adjoins else lead.end()),
        end=trail.end()
        if trailing or trail["percent"]
        else max(end, *map(trail.end, ("even", "minus", "shut"))),
        value=-digits.value if negative else digits.value,
        currency=trailing if len(trailing) == 3 and trailing.isupper() else leading or trailing,
        percent=bool(trail["percent"]),
        formatted=digits.formatted or bool(trail["even"]),
    )


def _follows(mark: str, rest: str) -> bool:
    """Whether a currency mark belongs to the number before it, and not to the next."""
    return len(mark) > 1 - (not mark.isalpha()) and bool(currencies.meanings(mark)) and not rest[:1].isalnum()


def plain(value: Decimal) -> str:
    """A quantity or a rate without trailing zeros."""
    return f"{round(value, 6).normalize() + 0:f}"
