import random
from datetime import timedelta

import pytest
from django.utils import timezone

from intake.models import Delivery
from intake.operations import Arrival
from logistics.shipments import operations
from logistics.shipments.models import Allocation, Shipment
from pipeline.inbox.models import WorkItem
from pipeline.linking import binding, queries
from pipeline.records import queries as bindings
from pipeline.records.models import EvidenceBinding
from pipeline.runs import receiving
from pipeline.runs.models import StageExecution
from tests.support import stated
from tests.support.bills import typed_bill
from tests.support.orders import order
from tests.support.races import meet_before, together
from tests.support.stated import (
    BL,
    BOX,
    FORWARDER,
    HAMMERS,
    OTHER_BOX,
    bill_of_lading,
    certificate,
    correct,
    invoice,
    packing_list,
    paper,
)

pytestmark = pytest.mark.usefixtures("shipper")


def bound(item, model):
    return model.objects.filter(pk__in=bindings.of_items([item.id]).values("business_object"))


def shipped_with(item):
    return sorted(each.number for each in bound(item, Shipment))


def test_a_container_that_is_used_again_eight_months_later_needs_no_person(office):
    office.take_in(bill_of_lading())
    late = office.take_in(certificate(container_numbers=[BOX], issue_date="2026-11-02"))
    assert shipped_with(late) == []
    readings = StageExecution.objects.count()
    office.take_in(bill_of_lading(bl_number="NOV-1", issue_date="2026-11-04"))
    assert (shipped_with(late), office.questions()) == (["NOV-1"], [])
    assert StageExecution.objects.count() == readings + 1


@pytest.mark.parametrize("comes_last", [True, False])
def test_a_tie_shows_both_candidates_and_the_answer_outlasts_a_correction(office, comes_last):
    files = [certificate(container_numbers=[BOX]), bill_of_lading(), bill_of_lading(bl_number="HOUSE-2")]
    item = [office.take_in(each) for each in (files[::-1] if comes_last else files)][-comes_last]
    (task,) = office.questions()
    assert shipped_with(item) == []
    page = office.console().get(f"/pipeline/workitem/{task.item_id}/").text
    assert page.count(f"Container {BOX}, dated during it") == 2
    office.answer(task, "link", record=str(Shipment.objects.get(bl_number="HOUSE-2").id))
    correct(office, item, country_of_origin="China")
    assert (shipped_with(item), office.questions()) == (["HOUSE-2"], [])


def test_relinking_supersedes_one_binding(office, shipper):
    order(office, supplier=shipper)
    office.take_in(bill_of_lading())
    office.take_in(bill_of_lading(bl_number="B-2", container_numbers=[OTHER_BOX]))
    item = office.take_in(certificate(bl_number=BL, order_numbers=["PO-4711"]))
    old, new = Shipment.objects.order_by("id")
    body = {"kind": "shipment", "to": new.id, "instead_of": old.id}
    address = f"/v1/extractions/{item.id}/links"
    assert office.api("viewer").post(address, body, "application/json").status_code == 403
    links = office.api().post(address, body, "application/json").json()["links"]
    office.work()
    assert [each["name"] for each in links] == ["order PO-4711", "shipment B-2"]
    ended = EvidenceBinding.objects.exclude(superseded_at=None)
    assert (shipped_with(item), [each.business_object_id for each in ended]) == (["B-2"], [old.id])


def test_a_hint_links_a_paper_unless_the_paper_says_otherwise(office):
    office.take_in(bill_of_lading())
    hint = {"shipment": str(Shipment.objects.get().id)}
    plain, other = (
        receiving.receive(
            actor=office.admin, arrival=Arrival(each, "a.pdf", Delivery.Channel.UPLOAD, requested=hint)
        )[0]
        for each in (certificate(), certificate(bl_number="ELSE-9"))
    )
    office.work()
    assert (shipped_with(plain), shipped_with(other)) == ([BL], [])
    assert "but not ELSE-9" in office.questions(other)[0].payload["candidates"][0]["evidence"]


def test_a_known_file_that_is_sent_in_again_for_a_shipment_is_linked_to_it(office):
    office.take_in(bill_of_lading())
    item = office.take_in(content := certificate())
    hint = {"shipment": str(Shipment.objects.get().id)}
    receiving.receive(
        actor=office.admin, arrival=Arrival(content, "a.pdf", Delivery.Channel.UPLOAD, requested=hint)
    )
    office.work()
    assert shipped_with(item) == [BL]


