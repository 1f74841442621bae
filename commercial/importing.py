"""The import kinds `orders` and `receipts`: one row for each line, as an ERP or a warehouse lists them."""

from collections import defaultdict
from functools import cache, partial
from typing import Any

from aradus.errors import Refused, TooLarge
from aradus.imports import columns
from aradus.imports.columns import Column
from aradus.imports.kinds import Batch, ImportKind, Outcome, bad_row
from aradus.imports.tables import Problem, Row
from commercial import operations, queries, revising, terms
from commercial.models import Order
from identity import spelling
from identity.importing.known import KnownParties, the_one
from identity.models import Party
from pipeline.notations import CURRENCY
from pipeline.reading.values.folding import squeeze

MOST_RECORDS = 2000
"""Every party in the file stays locked until its last row."""
ORDER_NUMBER = (
    "order number,order no,po number,po no,po,purchase order,order,order reference,order id,sales order,so number,"
    "bestellnummer,bestellung,commande"
)
PARTIES = (
    Column(
        "seller",
        "supplier,supplier name,vendor,vendor name,lieferant,fournisseur",
        help="Its name or tax id. Empty on a sale means our company.",
    ),
    Column(
        "buyer",
        "customer,customer name,our company,company,buyer name,kunde",
        help="Its name or tax id. Empty on a purchase means our company.",
    ),
)
GOODS = (
    Column("description", "item description,product name,product,item name,item,bezeichnung", longest=2000),
    Column(
        "sku", "item code,item no,item number,product code,article no,part no,artikelnummer", columns.code
    ),
    Column(
        "quantity",
        "qty,quantity received,qty received,received,quantity ordered,qty ordered,menge,quantite",
        "number",
        required=True,
    ),
    Column("unit", "uom,unit of measure,einheit,unite", longest=30),
)
ORDERS = (
    Column("number", ORDER_NUMBER, columns.code, help="Required. Empty continues the order above."),
    Column("issued_on", "order date,po date,date,datum,bestelldatum", "date"),
    *PARTIES,
    *GOODS,
    Column("unit_price", "price,unit cost,net price,einzelpreis,preis,prix unitaire", "number"),
    Column("price_base_quantity", "price per,price unit,preiseinheit", "number", help="Such as 100."),
    Column(
        "amount", "line total,line amount,net amount,betrag", "number", help="Needed only with a discount."
    ),
    CURRENCY,
    Column(
        "buyer_sku", "supplier sku,vendor sku,customer sku,their sku", columns.code, help="A second code."
    ),
    Column("line_number", "line,line no,position,pos", columns.code),
    Column("revision_marker", "revision,rev,version", columns.code),
)
RECEIPTS = (
    Column(
        "number",
        "receipt number,receipt no,receipt,goods receipt,grn,grn no,grn number,delivery note,wareneingang",
        columns.code,
        help="Required. Empty continues the receipt above.",
    ),
    Column("issued_on", "received on,receipt date,date received,delivery date,date,datum", "date"),
    Column("order_number", ORDER_NUMBER, columns.code, help="Required. Empty means the receipt's first."),
    *PARTIES,
    *GOODS,
)
SHARED = ("issued_on", "currency", "revision_marker")


def _grouped(batch: Batch) -> list[list[Row]]:
    """Bad rows too, since a record that lacked one of its lines would be wrong."""
    known = {row.number: row for row in (*batch.rows, *batch.spoiled)}
    groups: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    key: tuple[str, ...] = ("",)
    for number in sorted({*known, *(each.row for each in batch.problems)}):
        row = known.get(number) or Row(number, defaultdict(lambda: None))
        parties = [spelling.name_key(row.values[each.name] or "") for each in PARTIES]
        own = squeeze(row.values["number"] or "")
        if any(parties) or own not in ("", key[0]):
            key = (own or (key[0] if tuple(parties) == key[1:] else ""), *parties)
        groups[key].append(row)
    return list(groups.values())


