"""A paper's arithmetic, as its issuer would do it."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from babel.numbers import get_currency_precision

from pipeline.reading.synthetic.content import Line, Paper

ZERO = Decimal(0)


class TaxLine(NamedTuple):
    rate: Decimal
    base: Decimal
    amount: Decimal

    def as_row(self) -> dict[str, str]:
        return {name: str(value) for name, value in self._asdict().items()}


@dataclass(frozen=True, slots=True)
class Sums:
    amounts: tuple[Decimal, ...]
    lines: Decimal
    net: Decimal
    tax_lines: tuple[TaxLine, ...]
    tax: Decimal
    rounding: Decimal
    total: Decimal
    withholding: Decimal
    prepaid: Decimal
    due: Decimal


def minor_unit(currency: str) -> Decimal:
    return Decimal(1).scaleb(-get_currency_precision(currency))


def rounded(amount: Decimal, unit: Decimal) -> Decimal:
    return amount.quantize(unit, ROUND_HALF_UP)


def splits_gst(paper: Paper) -> bool:
    """Within one Indian state, which a GSTIN begins with, tax is half central and half the state's."""
    buyer_id = paper.buyer and paper.buyer.tax_id
    same_state = not buyer_id or buyer_id[:2] == (paper.supplier.tax_id or "")[:2]
    return paper.supplier.country == "IN" and same_state


def add_up(paper: Paper) -> Sums:
    unit = minor_unit(paper.currency)
    amounts = tuple(_amount(line, unit) for line in paper.lines)
    error = 9000 * unit
    lines = sum(amounts, ZERO) + (error if paper.misprint == "subtotal" else 0)
    billed = rounded(lines - (paper.discount or 0) + (paper.charges or 0), unit)
    tax_lines = _tax_lines(paper, amounts, billed, unit)
    tax = sum((each.amount for each in tax_lines), ZERO)
    net = billed - tax if paper.prices_include_tax else billed
    step = paper.cash_rounding or unit
    total = rounded(rounded((net + tax) / step, Decimal(1)) * step, unit)
    rounding = total - net - tax
    total += error if paper.misprint == "total" else 0
    withholding = rounded(net * (paper.withholding_percent or 0) / 100, unit)
    prepaid = total - withholding if paper.settlement == "paid" else paper.prepaid or ZERO
    due = total - withholding - prepaid + (paper.previous_balance or 0)
    return Sums(amounts, lines, net, tax_lines, tax, rounding, total, withholding, prepaid, due)


def _amount(line: Line, unit: Decimal) -> Decimal:
    return rounded(line.quantity * line.unit_price * (100 - (line.discount_percent or 0)) / 100, unit)


def _tax_lines(
    paper: Paper, amounts: tuple[Decimal, ...], billed: Decimal, unit: Decimal
) -> tuple[TaxLine, ...]:
    by_rate: dict[Decimal | None, Decimal] = defaultdict(Decimal)
    for line, amount in zip(paper.lines, amounts, strict=True):
        by_rate[paper.rate_of(line)] += amount
    # Discounts and charges on the whole paper take the rate that most of it has.
    main_rate = max(by_rate, key=by_rate.__getitem__, default=paper.tax_rate)
    by_rate[main_rate] += billed - sum(amounts)
    shares = 2 if splits_gst(paper) else 1
    taxed = []
    for rate, amount in by_rate.items():
        if rate is not None:
            whole = 100 + rate if paper.prices_include_tax else Decimal(100)
            tax = shares * rounded(amount * rate / whole / shares, unit)
            taxed.append(TaxLine(rate, amount - tax if paper.prices_include_tax else amount, tax))
    return tuple(sorted(taxed, reverse=True))
