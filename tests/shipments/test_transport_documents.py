import random
from datetime import date
from decimal import Decimal

import pytest
from django.db import transaction

from aradus.errors import Refused
from commercial import operations as orders
from identity import operations as identity
from identity.resolution import Mention
from logistics.shipments import documents, operations
from logistics.shipments.models import ComplianceRecord, Shipment
from pipeline.inbox import operations as inbox
from pipeline.records import queries as records
from pipeline.runs import progress
from tests.support import trade_papers
from tests.support.orders import WRAP
from tests.support.races import meet_before, together
from tests.support.stated import BL, BOX, OTHER_BOX, US, bill_of_lading, certificate, correct, paper

MISPRINT = "CSQU3054384"


def read_again(office, item):
    with transaction.atomic():
        progress.read_again(inbox.lock(item.id))
    office.work()


def kinds(shipment):
    return [each.kind for each in records.of_record(shipment.id)]


def test_a_printed_bill_of_lading_becomes_a_shipment_for_a_script_that_only_accepts(office):
    office.record(trade_papers.bill_of_lading())
    (listed,) = office.api().get("/v1/shipments").json()["results"]
    assert (listed["bl_number"], listed["container_numbers"]) == (BL, [BOX])


def test_a_bill_of_lading_gives_parties_ports_and_legs_and_its_copy_adds_nothing(office, shipper):
    values = {
        "place_of_receipt": "Ningbo CY",
        "place_of_delivery": "Leeds",
        "shipped_on_board_date": "2026-03-03",
    }
    office.take_in(bill_of_lading(**values))
    office.take_in(bill_of_lading(**values, bl_number="blue 2600 4417"))
    shipment = Shipment.objects.get()
    assert (shipment.shipper, shipment.entity.name, shipment.direction) == (shipper, US, "import")
    assert (shipment.origin_code, shipment.destination_code, shipment.carrier_code) == (
        "CNNGB",
        "GBFXT",
        "MAEU",
    )
    assert [(leg.destination_name, leg.is_main) for leg in shipment.legs.all()] == [
        ("Felixstowe", True),
        ("Leeds", False),
    ]
    assert (kinds(shipment), shipment.tracking.departed_on) == (["source", "evidence"], date(2026, 3, 3))


def test_waybills_and_courier_receipts_make_shipments_and_a_number_may_return_a_year_later(office, shipper):
    for day in ("2026-03-04", "2027-03-20"):
        office.take_in(
            paper("air_waybill", awb_number="176-12345675", issue_date=day, origin_airport="PVG", pieces="6")
        )
    office.take_in(paper("courier_receipt", document_number="7741203958", issuer_name="Swiftpost"))
    found = Shipment.objects.order_by("id").values_list("mode", "series", "origin_code", "carrier_name")
    assert list(found) == [("air", 1, "PVG", ""), ("air", 2, "PVG", ""), ("courier", 1, "", "Swiftpost")]


@pytest.mark.parametrize(
    ("action", "weight", "count"), [("accept", 1900, 1), ("keep", 1860.5, 1), ("new", 1860.5, 2)]
)
def test_a_revised_bill_is_put_to_a_person(office, shipper, action, weight, count):
    office.take_in(bill_of_lading())
    (task,) = office.questions(
        office.take_in(bill_of_lading(gross_weight_kg="1900", issue_date="2026-03-04"))
    )
    assert task.payload["changes"] == [["gross weight", "1860.5", "1900"]]
    office.answer(task, action)
    assert (Shipment.objects.earliest("id").gross_weight_kg, Shipment.objects.count()) == (weight, count)


def test_another_forwarders_bill_with_the_same_number_is_proposed_as_another_shipment(office, shipper):
    office.take_in(bill_of_lading())
    office.record(
        bill_of_lading(shipper_name="Izmir Tiles", carrier_name="Aegean Cargo", container_numbers=[OTHER_BOX])
    )
    assert sorted(each.container_numbers for each in Shipment.objects.all()) == [[BOX], [OTHER_BOX]]


@pytest.mark.parametrize(
    ("action", "params", "identifiers"), [("correct", {"number": "csqu 305438-3"}, [BOX]), ("accept", {}, [])]
)
def test_a_wrong_check_digit_gives_a_unit_with_no_identifier_and_one_task(
    office, shipper, action, params, identifiers
):
    item = office.take_in(bill_of_lading(container_numbers=[MISPRINT]))
    assert list(Shipment.objects.get().units.values_list("printed", "identifier")) == [(MISPRINT, "")]
    (task,) = office.questions()
    with pytest.raises(Refused, match="check digit"):
        office.answer(task, "correct", number="CSQU3054385")
    office.answer(task, action, **params)
    correct(office, item, packages="121")
    assert (Shipment.objects.get().container_numbers, office.questions()) == (identifiers, [])


