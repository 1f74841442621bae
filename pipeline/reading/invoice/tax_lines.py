"""The tax by rate: the printed amounts that make up the tax, each with its rate and base."""

from decimal import Decimal
from itertools import combinations, product

from pipeline.reading.evidence import Candidate, Finding
from pipeline.reading.invoice.figures import Figure
from pipeline.reading.invoice.reckoning import CENT, ZERO, Reckoner, Reckoning


def read(reckoner: Reckoner, best: Reckoning | None) -> Finding:
    parts = _parts(reckoner, best) if best and best.taxes else []
    rows, cells = [], []
    for part in parts:
        rate, base = _rate_and_base(reckoner, part) if part.amount else _untaxed(reckoner, part)
        rows.append({"rate": rate, "base": base and base.amount, "amount": part.amount})
        cells.append({"amount": part.span} | ({"base": base.span} if base else {}))
    if all(row["rate"] is None for row in rows):
        missed = any(each.amount and any(each.rates) for each in reckoner.saying("tax"))
        return Finding(Candidate([], None)).doubt(
            "A tax rate is printed, but its amount does not fit the total.", when=missed
        )
    return Finding(Candidate(rows, parts[0].span, parts[0].caption), cells=cells)


def _parts(reckoner: Reckoner, best: Reckoning) -> list[Figure]:
    """The printed taxes with a rate that make up the whole, and the rows for a rate of zero."""
    distinct = {
        (each.amount, each.caption and each.caption.folded): each
        for each in reckoner.saying("tax", 1.0)
        if each.rates
    }
    rated = [each for each in distinct.values() if each.amount][:8]
    groups = (group for size in range(1, 5) for group in combinations(rated, size))
    parts = next(
        (group for group in groups if sum((each.amount for each in group), ZERO) == best.tax), best.taxes
    )
    zero = [each for each in distinct.values() if not each.amount and each.rates[0] == 0 and best.tax][:1]
    return sorted([*parts, *zero], key=lambda each: each.span.line.index)


def _untaxed(reckoner: Reckoner, part: Figure) -> tuple[Decimal | None, Figure | None]:
    beside = (each for each in reckoner.figures if each.span.line is part.span.line and each.amount)
    return ZERO if ZERO in part.rates else None, next(beside, None)


def _rate_and_base(reckoner: Reckoner, part: Figure) -> tuple[Decimal | None, Figure | None]:
    nearest = sorted(reckoner.figures, key=lambda each: abs(each.span.line.index - part.span.line.index))
    slack = 2 * CENT if part.number.decimals else Decimal(1)
    for rate, base in product(filter(None, part.rates or sorted(reckoner.rates)), nearest):
        is_base = base is not part and base.amount > part.amount > 0 and base.amount != rate
        if is_base and abs(base.amount * rate / 100 - part.amount) <= slack:
            return rate, base
    printed = part.rates[0] if len(part.rates) == 1 else None
    return printed or None, None
