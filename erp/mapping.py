"""Which of the ERP's taxes, accounts, cost centres and units stands for each of ours."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from rapidfuzz import fuzz

from aradus import money
from aradus.errors import Refused
from erp import books
from erp.models import Company
from identity import units
from identity.models import Product
from settlement.coding import proposing, queries
from settlement.coding.models import Code

TAX, FALLBACK = Code.Kind.TAX_CODE, "account:"
ALIKE = 70
"""From this likeness of two names, in percent, one is proposed for the other."""


class Need(NamedTuple):
    """One row of the set-up form."""

    key: str
    label: str
    among: list[books.Code]
    proposed: books.Code | None


def local(code: books.Code) -> str:
    """As one of our codes spells it."""
    return " ".join(code.code.split())[:50].strip()


def title(code: books.Code) -> str:
    return code.code if code.name in ("", code.code) else f"{code.code} · {code.name}"


class Maps:
    """What is certain needs nobody: the same code, the same unit, or the only tax at a rate."""

    def __init__(self, company: Company) -> None:
        self.company = company
        self.codes = {(each[0], each[1]): books.Code(*each) for each in company.codes}

    def among(self, kind: str, side: str = "") -> list[books.Code]:
        return [
            each
            for each in self.codes.values()
            if each.kind == kind and (not side or each.side in ("", side))
        ]

    def chosen(self, kind: str, key: str) -> books.Code | None:
        return self.codes.get((kind, self.company.maps.get(key)))

    def certain(self, kind: str, text: str, side: str = "") -> books.Code | None:
        spell = units.canonical if kind == "unit" else str.lower
        chosen = self.chosen(kind, f"{kind}:{spell(text)}")
        if chosen and chosen.side in ("", side or chosen.side):
            return chosen
        return next((each for each in self.among(kind, side) if spell(local(each)) == spell(text)), None)

    def unit(self, text: str) -> str:
        found = text and self.certain("unit", text)
        return found.id if found else ""

    def code(self, code: Code | None) -> str:
        if code and not (found := self.certain(code.kind, code.code)):
            raise self._unmapped(f"the {code.get_kind_display().lower()} {code}")
        return found.id if code and found else ""

    def fallback_account(self) -> str:
        found = self.chosen("account", FALLBACK)
        return found.id if found else ""

    def tax(self, code: Code | None, side: str, rate: Decimal, slack: Decimal = Decimal(0)) -> str:
        """`slack` is how far rounding may have moved the rate of a small amount."""
        if found := code and self.certain(TAX, code.code, side):
            return found.id
        rated = [each for each in self.among(TAX, side) if each.rate]
        nearest = min((Decimal(each.rate) for each in rated), key=lambda each: abs(each - rate), default=rate)
        if rate and (proposing.same_rate(nearest, rate) or abs(nearest - rate) <= slack):
            rate = nearest
        at_rate = [each for each in rated if rate and Decimal(each.rate) == rate]
        if only := self.chosen(TAX, _rate_key(side, rate)) or (at_rate[0] if len(at_rate) == 1 else None):
            return only.id
        if not rate:
            return ""
        what, otherwise = f"{side} tax of {money.plain(rate)}%", ", or give its lines a tax code"
        if at_rate:
            raise self._unmapped(f"a {what}", otherwise)
        # Set-up lists only the rates that the ERP has.
        raise Refused(f"{self.company.integration} has no {what}. Add it there{otherwise}.", code="unmapped")

    def _unmapped(self, what: str, otherwise: str = "") -> Refused:
        erp = self.company.integration
        return Refused(
            f"It is not known what {erp} calls {what}. Have an admin choose it under ERP, Set-up{otherwise}.",
            code="unmapped",
        )

    def needs(self) -> Iterator[Need]:
        yield Need(FALLBACK, "Account for lines that are not coded", self.among("account"), None)
        for side, noun in (("purchase", "Purchases"), ("sale", "Sales")):
            taxes = self.among(TAX, side)
            for rate in sorted({Decimal(each.rate) for each in taxes if each.rate}):
                first = next(each for each in taxes if each.rate and Decimal(each.rate) == rate)
                yield Need(
                    _rate_key(side, rate),
                    f"{noun} taxed at {money.plain(rate)}%",
                    taxes,
                    first if rate else None,
                )
        shared = {(each.kind, local(each).lower()) for each in self.codes.values()}
        for code in queries.codes_of(self.company.entity_id):
            if (code.kind, code.code.lower()) not in shared:
                among = self.among(code.kind)
                rated = [
                    each
                    for each in among
                    if each.rate and each.side != "sale" and Decimal(each.rate) == code.rate
                ]
                proposed = _likest(code.name, rated or among) or next(iter(rated), None)
                yield Need(
                    f"{code.kind}:{code.code.lower()}", f"{code.get_kind_display()} {code}", among, proposed
                )
        theirs = self.among("unit")
        ours = {units.canonical(each) for each in Product.objects.values_list("unit", flat=True).distinct()}
        for unit in sorted((ours | {"piece"}) - {"", *(units.canonical(each.code) for each in theirs)}):
            yield Need(f"unit:{unit}", f"Unit “{unit}”", theirs, _likest(unit, theirs))


def _rate_key(side: str, rate: Decimal) -> str:
    return f"{TAX}:{side} {money.plain(rate)}"


def _likest(name: str, among: list[books.Code]) -> books.Code | None:
    scores = {each: fuzz.token_set_ratio(name.lower(), (each.name or each.code).lower()) for each in among}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= ALIKE else None