@pytest.mark.parametrize("by", ["order", "notify"])
def test_goods_consigned_to_a_bank_are_ours_by_the_order_or_the_notify_party(office, shipper, by):
    sister = identity.create_party(actor=office.admin, mention=Mention("Northwind Ireland Ltd"), is_own=True)
    values = {"order_numbers": ["PO 4711"], "notify_name": US if by == "order" else sister.name}
    office.take_in(bill_of_lading(consignee_name="TO ORDER OF CITY BANK PLC", **values))
    if by == "order":
        values = {"number": "PO-4711", "lines": [WRAP], "currency": "GBP"}
        orders.save(actor=office.admin, counterparty=shipper, entity=sister, values=values)
        office.work()
    assert Shipment.objects.values_list("entity", "direction").get() == (sister.id, "import")


def test_a_party_that_is_added_later_is_matched(office, shipper):
    office.take_in(bill_of_lading(shipper_name="Izmir Tiles AS"))
    party = identity.create_party(actor=office.admin, mention=Mention("Izmir Tiles AS"), role="supplier")
    office.work()
    assert Shipment.objects.get().shipper == party


def test_a_booking_for_the_second_part_of_an_order_does_not_join_the_first(office, shipper):
    office.take_in(bill_of_lading(order_numbers=["PO-4711"]))
    booking = {"actor": office.admin, "mode": "sea", "order_numbers": ["4711"]}
    second = operations.find_or_create(**booking, booking_number="BK-2", shipped_on=date(2026, 6, 1))
    first = operations.find_or_create(**booking, booking_number="BK-1", shipped_on=date(2026, 3, 1))
    assert (first.bl_number, second.bl_number) == (BL, "")
    item = office.take_in(
        bill_of_lading(bl_number="B-2", booking_number="X", order_numbers=["4711"], issue_date="2026-06-03")
    )
    office.answer(office.questions(item)[0], "join", shipment=str(second.id))
    assert Shipment.objects.get(id=second.id).bl_number == "B-2"


def test_a_document_that_is_something_else_withdraws_its_shipment_and_frees_its_papers(office, shipper):
    item, attached = office.take_in(bill_of_lading()), office.take_in(certificate(bl_number=BL))
    correct(office, item, document_type="other")
    office.answer(office.questions(item)[0], "approve")
    assert Shipment.objects.get().is_withdrawn
    assert [each.object_type for each in records.of_items([attached.id])] == ["logistics.compliancerecord"]


def test_the_versions_of_a_certificate_are_one_record_with_its_validity(office, shipper):
    office.take_in(certificate(issue_date="2026-03-09", valid_until="2026-09-09"))
    office.take_in(certificate(issue_date="2026-03-03", valid_until="2026-04-03"))
    assert ComplianceRecord.objects.get().valid_until == date(2026, 9, 9)


def test_reprocessing_never_undoes_an_operators_edit(office, shipper):
    item, edits, chance = office.take_in(bill_of_lading()), {}, random.Random(7)
    shipment = Shipment.objects.get()
    steps = [
        lambda n: read_again(office, item),
        lambda n: correct(office, item, bl_number=f"{BL}{n}", packages=str(n), consignee_name=f"Misread {n}"),
        lambda n: office.record(bill_of_lading(bl_number=shipment.bl_number, gross_weight_kg=str(n))),
    ]
    for n, step in enumerate([*steps[:2], *steps[::-1][::2]], 1):
        name = chance.choice(["packages", "gross_weight_kg"])
        edits |= {name: Decimal(1000 + n), "consignee_name": f"Typed {n}"}
        operations.edit(actor=office.admin, shipment=shipment, **edits)
        step(n)
        shipment = Shipment.objects.get()
        assert {name: getattr(shipment, name) for name in edits} == edits
    assert operations.edit(actor=office.admin, shipment=shipment, consignee_name="").consignee_name == US


@pytest.mark.parametrize("locked", [True, False])
def test_two_copies_at_once_make_one_shipment(office, shipper, monkeypatch, locked):
    for each in (bill_of_lading(), bill_of_lading()):
        office.receive(each)
    office.only_read()
    if not locked:
        monkeypatch.setattr("aradus.locks._call", lambda *names: True)
    meet_before(monkeypatch, documents.operations, "create")
    together(office, *(lambda each=each: office.run(each) for each in office.queued()))
    # With no lock, the constraint stops the second, and its job has to be tried again.
    assert len(kinds(Shipment.objects.get())) == (2 if locked else 1)
