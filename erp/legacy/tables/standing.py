"""What an old bill's row says is still owed. Whatever is unclear is refused, since a guess could pay it twice."""

from decimal import Decimal

from aradus import money
from aradus.imports.kinds import bad_row
from erp.legacy.loading import Values
from settlement.models import ZERO, Bill

State, Class = Bill.State, Bill.Class
UNCLEAR = "posted"
STATUSES = {
    **dict.fromkeys(("open", "unpaid", "not paid", "overdue", "offen"), "open"),
    **dict.fromkeys(("paid", "settled", "cleared", "bezahlt"), "paid"),
    **dict.fromkeys(("void", "voided", "cancelled", "canceled", "storniert"), "void"),
    **dict.fromkeys(("on hold", "blocked"), "on_hold"),
    "disputed": "disputed",
    **dict.fromkeys((UNCLEAR, "approved", "partly paid", "partially paid", "partial"), UNCLEAR),
}
STOPS = (State.VOID, State.ON_HOLD, State.DISPUTED)


def class_of(values: Values) -> str:
    return values["kind"] or (Class.CREDIT_NOTE if (values["total"] or 0) < 0 else Class.INVOICE)


def sign_of(values: Values) -> int:
    return -1 if class_of(values) == Class.CREDIT_NOTE else 1


def outstanding(values: Values) -> Decimal:
    """Positive on a credit note too, and negative only on an invoice that was overpaid."""
    status, total, left, paid = (values[name] for name in ("status", "total", "outstanding", "amount_paid"))
    if sign_of(values) < 0:
        total, left, paid = (each and abs(each) for each in (total, left, paid))
    if total < 0 or (paid or 0) < 0:
        raise bad_row("An amount is negative, but it is no credit note. Correct the sign or the kind.")
    if status == State.VOID:
        if paid:
            raise bad_row("It is void, but something was paid on it. Say whether that came back.")
        return ZERO
    if left is None and paid is not None:
        left = total - paid
    if left is None and status in (None, UNCLEAR):
        raise bad_row(
            "Nothing says how much of it is paid. Give what is outstanding, or the status open or paid."
        )
    if left is None:
        return ZERO if status == State.PAID else total
    is_against_status = left > 0 if status == State.PAID else left < 0 or (status == State.OPEN and not left)
    if is_against_status or left > total - (paid or ZERO):
        raise bad_row(
            f"{money.plain(left)} outstanding of {money.plain(total)} does not agree with its status, total "
            "or what was paid. Correct one of them."
        )
    return left


def require_money(values: Values) -> None:
    currency = values["currency"]
    for name in ("total", "tax", "outstanding", "amount_paid"):
        if (amount := values[name]) is None:
            continue
        if amount.currencies and currency not in amount.currencies:
            raise bad_row(f"Its {name} is in {amount.currencies[0]}, and the bill in {currency}.")
        if amount % money.unit_of(currency):
            raise bad_row(f"Its {name}, {amount}, has more decimals than {currency} has.")
    if abs(values["tax"] or 0) > abs(values["total"]):
        raise bad_row("Its tax is more than its total.")
