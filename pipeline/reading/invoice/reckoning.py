"""Every way in which a document's figures could add up to its total, best first."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import combinations, product

from pipeline.reading.invoice.figures import Figure

ZERO, CENT = Decimal(0), Decimal("0.01")
SIGNS = {"discount": (-1,), "charge": (1,), "rounding": (1, -1), "withholding": (-1,), "paid": (-1,)}
DEDUCTIONS = ("withholding", "paid")
"""These lower what is due, but are no part of the total."""
MOST_TOTALS, MOST_TAXES, MOST_ADJUSTMENTS = 10, 14, 5

Adjustment = tuple[str, Figure, Decimal]
"""Its role, where it is printed, and its signed amount."""


@dataclass(slots=True)
class Reckoning:
    total: Figure
    net: Figure | None = None
    taxes: tuple[Figure, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    evidence: dict[str, float] = field(default_factory=dict)
    implied_tax: Decimal | None = None
    """Where only the rate is printed."""

    @property
    def score(self) -> float:
        return sum(self.evidence.values())

    @property
    def tax(self) -> Decimal | None:
        return sum((each.amount for each in self.taxes), ZERO) if self.taxes else self.implied_tax

    @property
    def gross(self) -> Decimal:
        return self.total.amount - self.adjusted(*DEDUCTIONS)

    def adjusted(self, *roles: str) -> Decimal:
        return sum((amount for role, _, amount in self.adjustments if role in roles), ZERO)


class Reckoner:
    def __init__(self, figures: list[Figure], rates: set[Decimal], lines_sum: Decimal | None) -> None:
        self.figures, self.lines_sum = figures, lines_sum
        self.rates = rates | {rate for each in figures if each.says("tax") for rate in each.rates if rate}
        # Indian GST is printed as two equal halves.
        self.rates |= {rate * 2 for rate in self.rates}
        self.by_amount: dict[Decimal, list[Figure]] = defaultdict(list)
        for figure in figures:
            self.by_amount[figure.amount].append(figure)

    def reckonings(self) -> list[Reckoning]:
        taxes, adjustments = self._tax_options(), self.adjustment_options()
        found = []
        for total in self._totals():
            own = self._of_total(total)
            for each in (Reckoning(total), *self._closings(total, taxes, adjustments), *self._by_rate(total)):
                each.evidence |= own | self._against_lines(each)
                found.append(each)
        self._demote_parts(found)
        return sorted(found, key=lambda each: -each.score)

    def _demote_parts(self, found: list[Reckoning]) -> None:
        """The sum for one rate or one section closes too, but a greater total takes it in."""
        totals = {
            each.total.amount
            for each in found
            if each.total.says("total") >= 1.2 or "closes" in each.evidence
        }
        balances = {each.amount for each in self.saying("previous")}
        wholes = [each.total.amount for each in found if each.total.says("total") >= 1.5]
        parts = (totals | {each.amount for each in self.saying("total", 1.2)}) - balances - {ZERO}
        closed = {
            each.total.amount for each in found if each.taxes and each.evidence["closes"] >= 2 and each.tax
        }
        for each in found:
            amount = each.total.amount
            if any(
                whole - amount in parts
                and whole > amount
                and whole != 2 * amount
                and (amount in closed or whole - amount in closed)
                for whole in wholes
            ):
                each.evidence["part"] = -4.0

    def best(self, amount: Decimal, role: str, other_than: Figure | None = None) -> Figure | None:
        printed = [each for each in self.by_amount.get(amount, ()) if each is not other_than]
        return max(printed, key=lambda each: each.says(role), default=None)

    def saying(self, role: str, least: float = 1.5) -> list[Figure]:
        return [each for each in self.figures if each.says(role) >= least]

    def _totals(self) -> list[Figure]:
        distinct = [figure for amount in self.by_amount if (figure := self.best(amount, "total"))]
        labelled = sorted(distinct, key=lambda each: (-each.says("total"), -each.amount))[:MOST_TOTALS]
        largest = sorted(distinct, key=lambda each: -each.amount)[:3]
        return list(dict.fromkeys([*(each for each in labelled if each.says("total")), *largest]))

    def _of_total(self, total: Figure) -> dict[str, float]:
        same = self.by_amount[total.amount]
        rivals = self.saying("total", 1.0) or self.figures
        evidence = {
            "label": total.says("total") * (1.0 if total.number.money else 0.7),
            "repeated": 0.35 * min(len({each.span.line.index for each in same}) - 1, 3),
            "largest": 0.6 * (total.amount >= max(each.amount for each in rivals)),
            "nothing": -2.5 * (not total.amount),
        }
        if self._settled(total):
            evidence["settled"] = 1.8
        if any(self._rounds(total, each) for each in self.saying("rounding") if each.amount):
            evidence["rounded"] = 2.0
        return evidence

    def _settled(self, total: Figure) -> bool:
        """Cash less change, or payments plus what is still due, come to it."""
        given = [each for each in (*self.saying("tendered"), *self.saying("paid")) if each is not total][-6:]
        rest = [-each.amount for each in self.saying("change")[-3:]]
        rest += [each.amount for each in self.saying("due")[-3:]] + ([] if any(rest) else [ZERO])
        return any(
            each.amount and each.amount + other == total.amount for each, other in product(given, rest)
        )

    def _rounds(self, total: Figure, rounding: Figure) -> bool:
        before = {total.amount - rounding.amount, total.amount + rounding.amount}
        is_round = total.amount % Decimal("0.05") == 0 and rounding.amount < 1
        return is_round and total.says("total") >= 1.5 and not before.isdisjoint(self.by_amount)

    def _tax_options(self) -> list[tuple[Figure, ...]]:
        """No tax, one printed tax, or several that are printed without their sum."""
        distinct = {
            (each.amount, each.caption and each.caption.folded): each for each in self.saying("tax", 0.5)
        }
        labelled = sorted(distinct.values(), key=lambda each: (-each.says("tax"), not each.amount))[
            :MOST_TAXES
        ]
        parts = [each for each in labelled if each.amount and each.says("tax") >= 1.2]
        groups = [group for size in (2, 3, 4) for group in combinations(parts[:7], size)]
        by_rate = [
            (figure,)
            for base, rate in product(list(self.by_amount)[-30:], self.rates)
            if (figure := self.best(round(base * rate / 100, 2), "tax"))
            and figure.amount
            and figure not in labelled
        ]
        return [(), *((each,) for each in labelled), *groups, *dict.fromkeys(by_rate)]

    def adjustment_options(self) -> list[tuple[Adjustment, ...]]:
        printed = {
            (role, each.amount): each for role in SIGNS for each in self.saying(role, 1.0) if each.amount
        }
        choices = [
            [None, *((role, figure, sign * amount) for sign in SIGNS[role])]
            for (role, amount), figure in list(printed.items())[:MOST_ADJUSTMENTS]
        ]
        by_sum: dict[Decimal, tuple[Adjustment, ...]] = {}
        for option in sorted((tuple(filter(None, each)) for each in product(*choices)), key=len):
            by_sum.setdefault(sum((amount for *_, amount in option), ZERO), option)
        return list(by_sum.values())

    def _closings(
        self, total: Figure, taxes: list[tuple[Figure, ...]], adjustments: list[tuple[Adjustment, ...]]
    ) -> Iterator[Reckoning]:
        shifts = [(option, sum((amount for *_, amount in option), ZERO)) for option in adjustments]
        for group in taxes:
            tax = sum((each.amount for each in group), ZERO)
            if total in group or tax * 2 > total.amount:
                continue
            for option, shift in shifts:
                for net, slack in self._nets(total, total.amount - tax - shift, exact=not tax):
                    used = [total, net, *group, *(figure for _, figure, _ in option)]
                    reckoning = Reckoning(total, net, group, option)
                    if len(set(used)) == len(used) and self._weigh(reckoning, slack):
                        yield self._with_stated_net(reckoning)
            if tax and all(each.says("tax") for each in group):
                yield from self._without_net(total, group, tax)

    def _nets(self, total: Figure, wanted: Decimal, exact: bool) -> Iterator[tuple[Figure, Decimal]]:
        amounts = [wanted] if exact or wanted in self.by_amount else [wanted - CENT, wanted + CENT]
        if not exact and wanted not in self.by_amount and total.amount >= 50 and total.amount % 1 == 0:
            # A total rounded to the whole unit, with no line that says so.
            amounts += [
                each.amount for each in self.saying("net", 1.0) if CENT < abs(each.amount - wanted) < 1
            ]
        for amount in amounts:
            if amount and (net := self.best(amount, "net", other_than=total)):
                yield net, abs(amount - wanted)

    def _weigh(self, reckoning: Reckoning, slack: Decimal) -> bool:
        """Fills in the evidence of a sum that closes; False when it closes only by chance."""
        net, tax = reckoning.net, reckoning.tax
        assert net
        said_tax = min((each.says("tax") for each in reckoning.taxes), default=0.0)
        bases = (net.amount, net.amount + reckoning.adjusted("discount", "charge"))
        at_rate = bool(tax and any(self._at_a_rate(base, tax) for base in bases))
        if reckoning.adjusted(*DEDUCTIONS) and (reckoning.gross in self.by_amount or not net.says("net")):
            return False
        if tax and not at_rate and (said_tax < 1.2 or not (net.says("net") or reckoning.total.says("total"))):
            return False
        if not tax and net.says("net") < (0.5 if reckoning.adjustments or reckoning.taxes else 1.5):
            return False
        reckoning.evidence = {
            "closes": 3.5 if tax else 2.2 if reckoning.adjustments else 1.0,
            "net label": net.says("net") * (0.6 if tax else 0.3),
            "tax label": said_tax * (0.5 if tax else 0.15),
            "rate": 0.8 * at_rate,
            "parts": -0.3 * max(len(reckoning.taxes) - 1, 0) - 0.5 * len(reckoning.adjustments),
            "inexact": -1.5 if slack > CENT else -0.6 if slack else 0.0,
        }
        return True

    def _with_stated_net(self, reckoning: Reckoning) -> Reckoning:
        """Where the amount after discounts and charges is printed too, that is the subtotal."""
        assert reckoning.net
        shift = reckoning.adjusted("discount", "charge")
        stated = self.best(reckoning.net.amount + shift, "net", other_than=reckoning.total) if shift else None
        if stated and stated.says("net") >= 2:
            reckoning.net = stated
            reckoning.adjustments = tuple(
                each for each in reckoning.adjustments if each[0] not in ("discount", "charge")
            )
        return reckoning

    def _without_net(self, total: Figure, group: tuple[Figure, ...], tax: Decimal) -> Iterator[Reckoning]:
        """Prices that include tax, or lines with no subtotal under them."""
        net = total.amount - tax
        said = min(each.says("tax") for each in group)
        if self._at_a_rate(net, tax) or net == self.lines_sum:
            evidence = {"closes": 2.0, "tax label": said * 0.5, "parts": -0.3 * (len(group) - 1)}
            yield Reckoning(total, None, group, evidence=evidence)

    def _by_rate(self, total: Figure) -> Iterator[Reckoning]:
        """A tax whose rate is printed, but not its amount."""
        if total.says("total") >= 1.5:
            for net in self.saying("net", 1.0)[-6:]:
                tax = total.amount - net.amount
                if tax > 0 and tax not in self.by_amount and self._at_a_rate(net.amount, tax):
                    yield Reckoning(total, net, evidence={"rate": 2.0}, implied_tax=tax)

    def _at_a_rate(self, base: Decimal, tax: Decimal) -> bool:
        slack = Decimal("0.5") if tax % 1 == 0 and tax > 50 else CENT * 2
        return any(abs(base * rate / 100 - tax) <= slack for rate in self.rates)

    def _against_lines(self, reckoning: Reckoning) -> dict[str, float]:
        total, tax = reckoning.gross, reckoning.tax or ZERO
        rounded = reckoning.adjusted("rounding")
        sums = {total, total - rounded, total - tax, reckoning.net and reckoning.net.amount}
        sums |= {each.amount for each in self.saying("net", 2.0) if "closes" in reckoning.evidence}
        return {"lines": 1.2} if self.lines_sum and self.lines_sum in sums else {}
