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

Adjustments = tuple[tuple[str, Figure, Decimal], ...]
"""Each with its role, where it is printed, and its signed amount."""
Taxes = tuple[Figure, ...]


@dataclass(slots=True)
class Reckoning:
    total: Figure
    net: Figure | None = None
    taxes: Taxes = ()
    adjustments: Adjustments = ()
    evidence: dict[str, float] = field(default_factory=dict)
    implied_tax: Decimal | None = None
    """Where only the rate is printed."""

    @property
    def score(self) -> float:
        return sum(self.evidence.values())

    @property
    def closes(self) -> bool:
        """Whether several printed amounts add up to the total exactly."""
        return self.evidence.get("closes", 0.0) >= 2 and "rounded silently" not in self.evidence

    @property
    def tax(self) -> Decimal | None:
        return _sum(self.taxes) if self.taxes else self.implied_tax

    @property
    def gross(self) -> Decimal:
        return self.total.amount - self.adjusted(*DEDUCTIONS) if self.adjustments else self.total.amount

    def adjusted(self, *roles: str) -> Decimal:
        return sum((amount for role, _, amount in self.adjustments if role in roles), ZERO)

    def figures(self, role: str) -> list[Figure]:
        return [figure for kind, figure, _ in self.adjustments if kind == role]


