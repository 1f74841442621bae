"""What is still owed on a bill, and when."""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from itertools import accumulate
from typing import NamedTuple

ZERO = Decimal(0)


class Account(NamedTuple):
    """A bill's sums. All are positive, but for a credit note's total and for refunds."""

    total: Decimal
    debits: Decimal = ZERO
    credits: Decimal = ZERO
    withholding: Decimal = ZERO
    deposit: Decimal = ZERO
    payments: Sequence[Decimal] = ()
    said_paid: Sequence[Decimal] = ()
    """What receipts and later versions say was paid. We may have recorded the same money as a payment."""
    is_settled: bool = False
    """By card, or already paid when it was issued."""
    is_cancelled: bool = False

    @property
    def paid(self) -> Decimal:
        return sum(self.payments, ZERO)

    @property
    def paid_elsewhere(self) -> Decimal:
        """Never more than is left, so that money counted twice cannot pass for an overpayment."""
        left = self.total - self.withholding - self.deposit - self.paid
        if self.is_settled and self.total < 0:
            return left
        said = _unrecorded(self.said_paid, self.payments) + (max(left, ZERO) if self.is_settled else ZERO)
        return ZERO if self.is_cancelled else max(min(said, left + self.debits), ZERO)

    @property
    def balance(self) -> Decimal:
        if self.is_cancelled:
            return ZERO - self.paid
        billed = self.total + self.debits - self.credits
        return billed - self.withholding - self.deposit - self.paid - self.paid_elsewhere


def _unrecorded(said: Iterable[Decimal], payments: Sequence[Decimal]) -> Decimal:
    """A statement is taken for a recorded payment of its amount, or for the first few together."""
    left, unrecorded = list(payments), ZERO
    for amount in sorted(said):
        sums = list(accumulate(left))
        if amount in left:
            left.remove(amount)
        elif amount in sums:
            del left[: sums.index(amount) + 1]
        else:
            unrecorded += amount
    return unrecorded


def open_instalments(schedule: Iterable[Sequence[str]], balance: Decimal) -> list[tuple[date, Decimal]]:
    """Whatever lowers the balance settles the earliest instalments; whatever raises it joins the first."""
    planned = sorted((date.fromisoformat(day), Decimal(amount)) for day, amount in schedule)
    unpaid = []
    for position, (day, amount) in reversed(list(enumerate(planned))):
        if (share := min(amount, balance) if position else balance) > 0:
            unpaid.append((day, share))
            balance -= share
    return unpaid[::-1]
