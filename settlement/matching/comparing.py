"""The rule: an invoice with its notes, against what is ordered, has come, and is billed already."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from aradus import money
from commercial import pairing
from commercial.models import OrderLine
from commercial.pairing import ZERO, Goods, Share
from settlement.matching.checks import Finding, Row, Tolerance
from settlement.models import Bill, Line

ORDERED, SHIPPED = "ordered", "shipped"
SLIVER = Decimal("0.0001")
"""What converting units can leave over."""


class Billed(NamedTuple):
    """A line of the invoice or of a note on it, or what their lines leave unexplained."""

    bill: Bill
    line: Line | None
    goods: Goods
    amount: Decimal
    """Before tax, and negative on a credit note."""
    is_apart: bool = False
    """It is on no order, whatever it looks like."""

    @property
    def title(self) -> str:
        return self.goods.description or self.goods.sku or "A line with no wording"


@dataclass
class Standing:
    """Of an order's line."""

    shipped: Decimal = ZERO
    received: Decimal = ZERO
    taken: Decimal = ZERO
    """By the bills that come before this one."""
    taken_by: list[str] = field(default_factory=list)


class Match(NamedTuple):
    billed: Billed
    line: OrderLine
    quantity: Decimal
    amount: Decimal


class Comparison:
    def __init__(self, standings: Mapping[OrderLine, Standing], currency: str, tolerance: Tolerance) -> None:
        self.standings, self.currency, self.tolerance = standings, currency, tolerance
        self.finding = Finding("")
        self.matches: dict[OrderLine, list[Match]] = defaultdict(list)
        self.apart: list[Billed] = []

    def take(self, billed: Sequence[Billed]) -> None:
        """One document's lines. The invoice comes first, and then each note."""
        is_credit = billed[0].bill.doc_class == Bill.Class.CREDIT_NOTE
        room = {}
        for line, standing in self.standings.items():
            mine = self.quantity(line)
            given_back = mine if self.matches else standing.taken
            room[line] = given_back if is_credit else pairing.ordered(line) - standing.taken - mine
        self.apart += [each for each in billed if each.is_apart]
        billed = [each for each in billed if not each.is_apart]
        shared = pairing.share_out([each.goods for each in billed], list(self.standings), room)
        for each, shares in zip(billed, shared, strict=True):
            if not shares:
                self.apart.append(each)
            whole = sum((share.quantity or ZERO for share in shares), ZERO)
            for share in shares:
                self._add(each, share, each.amount * (share.quantity or 0) / whole if whole else each.amount)

    def _add(self, billed: Billed, share: Share, amount: Decimal) -> None:
        line, quantity, kind = share.line, share.quantity, billed.bill.doc_class
        if kind == Bill.Class.INVOICE:
            if quantity is None:
                self.finding.differences.append(_unconverted(billed, line))
            elif billed.goods.quantity is None and line.quantity is not None and amount < 0:
                quantity = ZERO
        elif quantity and self._is_for_goods(billed, share, amount):
            quantity = -quantity if kind == Bill.Class.CREDIT_NOTE else quantity
        else:
            quantity = ZERO
        self.matches[line].append(Match(billed, line, quantity or ZERO, amount))

    def _is_for_goods(self, billed: Billed, share: Share, amount: Decimal) -> bool:
        """Only a note at the full price moves a quantity. “100 at 0.10” off the price gives no goods back."""
        line = share.line
        if billed.goods.quantity is None and line.quantity is not None:
            return False
        quantity = self.quantity(line)
        price = self.amount(line) / quantity if quantity else line.net_price or ZERO
        return abs(abs(amount) - abs(share.quantity or ZERO) * price) <= abs(amount) * pairing.SAME_PRICE

    def quantity(self, line: OrderLine) -> Decimal:
        return sum((each.quantity for each in self.matches.get(line, ())), ZERO)

    def amount(self, line: OrderLine) -> Decimal:
        return sum((each.amount for each in self.matches.get(line, ())), ZERO)

    def _worth(self, line: OrderLine) -> Decimal:
        return self.quantity(line) * (line.net_price or 0)

    def conclude(self, basis: str, charges: Mapping[UUID, Decimal]) -> Finding:
        """`charges` are each order's own, by its id. A bill may have its share of them."""
        rebate = -sum((min(each.amount, ZERO) for each in self.apart), ZERO)
        excess = sum((max(self.amount(line) - self._worth(line), ZERO) for line in self.matches), ZERO)
        is_rebated = rebate > 0 and excess <= rebate + self.tolerance.rounding * len(self.matches)
        pools: dict[object, list[OrderLine]] = defaultdict(list)
        for line in self.standings:
            pools[_pool(line)].append(line)
        for line in self.matches:
            said = [self._about_quantity(line), self._about_price(line, is_rebated=is_rebated)]
            if basis != ORDERED and not said[0] and self.quantity(line) > 0:
                said.append(self._about_goods(line, pools[_pool(line)], basis))
            self.finding.differences += filter(None, said)
            self.finding.rows.append(self._row(line, differs=any(said)))
        self._about_the_rest(self._allowance(charges) + max(rebate - excess, ZERO))
        self.finding.differences[:] = dict.fromkeys(self.finding.differences)
        return self.finding

    def _about_quantity(self, line: OrderLine) -> str:
        quantity, standing, ordered = self.quantity(line), self.standings[line], pairing.ordered(line)
        if (
            quantity <= 0
            or quantity + standing.taken <= ordered * (1 + self.tolerance.quantity_percent / 100) + SLIVER
        ):
            return ""
        if line.is_dropped:
            return f"{line}: {self._count(quantity, line)} billed, but it was dropped from {line.order}."
        said = f"{line}: {self._count(quantity, line)} billed, {self._count(ordered, line)} ordered"
        return said + self._already(standing.taken, standing.taken_by, line)

    def _about_price(self, line: OrderLine, *, is_rebated: bool) -> str:
        quantity, amount, worth = self.quantity(line), self.amount(line), self._worth(line)
        if line.order.currency not in ("", self.currency):
            return f"It is in {self.currency}, and {line.order} in {line.order.currency}."
        if is_rebated:
            return ""
        if line.net_price is None:
            return f"{line}: {self._money(amount)} billed, and {line.order} has no price for it."
        is_credited = any(each.amount < 0 for each in self.matches[line])
        if self.tolerance.agrees(amount, worth) or (is_credited and amount < worth):
            return ""
        if quantity <= 0:
            return f"{line}: {self._money(amount)} billed for no goods."
        gap, more = self._money(abs(amount - worth)), "more" if amount > worth else "less"
        share = f" ({abs(amount - worth) / worth:.1%})" if worth > 0 else ""
        prices = f"billed at {self._price(amount / quantity)}, ordered at {self._price(line.net_price)}"
        return f"{line}: {prices}. That is {gap} {more}{share}."

    def _about_goods(self, line: OrderLine, pool: list[OrderLine], basis: str) -> str:
        """Too few goods are a difference once some have come or left for this bill, and the rest are not afloat."""
        standings = [self.standings[each] for each in pool]
        taken, shipped, received = (
            sum((getattr(each, name) for each in standings), ZERO)
            for name in ("taken", "shipped", "received")
        )
        quantity = sum(map(self.quantity, pool), ZERO)
        needed = quantity + taken - SLIVER
        if received >= needed or (basis == SHIPPED and shipped >= needed):
            return ""
        said = f"{line}: {self._count(quantity, line)} billed, "
        said += f"{self._count(shipped, line)} shipped, " if shipped else ""
        said += f"{self._count(received, line)} received"
        said += self._already(taken, [name for each in standings for name in each.taken_by], line)
        if shipped < needed and max(shipped, received) > taken + SLIVER:
            return said
        self.finding.waiting.append(said)
        return ""

    def _allowance(self, charges: Mapping[UUID, Decimal]) -> Decimal:
        values: dict[object, Decimal] = defaultdict(Decimal)
        for line in self.standings:
            values[line.order_id] += pairing.ordered(line) * (line.net_price or 0)
        shares = (
            charges[each.order_id] * self._worth(each) / (values[each.order_id] or 1) for each in self.matches
        )
        return sum(shares, self.tolerance.other_charges)

    def _about_the_rest(self, allowed: Decimal) -> None:
        charged = [each for each in self.apart if each.amount > 0]
        differs = not self.matches or sum(each.amount for each in charged) > allowed + self.tolerance.rounding
        for each in filter(lambda each: each.amount, self.apart):
            row = Row(
                each.title, self._money(each.amount), "", "Not on the order", differs and each.amount > 0
            )
            self.finding.rows.append(row)
            if row.differs:
                self.finding.differences.append(f"{each.title}: {row.billed} billed, and not on the order.")
        if not self.matches and not charged:
            self.finding.differences.append("None of its lines is on the order.")

    def _row(self, line: OrderLine, *, differs: bool) -> Row:
        quantity, amount, standing = self.quantity(line), self.amount(line), self.standings[line]
        billed = (
            f"{self._count(quantity, line)} at {self._price(amount / quantity)}"
            if quantity
            else self._money(amount)
        )
        agreed = self._count(pairing.ordered(line), line)
        agreed += "" if line.net_price is None else f" at {self._price(line.net_price)}"
        printed = (
            each.billed.goods for each in self.matches[line] if each.billed.bill.doc_class == "invoice"
        )
        counts = {
            "shipped": standing.shipped,
            "received": standing.received,
            "on other bills": standing.taken,
        }
        remarks = [
            *(f"printed as {_printed(each)}" for each in printed if each.quantity not in (None, quantity)),
            *(f"{self._count(count, line)} {name}" for name, count in counts.items() if count),
            *dict.fromkeys(
                f"after {each.billed.bill.number}"
                for each in self.matches[line]
                if each.billed.bill.adjusts_id
            ),
        ]
        return Row(str(line), billed, agreed, " · ".join(remarks), differs)

    def _already(self, taken: Decimal, names: list[str], line: OrderLine) -> str:
        named = ", ".join(list(dict.fromkeys(names))[-3:])
        return f", and {self._count(taken, line)} already billed on {named}." if taken else "."

    def _count(self, quantity: Decimal, line: OrderLine) -> str:
        if line.quantity is None and line.net_price:
            return self._money(quantity * line.net_price)
        return f"{money.plain(round(quantity, 4), grouped=True)} {line.unit}".strip()

    def _money(self, amount: Decimal) -> str:
        return money.display(amount.quantize(self.tolerance.rounding), self.currency)

    def _price(self, price: Decimal) -> str:
        return money.plain(round(price, 4), self.currency, grouped=True)


def _pool(line: OrderLine) -> object:
    """A receipt has no prices, so it cannot tell two lines of one product apart."""
    return line.order_id, line.product_id or (line.sku, "" if line.sku else line.description), line.unit


def _printed(goods: Goods) -> str:
    return f"{money.plain(goods.quantity or ZERO, grouped=True)} {goods.unit}".strip()


def _unconverted(billed: Billed, line: OrderLine) -> str:
    if billed.goods.quantity is None or line.quantity is None:
        return f"{line}: nothing says how much of it is billed."
    return f"{line}: billed as {_printed(billed.goods)}, ordered by the {line.unit}. Give the product that pack size."
