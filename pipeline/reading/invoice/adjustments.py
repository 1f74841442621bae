"""What stands between the lines and the total, and between the total and the amount due."""

from decimal import Decimal
from itertools import product

from pipeline.reading.evidence import Candidate, Finding, choose, found
from pipeline.reading.invoice.figures import Figure
from pipeline.reading.invoice.reckoning import DEDUCTIONS, ZERO, Reckoner, Reckoning

FIELDS = ("discount", "charges", "rounding", "withholding", "prepaid_amount", "amount_due")


def read(reckoner: Reckoner, best: Reckoning | None) -> dict[str, Finding]:
    if not best:
        return {name: Finding() for name in FIELDS}
    withholding, prepaid = (_deduction(reckoner, best, role) for role in DEDUCTIONS)
    if not prepaid.chosen:
        prepaid = _uncaptioned_payment(reckoner, best, best.gross - (withholding.value or ZERO))
    left = best.gross - (withholding.value or ZERO) - (prepaid.value or ZERO)
    findings = (
        _sum_of(best.figures("discount") or _before_net(reckoner, best, "discount")),
        _sum_of(best.figures("charge") or _before_net(reckoner, best, "charge")),
        _rounding(reckoner, best),
        withholding,
        prepaid,
        _amount_due(reckoner, best, left),
    )
    return dict(zip(FIELDS, findings, strict=True))


def _before_net(reckoner: Reckoner, best: Reckoning, role: str) -> list[Figure]:
    """Discounts and charges that lead from the lines, or from an earlier subtotal, to the net amount."""
    net = best.net.amount if best.net else best.gross - (best.tax or ZERO)
    if reckoner.lines_sum in (net, best.gross):
        return []
    starts = {reckoner.lines_sum, *(each.amount for each in reckoner.saying("net", 1.0))} - {net}
    for shift, option in reckoner.adjustments.items():
        leads_there = net - shift in starts or best.gross - shift == reckoner.lines_sum
        if shift and leads_there and all(kind in ("discount", "charge") for kind, *_ in option):
            return [figure for kind, figure, _ in option if kind == role]
    return []


def _rounding(reckoner: Reckoner, best: Reckoning) -> Finding:
    if printed := best.figures("rounding"):
        return found(best.adjusted("rounding"), printed[0].span, printed[0].caption)
    for figure, sign in product(reckoner.saying("rounding") if "rounded" in best.evidence else (), (1, -1)):
        if figure.amount and best.gross - sign * figure.amount in reckoner.by_amount:
            return found(sign * figure.amount, figure.span, figure.caption)
    if best.net and "closes" in best.evidence and not best.closes and best.tax:
        gap = best.gross - best.net.amount - best.tax - best.adjusted("discount", "charge")
        return Finding(Candidate(gap, None)).doubt("The total seems rounded, but no rounding is printed.")
    return Finding()


def _deduction(reckoner: Reckoner, best: Reckoning, role: str) -> Finding:
    """Deposits or withholding, confirmed by what they leave of the total."""
    if used := best.figures(role):
        return _sum_of(used)
    distinct = {each.amount: each for each in reckoner.saying(role) if 0 < each.amount <= best.gross}
    printed = list(distinct.values())
    others = [each.amount for other in DEDUCTIONS if other != role for each in reckoner.saying(other)]
    balances = reckoner.saying("previous") if role == "paid" else []
    for group in [printed] * (len(printed) > 1) + [[each] for each in printed]:
        left = best.gross - sum(each.amount for each in group)
        if not left or any(left - other in reckoner.by_amount for other in (ZERO, *others)):
            return _sum_of(group)
    clear = [each for each in printed if each.says(role) >= 2 and each.number.money]
    if balances:
        return _beside_a_balance(reckoner, best, clear, balances)
    return _sum_of(clear[-1:]).doubt("No amount due confirms this deduction.", when=clear)


def _beside_a_balance(
    reckoner: Reckoner, best: Reckoning, paid: list[Figure], balances: list[Figure]
) -> Finding:
    """A payment is for the earlier balance, unless it is taken off this total before that balance is added."""
    first = min(balances, key=_place)
    ours = [
        each
        for each in paid
        if _place(best.total) < _place(each) < _place(first) and each.amount != first.amount
    ]
    finding = _sum_of(ours)
    unconfirmed = ours and best.gross - finding.value + first.amount not in reckoner.by_amount
    return finding.doubt("It may have been paid on the earlier balance.", when=unconfirmed)


def _place(figure: Figure) -> tuple[int, int]:
    return figure.span.line.index, figure.span.start


def _uncaptioned_payment(reckoner: Reckoner, best: Reckoning, owed: Decimal) -> Finding:
    """Whatever stands between the total and a smaller amount due, and accounts for the difference."""
    for due in reckoner.saying("due", 2.0):
        for figure in reckoner.by_amount.get(owed - due.amount, ()) if 0 < due.amount < owed else ():
            between = best.total.span.line.index < figure.span.line.index < due.span.line.index
            if between and not figure.says("early_payment"):
                return _sum_of([figure])
    return Finding()


def _amount_due(reckoner: Reckoner, best: Reckoning, left: Decimal) -> Finding:
    payments = [ZERO, *(each.amount for each in reckoner.saying("paid"))]
    expected = {left} | {
        left + each.amount - paid for each, paid in product(reckoner.saying("previous"), payments)
    }
    figures = reckoner.saying("due", 2.0)
    if left != best.gross and (figure := reckoner.best(left, "due")) and figure.says("total"):
        figures.append(figure)
    finding = choose(
        Candidate(
            each.amount,
            each.span,
            each.caption,
            {"caption": each.says("due"), "adds up": 4.0 * (each.amount in expected)},
        )
        for each in figures
    )
    unexplained = finding.value and finding.value not in expected and abs(finding.value - left) >= 1
    return finding.doubt(f"The total less any deductions leaves {left:,}.", when=unexplained)


def _sum_of(figures: list[Figure]) -> Finding:
    if not figures:
        return Finding()
    return found(sum(each.amount for each in figures), figures[0].span, figures[0].caption)
