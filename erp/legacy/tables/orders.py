from uuid import UUID

from aradus.imports.columns import Column, code, one_of
from aradus.imports.kinds import bad_row
from aradus.records import audit
from commercial import importing, operations, revising, terms
from commercial.models import Order
from erp.legacy.loading import COMPANY, PARTY, Figures, Loader, Source, id_of, origin

USUAL = {each.name: each for each in importing.ORDERS}
LINES = (
    "description",
    "sku",
    "quantity",
    "unit",
    "unit_price",
    "price_base_quantity",
    "amount",
    "line_number",
)
STATES: dict[str, str] = {
    **{each: each for each in (Order.State.OPEN, Order.State.CLOSED, Order.State.CANCELLED)},
    "canceled": Order.State.CANCELLED,
    "completed": Order.State.CLOSED,
}


class Orders(Loader):
    name, lines_name = "orders", "order_lines"
    columns = (
        id_of("order"),
        Column("number", importing.ORDER_NUMBER, code, required=True),
        PARTY,
        Column("side", "direction", one_of({each: each for each in Order.Side.values})),
        Column("status", "state", one_of(STATES), required=True),
        COMPANY,
        USUAL["issued_on"],
        USUAL["currency"],
    )
    line_columns = (
        Column("order", "order id", code, required=True),
        *(USUAL[name] for name in LINES),
    )

    @classmethod
    def figures(cls, source: Source) -> Figures:
        total = terms.number(terms.of({"lines": source.lines})["total"])
        return Figures(cls.name, source.values["currency"] or "", total)

    def take(self, source: Source) -> UUID:
        values, party = source.values, self.run.party(source.values["party"])
        draft = Order(
            side=values["side"] or Order.Side.PURCHASE,
            counterparty=party,
            entity=self.run.company(values["company"], party),
            state=values["status"],
        )
        plan = operations.prepare(self.actor, draft, values | {"lines": source.lines})
        if plan.order:
            raise bad_row(f"There is already {plan.order} with {party}. If it is the same, leave this out.")
        order = revising.write(self.actor, plan)
        audit.record(self.actor, "legacy.imported", origin(source), about=order.id)
        return order.id