class _Loader:
    def __init__(self, batch: Batch, kind: str) -> None:
        self.batch, self.kind, self.bad = batch, kind, {each.row for each in batch.problems}
        self.known, self.party = KnownParties(), cache(self._party)
        self.written: set[object] = set()

    def take(self, rows: list[Row]) -> None:
        good = [row for row in rows if row.number not in self.bad]
        try:
            if spoiled := [row.number for row in rows if row.number in self.bad]:
                raise bad_row(f"It belongs with row {spoiled[0]}, which is bad.")
            self.batch.outcomes |= dict.fromkeys((row.number for row in rows), self._save(rows))
        except Refused as refusal:
            self.batch.problems += [Problem(row.number, str(refusal)) for row in good]

    def _save(self, rows: list[Row]) -> Outcome:
        lines, actor = [row.values for row in rows], self.batch.actor
        given = lines[0] | {name: _agreed(lines, name) for name in SHARED}
        given |= {"lines": lines, "refers_to": lines[0].get("order_number"), "currency": _currency(lines)}
        if not given["number"]:
            raise bad_row("It has no number. Fill it in, or say which column holds it.")
        plan = operations.prepare(actor, self._draft(given), given)
        if (key := (plan.draft.number_key, plan.draft.counterparty, plan.draft.entity)) in self.written:
            raise bad_row(
                "Rows above have this number, with the parties written another way. Write them alike."
            )
        self.written.add(key)
        if operations.is_repeat(actor, plan):
            return Outcome.UNCHANGED
        if not self.batch.dry_run:
            revising.write(actor, plan)
        return Outcome.CHANGED if plan.order else Outcome.NEW

    def _draft(self, given: terms.Values) -> Order:
        """Our own companies decide between purchase and sale. A receipt may leave its parties to its order."""
        seller, buyer = (given[each.name] and self.party(given[each.name]) for each in PARTIES)
        if buyer and not buyer.is_own:
            return Order(kind=self.kind, side=Order.Side.SALE, counterparty=buyer, entity=seller)
        if seller:
            return Order(kind=self.kind, side=Order.Side.PURCHASE, counterparty=seller, entity=buyer)
        found = list(queries.numbered(given["refers_to"] or ""))
        if len({each.counterparty for each in found}) != 1:
            raise bad_row("Name the seller, or on a sale the buyer.")
        order = queries.nearest(found, given["issued_on"])
        return Order(kind=self.kind, side=order.side, counterparty=order.counterparty, entity=order.entity)

    def _party(self, text: str) -> Party:
        return Party.objects.get(id=the_one(self.known.find(text), text, "party", "tax id").id)


def _agreed(lines: list[terms.Values], name: str) -> Any:
    said = list(dict.fromkeys(each[name] for each in lines if each.get(name)))
    if len(said) > 1:
        raise bad_row(f"Its rows differ in the {terms.HEAD[name].lower()}: {said[0]} and {said[1]}.")
    return next(iter(said), None)


def _currency(lines: list[terms.Values]) -> str | None:
    """From its column, or else from the sign beside the prices."""
    marks = {row[name].currencies for row in lines for name in ("unit_price", "amount") if row.get(name)} - {
        ()
    }
    stated = _agreed(lines, "currency") or next((each[0] for each in marks if len(each) == 1), None)
    if stated and (other := next((each for each in marks if stated not in each), None)):
        raise bad_row(f"It has prices in both {stated} and {other[0]}.")
    return stated


def _load(kind: str, batch: Batch) -> None:
    groups = _grouped(batch)
    if len(groups) > MOST_RECORDS:
        raise TooLarge(f"The file has over {MOST_RECORDS:,} different numbers. Split it.", code="too_large")
    loader = _Loader(batch, kind)
    for rows in groups:
        loader.take(rows)


HELP = f"One row for each line, of up to {MOST_RECORDS:,} {{0}}s. A known {{0}} whose lines differ gets a new revision."
KINDS = (
    ImportKind("orders", ORDERS, partial(_load, Order.Kind.ORDER), HELP.format("order"), "commercial.order"),
    ImportKind(
        "receipts", RECEIPTS, partial(_load, Order.Kind.RECEIPT), HELP.format("receipt"), "commercial.order"
    ),
)
