from dataclasses import replace

import pytest

from aradus.errors import Refused
from identity.models import Party
from identity.operations import create_party
from identity.resolution import Mention
from pipeline.reading.synthetic.content import BUYER, LINES, SUPPLIER
from pipeline.tasks.operations import resolve
from settlement.models import Bill
from tests.support.office import pdf


def asked(office, item):
    return {task.key: task for task in office.questions(item) if task.kind == "entity"}


def test_accepting_every_question_about_our_company_at_once_makes_one_company(office):
    names = [BUYER.name, "Quayside Stores Ltd", BUYER.name]
    items = [
        office.take_in(
            pdf(
                number=f"INV-{at}00",
                lines=LINES[: at + 1] * (at + 1),
                buyer=replace(BUYER, name=name, tax_id=None),
            )
        )
        for at, name in enumerate(names)
    ]
    for task in [asked(office, each)["own_entity"] for each in items]:
        resolve(actor=office.admin, task=task, action="accept", params={})
    office.work()
    assert [each.name for each in Party.objects.filter(is_own=True)] == [BUYER.name]
    assert "not one of our companies" in asked(office, items[1])["own_entity"].summary
    assert [office.accept_all(each).status for each in items] == ["submitted"] * 3


def test_the_first_document_asks_who_we_are_and_proposes_the_supplier(office):
    item = office.take_in(pdf())
    summaries = [task.summary for task in asked(office, item).values()]
    assert summaries == ["Is Marlow Trading Ltd your company?", "New supplier: Alder Packaging Ltd"]
    assert not Party.objects.exists()

    office.accept_all(item)
    bill = Bill.objects.get()
    assert (bill.direction, bill.counterparty.tax_ids, bill.head.entity.name) == (
        "payable",
        [SUPPLIER.tax_id],
        BUYER.name,
    )


@pytest.mark.parametrize(
    "printed",
    [
        pytest.param(replace(SUPPLIER, name="Alder Boxes Ltd"), id="by tax id"),
        pytest.param(replace(SUPPLIER, name="ALDER PACKAGING LIMITED", tax_id=None), id="by name"),
    ],
)
def test_a_known_supplier_is_matched_with_no_question(office, printed):
    supplier = office.know_the_usual_parties()
    item = office.take_in(pdf(supplier=printed))
    assert not asked(office, item)
    office.accept_all(item)
    assert Bill.objects.get().counterparty == supplier


def test_a_known_name_with_another_tax_id_is_a_question(office):
    supplier = office.know_the_usual_parties()
    item = office.take_in(pdf(supplier=replace(SUPPLIER, tax_id="GB980780684")))
    task = asked(office, item)["supplier"]
    with pytest.raises(Refused, match="Nothing is proposed"):
        office.answer(task)
    office.answer(task, "match", party=str(supplier.id))
    office.accept_all(item)
    assert Bill.objects.get().counterparty == supplier


def test_creating_a_supplier_settles_its_other_documents(office):
    first, second = (office.take_in(pdf(number=number)) for number in ("A-1", "B-77"))
    office.accept_all(first)
    assert not asked(office, second)


def test_a_bill_addressed_to_someone_else_is_a_question(office):
    office.know_the_usual_parties()
    item = office.take_in(pdf(buyer=replace(BUYER, name="Fenwick Foods Ltd", tax_id=None)))
    assert "not one of our companies" in asked(office, item)["own_entity"].summary
    office.accept_all(item)
    assert Bill.objects.get().direction == "payable"
    assert Party.objects.count() == 2


def test_our_own_invoice_is_a_receivable(office):
    create_party(actor=office.admin, mention=Mention(SUPPLIER.name, SUPPLIER.tax_id), is_own=True)
    office.record(pdf())
    bill = Bill.objects.get()
    assert (bill.direction, bill.issuer.name, bill.counterparty.name) == (
        "receivable",
        SUPPLIER.name,
        BUYER.name,
    )