def test_another_suppliers_invoice_with_the_same_number_stays_off_the_shipment(office):
    office.take_in(bill_of_lading(invoice_numbers=["NH-31"]))
    assert shipped_with(office.take_in(invoice(vendor_name=FORWARDER, total="75.00"))) == []
    assert (shipped_with(office.take_in(invoice())), office.questions()) == ([BL], [])


def test_a_waiting_item_gets_urgent_as_its_goods_arrive(office):
    soon = timezone.localdate() + timedelta(days=3)
    item = office.take_in(invoice(shipment_reference=BL, flagged=["total"]))
    office.take_in(bill_of_lading(container_numbers=["CSQU3054384"]))
    office.take_in(paper("arrival_notice", bl_number=BL, issue_date="2026-04-01", eta=str(soon)))
    waiting = WorkItem.objects.filter(status="awaiting_review").order_by("id")
    assert [(each.urgent_on, each.urgent_because) for each in waiting] == [(soon, "goods arrive")] * 2
    assert list(queries.waiting_for(Shipment.objects.get().id)) == [item]


def test_a_paper_that_races_its_shipment_is_still_linked(office, monkeypatch):
    item, _ = office.receive(certificate(bl_number=BL)), office.receive(bill_of_lading())
    office.only_read()
    meet_before(monkeypatch, binding, "insert_rows")
    together(office, *(lambda each=each: office.run(each) for each in office.queued()))
    monkeypatch.undo()
    office.work()
    assert shipped_with(item) == [BL]


def happenings(office, shipper):
    rows = [
        HAMMERS | {"container_number": BOX, "quantity": "700", "gross_weight_kg": "1100"},
        HAMMERS | {"container_number": OTHER_BOX, "quantity": "500"},
    ]
    both = {"container_numbers": [BOX, OTHER_BOX]}
    files = [
        bill_of_lading(master_bl_number="MAEU123456789", booking_number="BK-1", **both),
        bill_of_lading(
            bl_number="MAEU123456789", shipper_name="Origin Agent", consignee_name=FORWARDER, **both
        ),
        packing_list(order_numbers=["4711"], line_items=rows, **both),
        certificate(invoice_numbers=["NH-31"], shipper_name=stated.SHIPPER),
        invoice(),
        invoice(vendor_name=FORWARDER, invoice_number="F-9", shipment_reference="123456789", total="900.00"),
        invoice(
            "credit_note", vendor_name=FORWARDER, invoice_number="C-1", original_number="F-9", total="50.00"
        ),
    ]
    return [
        lambda: order(office, lines=[HAMMERS | {"unit_price": "4"}], supplier=shipper, currency="USD"),
        lambda: operations.find_or_create(actor=office.admin, mode="sea", booking_number="BK-1"),
        *(lambda each=each: office.take_in(each) for each in files),
    ]


@pytest.mark.parametrize("seed", range(2))
def test_the_same_papers_in_any_order_end_in_the_same_records(office, shipper, seed):
    steps = happenings(office, shipper)
    random.Random(seed).shuffle(steps)
    for step in steps:
        step()
        office.work()
    house = Shipment.objects.get(bl_number=BL)
    assert (Shipment.objects.count(), house.master.bl_number, office.questions()) == (2, "MAEU123456789", [])
    linked = {each.number: shipped_with(each) for each in WorkItem.objects.exclude(delivery=None)}
    assert linked == {
        **{number: [BL] for number in (BL, "NH-31", "CO-8812", "F-9", "C-1")},
        "MAEU123456789": ["MAEU123456789"],
    }
    assert EvidenceBinding.objects.filter(business_object=house.id, superseded_at=None).count() == 6
    allocated = Allocation.objects.order_by("row_no").values_list(
        "shipment", "unit__identifier", "quantity", "weight_kg"
    )
    assert list(allocated) == [(house.id, BOX, 700, 1100), (house.id, OTHER_BOX, 500, None)]


def test_a_typed_bill_draws_in_the_papers_that_were_waiting_for_it(office, shipper):
    item = office.record(packing_list(invoice_number="NH-77"))
    bill = typed_bill(office, "NH-77", supplier=shipper)
    office.work()
    assert list(bound(item, type(bill))) == [bill]
