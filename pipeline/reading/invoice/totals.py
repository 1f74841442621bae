"""The amounts of an invoice, chosen together so that they add up."""

from collections.abc import Callable
from decimal import Decimal

from pipeline.reading.evidence import RUNNERS_UP, Candidate, Finding, choose
from pipeline.reading.invoice.figures import Figure
from pipeline.reading.invoice.reckoning import DEDUCTIONS, ZERO, Reckoner, Reckoning

NAMES = ("subtotal", "tax", "total")
OPTIONAL = ("discount", "charges", "rounding", "withholding", "prepaid_amount", "amount_due")
EXPLAINED = ("tendered", "previous", "count", "change", "carried", "early_payment", "paid", "discount")
"""Roles whose amounts may exceed the total without casting doubt on it."""


class Totals:
    def __init__(self, reckoner: Reckoner) -> None:
        self.reckoner = reckoner
        self.reckonings = reckoner.reckonings()
        self.best = self.reckonings[0] if self.reckonings else None

    @property
    def negative(self) -> bool:
        """A paid or deducted amount has a minus too, so the total's own caption must be clear."""
        return bool(self.best and self.best.total.number.value < 0 and self.best.total.says("total") >= 1.7)

    def findings(self) -> dict[str, Finding]:
        if not (best := self.best):
            missing = {name: Finding(signals={"unsupported": 1.0}) for name in NAMES}
            missing["total"].doubt("No total was found.")
            return missing | {name: Finding() for name in OPTIONAL}
        total = self._total(best)
        return {
            "subtotal": self._subtotal(best),
            "discount": self._adjustment(best, "discount"),
            "charges": self._adjustment(best, "charge"),
            "tax": self._tax(best),
            "rounding": self._rounding(best),
            "total": total,
            "withholding": self._deduction(best, "withholding"),
            "prepaid_amount": self._deduction(best, "paid"),
            "amount_due": self._amount_due(best),
        }

    def _finding(
        self, best: Reckoning, pick: Callable[[Reckoning], Candidate | None], said: float
    ) -> Finding:
        """One amount of the best reckoning, with those that the other reckonings give in its place."""
        chosen = pick(best)
        others = [(each.score, pick(each)) for each in self.reckonings[:60]]
        differing = [
            (score, each) for score, each in others if each and not (chosen and each.value == chosen.value)
        ]
        rivals = list({each.value: each for _, each in differing}.values())[:RUNNERS_UP]
        evidence = best.evidence
        return Finding(
            chosen,
            rivals,
            {
                "caption": said,
                "labelled": float(said > 0),
                "margin": best.score - max(differing[0][0] if differing else 0.0, 0.0),
                "closes": float(evidence.get("closes", 0.0) >= 2 and evidence.get("inexact", 0.0) > -1),
                "lines agree": float("lines" in evidence),
                "settled": float("settled" in evidence),
                "repeated": float(evidence["repeated"] > 0),
                "larger amount": float(self._larger_amount(best)),
            },
        )

    def _larger_amount(self, best: Reckoning) -> bool:
        """An amount above the total that nothing accounts for."""
        carried_over = {best.gross + each.amount for each in self.reckoner.saying("previous")}
        accounted = {best.net and best.net.amount, self.reckoner.lines_sum, *carried_over}
        return any(
            each.amount > best.gross + 1
            and each.amount not in accounted
            and each.number.money
            and len(each.span.phrase.text) < 45
            and not any(
                other.says(role) for other in self.reckoner.by_amount[each.amount] for role in EXPLAINED
            )
            for each in self.reckoner.figures
        )

    def _total(self, best: Reckoning) -> Finding:
        finding = self._finding(best, lambda each: each.total.candidate(each.gross), best.total.says("total"))
        if best.adjusted(*DEDUCTIONS):
            finding.rivals.insert(0, best.total.candidate())
            finding.doubt(
                f"No total before deductions is printed: this is the {best.total.amount:,} that is due, "
                f"plus the {-best.adjusted(*DEDUCTIONS):,} withheld or already paid."
            )
        if rival := self._greater_total(best):
            finding.rivals = [
                rival.candidate(),
                *(each for each in finding.rivals if each.value != rival.amount),
            ]
            finding.doubt(f"A greater total, {rival.amount:,}, is printed too.")
        return finding.doubt("The total is zero.", when=not best.gross)

    def _greater_total(self, best: Reckoning) -> Figure | None:
        """One that neither an earlier balance, a discount nor rounding explains, in the same currency."""
        shifts = [
            each.amount for role in ("previous", "discount") for each in self.reckoner.saying(role, 1.0)
        ]
        explained = {
            best.net and best.net.amount,
            self.reckoner.lines_sum,
            *(best.gross + each for each in shifts),
        }
        greater = (
            each
            for each in self.reckoner.saying("total", 1.8)
            if each.amount >= best.gross + 1 and each.amount not in explained and each.number.money
        )
        marks = ("", best.total.number.currency)
        return next((each for each in greater if each.number.currency in marks or not marks[1]), None)

    def _subtotal(self, best: Reckoning) -> Finding:
        net = _reported_net(best)
        finding = self._finding(
            best, lambda each: (n := _reported_net(each)) and n.candidate(), net.says("net") if net else 0.0
        )
        if net:
            return finding
        printed = choose(each for each in self._candidates("net", 1.5) if each.value * 2 > best.gross)
        if not printed.chosen:
            return self._absent(best, finding)
        if best.tax and printed.value in (best.gross, best.gross - best.adjusted("rounding")):
            finding.rivals.insert(0, printed.chosen)
            return finding.doubt(
                "The printed subtotal includes the tax, and no amount before tax is printed."
            )
        return Finding(printed.chosen, printed.rivals, {"caption": printed.signals["score"], "labelled": 1.0})

    def _tax(self, best: Reckoning) -> Finding:
        said = min((each.says("tax") for each in best.taxes), default=0.0)
        finding = self._finding(best, _tax_candidate, said)
        printed = choose(self._candidates("tax", 1.5))
        if best.implied_tax:
            return finding.doubt("Only the tax rate is printed; this is the total less the subtotal.")
        if best.taxes:
            others = [each for each in self.reckoner.saying("tax", 2.0) if each.amount]
            return finding.doubt("Another amount of tax is printed too.", when=not best.tax and others)
        if not printed.chosen:
            return self._absent(best, finding)
        signals = {"caption": printed.signals["score"], "labelled": 1.0}
        if not printed.value and not printed.rivals:
            signals = finding.signals | signals
        return Finding(printed.chosen, printed.rivals, signals)

    def _absent(self, best: Reckoning, finding: Finding) -> Finding:
        """Nothing is printed only if the lines give the total and no stray figure could be this one."""
        stray = any(
            each.number.money and each.amount and each.amount < best.gross and len(each.span.phrase.text) < 45
            and not any(each.says(role) >= 1.5 for role in (*EXPLAINED, "charge", "rounding", "due"))
            and each not in (best.net, *best.taxes)
            for each in self.reckoner.figures
        )  # fmt: skip
        supported = "lines" in best.evidence or "closes" in best.evidence
        finding.signals = {"unsupported": float(not supported), "stray": float(stray or bool(finding.rivals))}
        return finding

    def _candidates(self, role: str, least: float) -> list[Candidate]:
        return [
            Candidate(each.amount, each.span, each.caption, {"caption": each.says(role)})
            for each in self.reckoner.saying(role, least)
        ]

    def _adjustment(self, best: Reckoning, role: str) -> Finding:
        used = [figure for kind, figure, _ in best.adjustments if kind == role] or self._before_net(
            best, role
        )
        return _sum_of(used)

    def _before_net(self, best: Reckoning, role: str) -> list[Figure]:
        """Discounts and charges that lead from the lines, or from an earlier subtotal, to the net amount."""
        net = best.net.amount if best.net else best.gross - (best.tax or ZERO)
        starts = {self.reckoner.lines_sum, *(each.amount for each in self.reckoner.saying("net", 1.0))} - {
            net
        }
        if self.reckoner.lines_sum in (net, best.gross):
            return []
        for option in self.reckoner.adjustment_options():
            shift = sum((amount for *_, amount in option), ZERO)
            leads_there = net - shift in starts or best.gross - shift == self.reckoner.lines_sum
            if shift and leads_there and all(kind in ("discount", "charge") for kind, *_ in option):
                return [figure for kind, figure, _ in option if kind == role]
        return []

    def _rounding(self, best: Reckoning) -> Finding:
        for role, figure, amount in best.adjustments:
            if role == "rounding":
                return Finding(figure.candidate(amount), signals={"labelled": 1.0})
        for figure in self.reckoner.saying("rounding") if "rounded" in best.evidence else ():
            for amount in (figure.amount, -figure.amount):
                if amount and best.gross - amount in self.reckoner.by_amount:
                    return Finding(figure.candidate(amount), signals={"labelled": 1.0})
        if best.net and best.evidence.get("inexact", 0.0) < -1:
            gap = (
                best.total.amount
                - best.net.amount
                - (best.tax or ZERO)
                - best.adjusted("discount", "charge", *DEDUCTIONS)
            )
            return Finding(Candidate(gap, None)).doubt("The total seems rounded, but no rounding is printed.")
        return Finding()

    def _deduction(self, best: Reckoning, role: str) -> Finding:
        if used := [figure for kind, figure, _ in best.adjustments if kind == role]:
            return _sum_of(used)
        printed = list(
            {
                each.amount: each for each in self.reckoner.saying(role) if 0 < each.amount <= best.gross
            }.values()
        )
        other = "paid" if role == "withholding" else "withholding"
        besides = {ZERO, *(each.amount for each in self.reckoner.saying(other))}
        for group in ([printed] if len(printed) > 1 else []) + [[each] for each in printed]:
            amount = sum((each.amount for each in group), ZERO)
            if amount == best.gross or any(
                best.gross - amount - each in self.reckoner.by_amount for each in besides
            ):
                return _sum_of(group)
        clear = [each for each in printed if each.says(role) >= 2 and each.number.money]
        return _sum_of(clear[-1:]).doubt("No amount due confirms this deduction.", when=clear)

    def _amount_due(self, best: Reckoning) -> Finding:
        withheld, paid = (self._deduction(best, role).value or ZERO for role in DEDUCTIONS)
        left = best.gross - withheld - paid
        expected = {left, *(left + each.amount for each in self.reckoner.saying("previous"))}
        candidates = self._candidates("due", 2.0)
        if left != best.gross and (figure := self.reckoner.best(left, "due")) and figure.says("total"):
            candidates.append(Candidate(left, figure.span, figure.caption, {"caption": 1.0}))
        for each in candidates:
            each.evidence["adds up"] = 3.0 * (each.value in expected)
        finding = choose(candidates)
        unexplained = finding.value and finding.value not in expected and abs(finding.value - left) >= 1
        return finding.doubt(f"The total less any deductions leaves {left:,}.", when=unexplained)


def _reported_net(reckoning: Reckoning) -> Figure | None:
    """A total before rounding closes the sum too, but it is no subtotal."""
    net = reckoning.net
    only_rounded = not reckoning.tax and not reckoning.adjusted("discount", "charge")
    return None if net and only_rounded and net.says("net") < 1.5 else net


def _tax_candidate(reckoning: Reckoning) -> Candidate | None:
    if reckoning.taxes:
        return reckoning.taxes[0].candidate(reckoning.tax)
    return Candidate(reckoning.implied_tax, None) if reckoning.implied_tax else None


def _sum_of(figures: list[Figure]) -> Finding:
    if not figures:
        return Finding()
    return Finding(
        figures[0].candidate(sum((each.amount for each in figures), Decimal(0))), signals={"labelled": 1.0}
    )
