"""What each product of a shipment cost to land. It is worked out when asked for, from the bills as they stand."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from aradus import money
from aradus.policies.cascade import Scope
from aradus.policies.queries import today
from commercial.models import Order, OrderLine
from logistics.freight import queries as freight
from logistics.freight import rates
from logistics.freight.charges import kind_of
from logistics.freight.comparison import total
from logistics.shipments.models import Shipment
from pipeline.proposals import standing
from pipeline.records import queries as records
from settlement import queries as bills
from settlement.coding.parts import REST, Part, apportion
from settlement.costing import spreading
from settlement.costing.spreading import COLUMNS, ZERO, Cost, Goods
from settlement.freight import queries
from settlement.matching.models import LineMatch
from settlement.models import Bill

DUTY = kind_of("duty")


class LandedCost:
    """`by` and `currency` overrule the policy."""

    def __init__(self, shipment: Shipment, *, by: str = "", currency: str = "") -> None:
        self.shipment, self.exchange, self.gaps = shipment, rates.exchange(), list[str]()
        self._day = shipment.shipped_on or shipment.created_at.date()
        self._bills = queries.bills_on([shipment.id])
        self._bookings = list(freight.booked().filter(shipment=shipment))
        bought = shipment.allocations.filter(order_line__order__side=Order.Side.PURCHASE)
        self._allocations = list(
            bought.select_related("order_line__order", "order_line__product").order_by(
                "order_line__order__number_key", "order_line__position"
            )
        )
        options = today().options("landed_cost", Scope())
        currencies = [each.order_line.order.currency for each in self._allocations]
        currencies += [each.currency for each in self._bills]
        currencies += [charge.currency for each in self._bookings for charge in each.revision.charges]
        self.currency: str = currency or options["currency"] or next(filter(None, currencies), "")
        self.goods = self._goods()
        costs = list(self._billed())
        costs += [
            *self._unbilled_freight(),
            *([] if any(each.column == "duty" for each in costs) else self._declared()),
        ]
        self.costs = [*costs, *spreading.recharged(costs)]
        usual = options["freight_by"], options["duty_by"], options["charges_by"]
        bases = {column: by or each for column, each in zip(COLUMNS, usual, strict=True)}
        self.spread_by = spreading.spread(self.costs, self.goods, bases)
        for row in self.goods:
            row.is_whole = not self.exchange.lacking
        self.gaps += sorted(
            {
                f"Not every product's {bases[each]} is known, so the spread is by {used}."
                for each, used in self.spread_by.items()
                if used != bases[each]
            }
        )

    @property
    def sums(self) -> Goods:
        value = total([each.value for each in self.goods])
        shares = {
            name: sum((each.amount for each in self.costs if each.column == name), ZERO) for name in COLUMNS
        }
        return Goods(
            "Total", None, "", self.currency, value=value, is_whole=not self.exchange.lacking, shares=shares
        )

    def _convert(self, amount: Decimal, currency: str, day: date | None) -> Decimal | None:
        return self.exchange.convert(amount, currency, self.currency, day or self._day)

    def _goods(self) -> list[Goods]:
        matches = defaultdict(list)
        for match in LineMatch.objects.filter(
            order_line__in={each.order_line_id for each in self._allocations}
        ).select_related("bill"):
            matches[match.order_line_id].append(match)
        goods: dict[object, Goods] = {}
        for each in self._allocations:
            line = each.order_line
            title = str(line.product or line.description or line.sku)
            row = goods.setdefault(
                (line.product_id or title, line.unit), Goods(title, line.product_id, line.unit, self.currency)
            )
            billed = self._billed_value(each.quantity, matches[line.id])
            value = self._ordered_value(each.quantity, line) if billed is None else billed
            row.quantity += each.quantity
            row.is_billed &= billed is not None
            row.value = total([row.value, value])
            row.weight_kg = total([row.weight_kg, each.weight_kg])
        return list(goods.values())

    def _billed_value(self, quantity: Decimal, matches: list[LineMatch]) -> Decimal | None:
        """At the price of this shipment's invoices, or else the line's others. Notes change only the amount."""
        matches = [each for each in matches if each.bill in self._bills] or matches
        invoiced = sum(each.quantity for each in matches if each.bill.doc_class not in bills.NOTES)
        if not invoiced:
            return None
        amounts = [
            self._convert(each.amount * quantity / invoiced, each.bill.currency, each.bill.issued_on)
            for each in matches
        ]
        return total(amounts)

    def _ordered_value(self, quantity: Decimal, line: OrderLine) -> Decimal | None:
        if line.net_price is None or not line.order.currency:
            return None
        return self._convert(quantity * line.net_price, line.order.currency, None)

    def _billed(self) -> Iterator[Cost]:
        matched = set(LineMatch.objects.filter(bill__in=self._bills).values_list("bill", "line__position"))
        sellers = {
            self.shipment.shipper_id,
            *(each.order_line.order.counterparty_id for each in self._allocations),
        }
        sellers |= {
            each.counterparty_id for each in self._bills if any(pair[0] == each.id for pair in matched)
        }
        shares = queries.shares(self.shipment.id, self._bills)
        for bill in self._bills:
            for part, amount in queries.charged(bill):
                is_goods = bill.counterparty_id in sellers and not _is_extra(bill, part)
                if is_goods or (bill.id, part.position) in matched:
                    continue
                if converted := self._convert(amount, bill.currency, bill.issued_on):
                    yield self._cost(bill, part, converted, *shares[bill.adjusts_id or bill.id])

    def _cost(self, bill: Bill, part: Part, amount: Decimal, at: int, weights: list[Decimal]) -> Cost:
        kind = kind_of(part.title)
        remark = "Recoverable, so left out" if kind.cost == "tax" else ""
        remark = remark or (f"Its share among {len(weights)} shipments" if len(weights) > 1 else "")
        share = apportion(amount, weights, money.unit_of(self.currency))[at]
        return Cost(
            part.title,
            kind,
            share,
            self.currency,
            str(bill),
            bill.counterparty_id,
            bill.id,
            bill.number,
            remark,
        )

    def _unbilled_freight(self) -> Iterator[Cost]:
        """A booked quote stands as an estimate until its forwarder has invoiced, less what a notice demands."""
        for booking in self._bookings:
            quote = booking.revision.quote
            if all(
                each.counterparty_id != quote.forwarder_id
                for each in self._bills
                if each.doc_class != Bill.Class.NOTICE
            ):
                noticed = [
                    kind_of(part.title)
                    for each in self._bills
                    if each.counterparty_id == quote.forwarder_id
                    for part, _ in queries.charged(each)
                ]
                for charge in booking.agreed:
                    kind = kind_of(charge.description)
                    amount = charge.amount and self._convert(charge.amount, charge.currency, None)
                    if amount and not any(map(kind.may_be, noticed)):
                        yield Cost(
                            charge.description,
                            kind,
                            amount,
                            self.currency,
                            str(quote),
                            quote.forwarder_id,
                            remark="As quoted; not billed yet",
                        )

    def _declared(self) -> Iterator[Cost]:
        """Duty that nobody bills us is taken from the last version received of each customs declaration."""
        bindings = records.of_record(self.shipment.id).filter(document__document_type="customs_declaration")
        run_ids = list(bindings.values_list("document__item__run", flat=True))
        declared = {}
        for standings in standing.of_runs(run_ids).values() if run_ids else ():
            values = standing.values(standings)
            declared[values["document_number"]] = values
        for number, values in declared.items():
            day = values["issue_date"] and date.fromisoformat(values["issue_date"])
            if values["currency"] and (
                amount := self._convert(Decimal(values["duty"] or 0), values["currency"], day)
            ):
                yield Cost(
                    DUTY.title,
                    DUTY,
                    amount,
                    self.currency,
                    f"Customs declaration {number or ''}",
                    remark="As declared; not billed",
                )


def _is_extra(bill: Bill, part: Part) -> bool:
    """Whether a seller's line that matches no order line is a charge or a rebate, and not goods."""
    if bill.doc_class in bills.NOTES:
        return True
    if part.position == REST:
        return bool(bill.head.lines.all())
    return bool(kind_of(part.title).cost) and not part.sku
