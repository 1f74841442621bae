"""The papers of the goods that come by sea."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from random import Random
from typing import Any

from stdnum import iso6346

from benchmarks.month.post import DAYS, Letter, Writer
from benchmarks.month.suppliers import OVERSEAS, Supplier
from pipeline.reading.synthetic import Line, Party
from pipeline.reading.synthetic.forms import render_form
from pipeline.reading.synthetic.identifiers import fill

PORTS = {"GB": "Felixstowe", "DE": "Hamburg", "NL": "Rotterdam", "FR": "Le Havre"}
CARRIERS = {
    "Bluewater Lines Ltd": "BLWU",
    "Meridian Container Line": "MRDU",
    "Austral Ocean Carriers": "AOCU",
}
VESSELS = ("NORTHERN HERON", "BALTIC MERIDIAN", "CAPE ALDER", "OCEAN LARK", "SILVER TERN")
LOCAL_CHARGES = {"Terminal handling": 210, "Documentation fee": 45}


def shipments(
    writer: Writer, invoices: list[Letter], forwarders: list[Supplier], containers: int
) -> Iterator[Letter]:
    """For goods invoices from overseas or, where those are too few, from anywhere."""
    rng = writer.rng
    goods = [each for each in invoices if each.order]
    rng.shuffle(goods)
    goods.sort(key=lambda each: each.supplier.party.country not in OVERSEAS)
    loads = []
    while (left := containers - sum(loads)) > 0:
        loads.append(min(left, rng.choice([1, 1, 2])))
    for invoice, load in sorted(zip(goods, loads, strict=False), key=lambda each: each[0].day):
        voyage = _voyage(rng, invoice, load)
        yield from _shippers_papers(rng, invoice, voyage)
        yield from _forwarders_papers(writer, invoice, voyage, rng.choice(forwarders))


def _voyage(rng: Random, invoice: Letter, load: int) -> dict[str, Any]:
    paper, carrier = invoice.paper, rng.choice(list(CARRIERS))
    units = [CARRIERS[carrier] + fill("######", rng) for _ in range(load)]
    return {
        "carrier_name": carrier,
        "bl_number": CARRIERS[carrier][:3] + fill("26#######", rng),
        "container_numbers": [each + iso6346.calc_check_digit(each) for each in units],
        "consignee_name": _addressed(paper.buyer),
        "vessel_name": rng.choice(VESSELS),
        "voyage": fill("0##W", rng),
        "port_of_loading": OVERSEAS.get(paper.supplier.country, "Shanghai"),
        "port_of_discharge": PORTS[paper.buyer.country],
    }


def _addressed(party: Party) -> str:
    return f"{party.name}\n{party.street}\n{party.city}"


def _form(invoice: Letter, kind: str, values: dict[str, Any], look: int) -> Letter:
    form = render_form(kind, values, look)
    return Letter(invoice.day, kind.replace("_", " "), invoice.supplier, form=form)


def _shippers_papers(rng: Random, invoice: Letter, voyage: dict[str, Any]) -> Iterator[Letter]:
    paper = invoice.paper
    rows = [
        {"description": each.description.partition("\n")[0], "sku": each.sku, "quantity": str(each.quantity)}
        | {"packages": rng.randint(1, 90), "gross_weight_kg": str(Decimal(rng.randrange(900, 30_000)) / 10)}
        for each in paper.lines
    ]
    shared = {name: str(sum(Decimal(row[name]) for row in rows)) for name in ("packages", "gross_weight_kg")}
    shared |= {"shipper_name": _addressed(paper.supplier), "order_numbers": [paper.order_number]}
    shared["issue_date"] = paper.date
    yield _form(invoice, "bill_of_lading", voyage | shared, list(CARRIERS).index(voyage["carrier_name"]))
    packed = {name: voyage[name] for name in ("consignee_name", "container_numbers")}
    packed |= {"invoice_number": paper.number, "line_items": rows}
    yield _form(invoice, "packing_list", shared | packed, invoice.supplier.layout.seed)


def _forwarders_papers(
    writer: Writer, invoice: Letter, voyage: dict[str, Any], forwarder: Supplier
) -> Iterator[Letter]:
    """A voyage outlasts the month, so it is cut short. Half of the notices demand what the invoice bills again."""
    rng, load = writer.rng, len(voyage["container_numbers"])
    day = invoice.days_later(5) or DAYS[-1]
    local = [Line(name, load, price) for name, price in LOCAL_CHARGES.items()]
    paper = replace(
        writer.next(forwarder, day),
        lines=(Line("Ocean freight", load, rng.randrange(1400, 2600, 50)), *local),
        shipment_reference=voyage["bl_number"],
    )
    notice = {name: value for name, value in voyage.items() if name != "carrier_name"}
    notice |= {"issuer_name": forwarder.party.name, "document_number": fill("AN-######", rng)}
    notice |= {"issue_date": day, "eta": day + timedelta(6), "last_free_day": day + timedelta(13)}
    if rng.random() < 0.5:
        amounts = {each.description: each.quantity * each.unit_price for each in local}
        rows = [{"description": name, "amount": f"{amount:.2f}"} for name, amount in amounts.items()]
        notice |= {"line_items": rows, "currency": paper.currency, "total": sum(amounts.values())}
    billed = Letter(day, "forwarder's invoice", forwarder, paper)
    yield _form(billed, "arrival_notice", notice, forwarder.layout.seed)
    yield billed
