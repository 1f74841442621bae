"""A line's coding from the rules, and for what they leave open, from how people coded the supplier's last bills."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from pipeline.reading.values.folding import fold
from settlement.coding import parts
from settlement.coding.models import Code, CodingRule, Split
from settlement.coding.parts import Part

KINDS = tuple(Code.Kind.values)
LAST_BILLS = 3
LEAST_AGREEING = 2
SAME_RATE = Decimal("0.15")
"""A rate that is worked out from rounded amounts is a little off."""


class Share(NamedTuple):
    amount: Decimal
    account: Code | None = None
    tax_code: Code | None = None
    cost_centre: Code | None = None


class Coding(NamedTuple):
    """One part's."""

    shares: list[Share]
    basis: str = ""
    is_settled: bool = False


class Past:
    """What people coded on a supplier's bills. `bills` holds each one's splits, the latest bill first."""

    def __init__(self, bills: Iterable[Sequence[Split]]) -> None:
        self.by_key: dict[str, list[list[list[Split]]]] = defaultdict(list)
        self.bills: list[list[list[Split]]] = []
        for splits in bills:
            lines: dict[int, list[Split]] = defaultdict(list)
            for split in splits:
                lines[split.position].append(split)
            # Lines that are coded alike say the same, however many there are.
            distinct: dict[str, dict[object, list[Split]]] = defaultdict(dict)
            for line in lines.values():
                distinct[line[0].line_key].setdefault((_pattern(line), line[0].line_rate), line)
            for key, alike in distinct.items():
                self.by_key[key].append(list(alike.values()))
            self.bills.append(list({k: v for alike in distinct.values() for k, v in alike.items()}.values()))


def propose(
    part: Part, rules: Sequence[CodingRule], past: Past, tax_codes: Sequence[Code], unit: Decimal
) -> Coding:
    """`tax_codes` are those in use for the bill's company."""
    ruled = _ruled(part, rules)
    remembered = _remembered(part, past, unit, ruled)
    if "account" in ruled and not remembered.is_settled:
        remembered = Coding([Share(part.net)], is_settled=True)
    shares = [each._replace(**ruled) for each in remembered.shares]
    basis = " and ".join(filter(None, ["by a rule" * bool(ruled), remembered.basis]))
    at_its_rate = [each for each in tax_codes if same_rate(each.rate, part.tax_rate)]
    if len(at_its_rate) == 1:
        shares = [each._replace(tax_code=each.tax_code or at_its_rate[0]) for each in shares]
    whole = all(each.account and (each.tax_code or not tax_codes or remembered.basis) for each in shares)
    return Coding(shares, basis, remembered.is_settled and whole)


def _ruled(part: Part, rules: Sequence[CodingRule]) -> dict[str, Code]:
    """For each kind of code, the narrowest rule that gives one wins, and of two such the newer."""
    text = fold(f"{part.sku} {part.description}")
    met = [
        rule
        for rule in rules
        if fold(rule.contains) in text and (rule.tax_rate is None or same_rate(rule.tax_rate, part.tax_rate))
    ]
    met.sort(
        key=lambda r: (
            bool(r.contains),
            bool(r.counterparty_id),
            r.tax_rate is not None,
            bool(r.entity_id),
            r.id,
        )
    )
    return {kind: code for rule in met for kind in KINDS if (code := getattr(rule, kind))}


def _remembered(part: Part, past: Past, unit: Decimal, ruled: dict[str, Code]) -> Coding:
    same_line = past.by_key.get(part.key) if part.key else None
    bills = (same_line or past.bills)[:LAST_BILLS]
    if not bills:
        return Coding([Share(part.net)])
    at_rate = [[line for line in lines if same_rate(line[0].line_rate, part.tax_rate)] for lines in bills]
    latest = next((lines[0] for lines in at_rate if lines), None)
    line = latest or bills[0][0]
    amounts = parts.apportion(part.net, [each.amount for each in line], unit)
    shares = [
        Share(amount, each.account, each.tax_code if latest else None, each.cost_centre)
        for amount, each in zip(amounts, line, strict=True)
    ]
    in_use = all(code.is_active for share in shares for code in share[1:] if isinstance(code, Code))
    open_kinds = [kind for kind in KINDS if kind not in ruled]
    untaxed = [kind for kind in open_kinds if kind != "tax_code"]
    agree = (
        len({_pattern(each, untaxed) for lines in bills for each in lines}) == 1
        and len({_pattern(each, open_kinds) for lines in at_rate for each in lines}) == 1
    )
    if in_use and agree and len(bills) >= LEAST_AGREEING:
        return Coding(shares, f"as on the last {len(bills)} bills", is_settled=True)
    return Coding(shares, "as on the last bill")


def _pattern(line: Sequence[Split], kinds: Sequence[str] = KINDS) -> frozenset[object]:
    """A line's codes, each with its share in whole percent."""
    whole, shares = sum(each.amount for each in line), defaultdict[object, Decimal](Decimal)
    for each in line:
        shares[tuple(getattr(each, f"{kind}_id") for kind in kinds)] += each.amount
    return frozenset(
        (codes, round(100 * amount / whole) if whole else 100) for codes, amount in shares.items()
    )


def same_rate(one: Decimal | None, other: Decimal) -> bool:
    return one is not None and abs(one - other) <= SAME_RATE
