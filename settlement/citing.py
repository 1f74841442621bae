"""The bills that a number quoted on another document may mean."""

from pipeline.rules.linkage import Target
from settlement import queries
from settlement.rules import chain


def bills_numbered(number: str) -> list[Target]:
    bills = queries.standing_bills().filter(number_key=chain.folded(number))
    return [Target(bill, bill.counterparty_id) for bill in bills]