class Reckoner:
    def __init__(self, figures: list[Figure], rates: set[Decimal], lines_sum: Decimal | None) -> None:
        self.figures, self.lines_sum = figures, lines_sum
        self.by_amount: dict[Decimal, list[Figure]] = defaultdict(list)
        self._by_role: dict[str, list[Figure]] = defaultdict(list)
        for figure in figures:
            self.by_amount[figure.amount].append(figure)
            for role in figure.roles:
                self._by_role[role].append(figure)
        self._within_a_cent = {each + off: each for off in (CENT, -CENT, ZERO) for each in self.by_amount}
        printed = rates | {rate for each in self.saying("tax", 0.1) for rate in each.rates if rate}
        # Indian GST is printed as two equal halves.
        self.rates = printed | {rate * 2 for rate in printed if len(self.saying("tax")) > 1}
        self.adjustments = self._adjustments()

    def best(self, amount: Decimal, role: str, other_than: Figure | None = None) -> Figure | None:
        printed = [each for each in self.by_amount.get(amount, ()) if each is not other_than]
        return max(printed, key=lambda each: each.says(role), default=None)

    def saying(self, role: str, least: float = 1.5) -> list[Figure]:
        return [each for each in self._by_role.get(role, ()) if each.roles[role] >= least]

    def reckonings(self) -> list[Reckoning]:
        taxes = [(group, _sum(group)) for group in self._taxes()]
        found = []
        for total in self._totals():
            own = self._of_total(total)
            for each in (Reckoning(total), *self._closings(total, taxes), *self._by_rate(total)):
                each.evidence |= own | ({"lines": 2.0} if self._agrees_with_lines(each) else {})
                found.append(each)
        self._demote_parts(found)
        return sorted(found, key=lambda each: -each.score)

    def _totals(self) -> list[Figure]:
        distinct = [figure for amount in self.by_amount if (figure := self.best(amount, "total"))]
        labelled = sorted(distinct, key=lambda each: (-each.says("total"), -each.amount))[:MOST_TOTALS]
        largest = sorted(distinct, key=lambda each: -each.amount)[:3]
        return list(dict.fromkeys([*(each for each in labelled if each.says("total")), *largest]))

    def _taxes(self) -> list[Taxes]:
        """No tax, one printed tax, or several that are printed without their sum."""
        distinct = {
            (each.amount, each.caption and each.caption.folded): each for each in self.saying("tax", 0.5)
        }
        labelled = sorted(distinct.values(), key=lambda each: (-each.says("tax"), not each.amount))
        parts = [each for each in labelled if each.amount and each.says("tax") >= 1.2]
        groups = [group for size in (2, 3, 4) for group in combinations(parts[:7], size)]
        groups += [tuple(parts)] if len(parts) > 4 else []
        at_rates = {
            round(base * rate / 100, 2) for base, rate in product(list(self.by_amount)[-30:], self.rates)
        }
        by_rate = [self.best(amount, "tax") for amount in self.by_amount if amount and amount in at_rates]
        # Freight of 3% is no tax, though a cash discount of 3% is printed too.
        singles = dict.fromkeys(
            [*labelled[:MOST_TAXES], *(each for each in by_rate if each and each.says("charge") < 2)]
        )
        return [(), *((each,) for each in singles), *groups]

    def _adjustments(self) -> dict[Decimal, Adjustments]:
        """For each sum that discounts, charges and the like can come to, the fewest that give it."""
        printed = {
            (role, each.amount): each
            for least in (1.1, 1.0)
            for role in SIGNS
            for each in self.saying(role, least)
            if each.amount
            and (least > 1 or not any(twin.says(role) > 1 for twin in self.by_amount[each.amount]))
        }
        choices = [
            [None, *((role, figure, sign * amount) for sign in SIGNS[role])]
            for (role, amount), figure in list(printed.items())[:MOST_ADJUSTMENTS]
        ]
        by_sum: dict[Decimal, Adjustments] = {}
        for option in sorted((tuple(filter(None, each)) for each in product(*choices)), key=len):
            by_sum.setdefault(sum((amount for *_, amount in option), ZERO), option)
        return by_sum

    def _of_total(self, total: Figure) -> dict[str, float]:
        rivals = self.saying("total", 1.0) or self.figures
        evidence = {
            "label": total.says("total") * (1.0 if total.number.money else 0.7),
            "repeated": 0.35
            * min(len({each.span.line.index for each in self.by_amount[total.amount]}) - 1, 3),
            "largest": 0.6 * all(total.amount >= each.amount for each in rivals),
            "nothing": -2.5 * (not total.amount),
        }
        below = (
            each for each in rivals if each.span.line.index > total.span.line.index and not each.says("due")
        )
        if total.says("net") >= 2 > total.says("total") and any(each.says("total") >= 2 for each in below):
            evidence["a total follows"] = -2.0
        if self._settled(total):
            evidence["settled"] = 1.8
        if any(self._rounds(total, each) for each in self.saying("rounding") if each.amount):
            evidence["rounded"] = 3.0
        return evidence

    def _settled(self, total: Figure) -> bool:
        """Cash less change, or payments plus what is still due, come to it."""
        given = [each for each in (*self.saying("tendered"), *self.saying("paid")) if each is not total][-6:]
        rest = [-each.amount for each in self.saying("change")[-3:]]
        rest += [each.amount for each in self.saying("due")[-3:] if each.amount != total.amount]
        rest += [] if any(rest) else [ZERO]
        return any(
            each.amount and each.amount + other == total.amount for each, other in product(given, rest)
        )

    def _rounds(self, total: Figure, rounding: Figure) -> bool:
        before = {total.amount - rounding.amount, total.amount + rounding.amount}
        is_round = total.amount % Decimal("0.05") == 0 and rounding.amount < 1
        follows = any(
            each.span.line.index >= rounding.span.line.index for each in self.by_amount[total.amount]
        )
        return is_round and follows and total.says("total") >= 1.5 and not before.isdisjoint(self.by_amount)

    def _closings(self, total: Figure, taxes: list[tuple[Taxes, Decimal]]) -> Iterator[Reckoning]:
        # A whole total may have been rounded with no line that says so.
        loose = self.saying("net", 1.0) if total.amount >= 50 and total.amount % 1 == 0 else []
        for group, tax in taxes:
            if tax * 2 > total.amount or total in group:
                continue
            for shift, option in self.adjustments.items():
                wanted = total.amount - tax - shift
                amount = self._nearest(wanted, loose) if tax else wanted
                if (
                    amount
                    and amount in self.by_amount
                    and (net := self.best(amount, "net", other_than=total))
                ):
                    used = [total, net, *group, *(figure for _, figure, _ in option)]
                    reckoning = Reckoning(total, net, group, option)
                    if len(set(used)) == len(used) and self._weigh(reckoning, net, abs(amount - wanted)):
                        yield self._with_stated_net(reckoning, net)
            if tax and all(each.says("tax") for each in group):
                yield from self._without_net(total, group, tax)

    def _nearest(self, wanted: Decimal, loose: list[Figure]) -> Decimal | None:
        """The printed amount within a cent of the one wanted, or else a loose one within a unit."""
        if (amount := self._within_a_cent.get(wanted)) is not None or not loose:
            return amount
        return next((each.amount for each in loose if abs(each.amount - wanted) < 1), None)

    def _weigh(self, reckoning: Reckoning, net: Figure, slack: Decimal) -> bool:
        """Fills in the evidence of a sum that closes; False when it closes only by chance."""
        tax, said_net = reckoning.tax, net.says("net")
        said_tax = min((each.says("tax") for each in reckoning.taxes), default=0.0)
        bases = (net.amount, net.amount + reckoning.adjusted("discount", "charge"))
        at_rate = bool(tax and any(self._at_a_rate(base, tax) for base in bases))
        if reckoning.adjusted(*DEDUCTIONS) and (reckoning.gross in self.by_amount or not said_net):
            return False
        if tax and not at_rate and (said_tax < 1.2 or not (said_net or reckoning.total.says("total"))):
            return False
        if not tax and said_net < (0.5 if reckoning.adjustments or reckoning.taxes else 1.5):
            return False
        reckoning.evidence = {
            "closes": 3.5 if tax else 2.2 if reckoning.adjustments else 1.0,
            "net label": said_net * (0.6 if tax else 0.3),
            "tax label": said_tax * (0.5 if tax else 0.15),
            "rate": 0.8 * at_rate,
            "parts": -0.3 * max(len(reckoning.taxes) - 1, 0) - 0.5 * len(reckoning.adjustments),
        }
        if slack:
            reckoning.evidence |= {"rounded silently": -1.5} if slack > CENT else {"a cent off": -0.9}
        return True

    def _with_stated_net(self, reckoning: Reckoning, net: Figure) -> Reckoning:
        """Where the amount after discounts and charges is printed too, that is the subtotal."""
        shift = reckoning.adjusted("discount", "charge")
        stated = self.best(net.amount + shift, "net", other_than=reckoning.total) if shift else None
        if stated and stated.says("net") >= 2:
            later = (each for each in reckoning.adjustments if each[0] not in ("discount", "charge"))
            reckoning.net, reckoning.adjustments = stated, tuple(later)
        return reckoning

    def _without_net(self, total: Figure, group: Taxes, tax: Decimal) -> Iterator[Reckoning]:
        """Prices that include tax, or lines with no subtotal under them."""
        net, said = total.amount - tax, min(each.says("tax") for each in group)
        summed = self.lines_sum is not None and net - self.lines_sum in self.adjustments
        included = (
            said >= 2 and len(group) == 1 and total.amount == self.lines_sum and total.says("total") >= 2
        )
        if (
            self._at_a_rate(net, tax)
            or summed
            or (included and any(self._at(net, tax, Decimal(n)) for n in range(1, 28)))
        ):
            evidence = {"closes": 2.0, "tax label": said * 0.5, "parts": -0.3 * (len(group) - 1)}
            yield Reckoning(total, None, group, evidence=evidence)

    def _by_rate(self, total: Figure) -> Iterator[Reckoning]:
        """A tax whose rate is printed, but not its amount."""
        for net in self.saying("net", 1.0)[-6:] if total.says("total") >= 1.5 else ():
            tax = total.amount - net.amount
            if tax > 0 and tax not in self.by_amount and self._at_a_rate(net.amount, tax):
                yield Reckoning(total, net, evidence={"rate": 2.0}, implied_tax=tax)

    def _at_a_rate(self, base: Decimal, tax: Decimal) -> bool:
        return any(self._at(base, tax, rate) for rate in self.rates)

    @staticmethod
    def _at(base: Decimal, tax: Decimal, rate: Decimal) -> bool:
        slack = Decimal("0.5") if tax % 1 == 0 and tax > 50 else CENT * 2
        return abs(base * rate / 100 - tax) <= slack

    def _agrees_with_lines(self, reckoning: Reckoning) -> bool:
        if not self.lines_sum:
            return False
        total = reckoning.gross
        sums = {total, total - reckoning.adjusted("rounding"), total - (reckoning.tax or ZERO)}
        sums |= {reckoning.net.amount} if reckoning.net else set()
        if "closes" not in reckoning.evidence:
            return self.lines_sum in sums
        shifts = (
            shift
            for shift, option in self.adjustments.items()
            if all(each[0] not in DEDUCTIONS for each in option)
        )
        return any(self.lines_sum + shift in sums for shift in shifts)

    def _demote_parts(self, found: list[Reckoning]) -> None:
        """The sum for one rate or one section closes too, but a greater total takes it in."""
        closed = {each.total.amount for each in found if each.closes}
        called = {each.amount for each in self.saying("total", 1.2)}
        parts = (closed | called) - {ZERO, *(each.amount for each in self.saying("previous"))}
        groups = (group for size in (2, 3) for group in combinations(sorted(parts)[-12:], size))
        grand = {each.amount for each in self.saying("total", 2.8)}
        split = [each for each in groups if sum(each) in (called if closed.intersection(each) else grand)]
        for each in found:
            if any(each.total.amount in group for group in split):
                each.evidence["part"] = -5.0
            elif any(each.total.amount == sum(group) for group in split):
                each.evidence["sum of parts"] = 2.0


def _sum(figures: Taxes) -> Decimal:
    return sum((each.amount for each in figures), ZERO)
