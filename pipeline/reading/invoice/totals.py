"""The subtotal, tax and total, taken together from the best reckoning."""

from collections.abc import Callable
from decimal import Decimal

from pipeline.reading.evidence import RUNNERS_UP, Candidate, Finding, choose
from pipeline.reading.invoice.figures import Figure
from pipeline.reading.invoice.reckoning import DEDUCTIONS, ZERO, Reckoner, Reckoning

EXPLAINED = ("tendered", "previous", "count", "change", "carried", "early_payment", "paid", "discount")
"""Roles whose amounts may exceed the total without casting doubt on it."""
NEVER_A_SUM = (*EXPLAINED, "charge", "rounding", "due", "withholding")
CLOSE_RACE = 2.0
"""Points within which another reckoning that also adds up makes the total a question."""
NEARBY_LINES = 12
PROSE = 45
"""A phrase longer than this is a sentence, and its amounts are fees or limits."""


class Totals:
    def __init__(self, reckoner: Reckoner) -> None:
        self.reckoner = reckoner
        self.reckonings = reckoner.reckonings()[:60]
        self.best = self.reckonings[0] if self.reckonings else None
        self.rival = self._rival_total(self.best) if self.best else None

    @property
    def negative(self) -> bool:
        """A paid or deducted amount has a minus too, so the total's own caption must be clear."""
        return bool(self.best and self.best.total.number.value < 0 and self.best.total.says("total") >= 1.7)

    def findings(self) -> dict[str, Finding]:
        if not (best := self.best):
            subtotal, tax = (Finding(signals={"unsupported": 1.0}) for _ in range(2))
            return {"subtotal": subtotal, "tax": tax, "total": Finding().doubt("No total was found.")}
        signals = self._signals(best)
        findings = {"subtotal": self._subtotal(best), "tax": self._tax(best), "total": self._total(best)}
        for finding in findings.values():
            if "margin" in finding.signals:
                finding.signals |= signals
            if finding.chosen and (rival := self.rival):
                finding.doubt(f"Another total, {rival.amount:,}, is printed too.")
        return findings

    def _signals(self, best: Reckoning) -> dict[str, float]:
        return {
            "closes": float(best.closes),
            "lines agree": float("lines" in best.evidence),
            "settled": float("settled" in best.evidence),
            "repeated": float(best.evidence["repeated"] > 0),
            "larger amount": float(self._has_larger_amount(best)),
        }

    def _finding(
        self, best: Reckoning, pick: Callable[[Reckoning], Candidate | None], said: float
    ) -> Finding:
        """One amount of the best reckoning, with those that the other reckonings give in its place."""
        chosen = pick(best)
        picked = ((each.score, pick(each)) for each in self.reckonings)
        others = [
            (score, each) for score, each in picked if each and not (chosen and each.value == chosen.value)
        ]
        rivals = list({each.value: each for _, each in others}.values())[:RUNNERS_UP]
        margin = best.score - max(others[0][0] if others else 0.0, 0.0)
        return Finding(chosen, rivals, {"caption": said, "labelled": float(said > 0), "margin": margin})

    def _total(self, best: Reckoning) -> Finding:
        finding = self._finding(best, lambda each: each.total.candidate(each.gross), best.total.says("total"))
        if deducted := -best.adjusted(*DEDUCTIONS):
            finding.rivals.insert(0, best.total.candidate())
            finding.doubt(
                f"No total before deductions is printed: this is the {best.total.amount:,} that is due, "
                f"plus the {deducted:,} withheld or already paid."
            )
        return finding.doubt("The total is zero.", when=not best.gross)

    def _rival_total(self, best: Reckoning) -> Figure | None:
        """A figure that is called the total, or adds up as well, and that the best reckoning leaves unexplained."""
        explained = self._explained(best)
        racing = [
            each.total for each in self.reckonings if each.closes and each.score > best.score - CLOSE_RACE
        ]
        said = max(best.total.says("total"), 2.0)
        called = [
            each
            for each in self.reckoner.saying("total", 1.8)
            if each.number.money
            and (
                each.amount > best.gross
                or (each.says("total") >= said and not each.says("due") and each.amount * 4 > best.gross)
            )
        ]
        if best.closes and "lines" in best.evidence:
            called = [each for each in called if not in_other_currency(each, best.total)]
        return next(
            (
                each
                for each in (*racing, *called)
                if each.amount and not each.says("count") and each.amount not in explained
            ),
            None,
        )

    def _explained(self, best: Reckoning) -> set[Decimal | None]:
        """The amounts on the way from the lines to the total, and from there to what is due."""
        reckoner = self.reckoner
        steps = {best.gross, best.gross - (best.tax or ZERO), best.net.amount if best.net else best.gross}
        shifts = {*reckoner.adjustments, *(each.amount for each in reckoner.saying("previous", 1.0))}
        carried = {
            best.gross + each.amount - paid.amount
            for each in reckoner.saying("previous")
            for paid in reckoner.saying("paid")
        }
        ways = {step + sign * shift for step in steps for shift in shifts for sign in (1, -1)}
        parts = {
            each.total.amount
            for each in self.reckonings
            if "part" in each.evidence and not best.total.says("due")
        }
        # The rows of a grid stand over its total.
        parts |= {
            each.amount
            for each in reckoner.figures
            if each.amount < best.gross
            and each.caption
            and each.caption.line is not each.span.line
            and best.closes
        }
        return {
            best.total.amount,
            best.tax,
            reckoner.lines_sum,
            *ways,
            *carried,
            *parts,
            *(each.amount for each in best.taxes),
        }

    def _has_larger_amount(self, best: Reckoning) -> bool:
        explained = self._explained(best)
        return any(
            amount > best.gross + 1
            and amount not in explained
            and any(map(_stands_alone, figures))
            and not any(each.says(role) for each in figures for role in EXPLAINED)
            for amount, figures in self.reckoner.by_amount.items()
        )

    def _subtotal(self, best: Reckoning) -> Finding:
        finding = self._finding(best, _net_candidate, best.net.says("net") if best.net else 0.0)
        if finding.chosen:
            return finding
        printed = choose(each for each in self._candidates("net") if each.value * 2 > best.gross)
        if not printed.chosen:
            return self._absent(best, finding)
        if best.tax and printed.value in (best.gross, best.gross - best.adjusted("rounding")):
            finding.rivals.insert(0, printed.chosen)
            return finding.doubt("The printed subtotal includes the tax; no amount before tax is printed.")
        return _unreckoned(printed)

    def _tax(self, best: Reckoning) -> Finding:
        finding = self._finding(
            best, _tax_candidate, min((each.says("tax") for each in best.taxes), default=0.0)
        )
        if best.implied_tax:
            return finding.doubt("Only the tax rate is printed; this is the total less the subtotal.")
        printed = choose(self._candidates("tax"))
        if best.taxes:
            others = not best.tax and any(each.amount for each in self.reckoner.saying("tax", 2.0))
            return finding.doubt("Another amount of tax is printed too.", when=others)
        if not printed.chosen:
            return self._absent(best, finding)
        if printed.value or printed.rivals:
            return _unreckoned(printed)
        return Finding(printed.chosen, [], finding.signals | _unreckoned(printed).signals)

    def _absent(self, best: Reckoning, finding: Finding) -> Finding:
        """Nothing is printed only if the sums are complete without it, and no stray figure could be it."""
        used = {best.gross, best.tax, best.net and best.net.amount, ZERO}
        stray = any(
            _stands_alone(each)
            and abs(each.span.line.index - best.total.span.line.index) < NEARBY_LINES
            and each.amount < best.gross
            and each.amount not in used
            and each not in best.taxes
            and not any(each.says(role) >= 1.5 for role in NEVER_A_SUM)
            for each in self.reckoner.figures
        )
        # With no tax, a subtotal is the total's twin, and only its caption tells them apart.
        twins = [each for amount in (best.gross, ZERO) for each in self.reckoner.by_amount.get(amount, ())]
        stray |= any(
            not each.roles and abs(each.span.line.index - best.total.span.line.index) < 4
            for each in twins
            if each is not best.total
        )
        rivalled = bool(finding.rivals) and finding.margin < CLOSE_RACE
        supported = "lines" in best.evidence or "closes" in best.evidence
        finding.signals = {"unsupported": float(not supported), "stray": float(stray or rivalled)}
        return finding

    def _candidates(self, role: str) -> list[Candidate]:
        return [
            Candidate(each.amount, each.span, each.caption, {"caption": each.says(role)})
            for each in self.reckoner.saying(role)
        ]


def _stands_alone(figure: Figure) -> bool:
    return figure.number.money and len(figure.span.phrase.text) < PROSE


def in_other_currency(figure: Figure, total: Figure) -> bool:
    return bool(figure.currencies and total.currencies and figure.currencies.isdisjoint(total.currencies))


def _unreckoned(printed: Finding) -> Finding:
    """An amount that only its caption speaks for."""
    return Finding(printed.chosen, printed.rivals, {"caption": printed.signals["score"], "labelled": 1.0})


def _net_candidate(reckoning: Reckoning) -> Candidate | None:
    """A total before rounding closes the sum too, but it is no subtotal."""
    net = reckoning.net
    only_rounded = reckoning.tax is None and not reckoning.adjusted("discount", "charge")
    return None if not net or (only_rounded and net.says("net") < 1.5) else net.candidate()


def _tax_candidate(reckoning: Reckoning) -> Candidate | None:
    if reckoning.taxes:
        return reckoning.taxes[0].candidate(reckoning.tax)
    return Candidate(reckoning.implied_tax, None) if reckoning.implied_tax else None
