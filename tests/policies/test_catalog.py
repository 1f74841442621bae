import jsonschema
import pytest

from aradus.errors import Refused
from pipeline.catalog import operations as catalog
from pipeline.records import queries as records
from pipeline.reprocessing.operations import reprocess
from pipeline.review import operations as review
from settlement.models import Bill
from tests.support.letters import invoice_with, weighing_slip
from tests.support.office import pdf


def add_field(office, type_name, title, kind, labels):
    entered = {"title": title, "kind": kind, "labels": labels}
    return catalog.save_field(actor=office.admin, type_name=type_name, entered=entered)


def add_slips(office):
    name = catalog.save_type(
        actor=office.admin, entered={"label": "Weighing slip", "titles": "Weighing slip"}
    )
    add_field(office, name, "Invoice number", "code", "Against invoice")
    add_field(office, name, "Net weight", "number", "Net weight\nNettogewicht")


def result_of(office, item):
    """Also holds the result to the schema that it names."""
    api = office.api()
    result = api.get(f"/v1/extractions/{item.id}").json()
    jsonschema.validate(result["data"], api.get(f"/v1/schemas/{result['schema_id']}").json())
    return result


def attached(item):
    return [each.business_object_id for each in records.of_items([item.id])]


def test_an_added_field_is_read_corrected_and_kept_after_it_is_removed(office):
    before = office.record(pdf(number="OLD-1", charges="90"))
    add_field(office, "invoice", "Project", "code", "Project code")
    item = office.record(invoice_with("Project code: PRJ-204"))
    found = result_of(office, item)["fields"]["project"]
    assert (found["value"], found["source_text"], found["page"]) == ("PRJ-204", "Project code: PRJ-204", 1)
    review.review(actor=office.admin, item_id=item.id, corrections={"project": "PRJ-9"}, confirmed=[])
    office.work()
    catalog.remove_field(actor=office.admin, type_name="invoice", name="project")
    assert result_of(office, item)["data"]["project"] == "PRJ-9"
    assert result_of(office, before)["schema_id"] == "invoice_v4"
    assert "project" not in result_of(office, office.take_in(pdf(number="NEW-1")))["data"]
    console = office.console()
    assert "PRJ-9" in console.get(f"/pipeline/workitem/{item.id}/").text
    assert "PRJ-9" in console.get(f"/settlement/bill/{attached(item)[0]}/").text
    assert console.get(f"/pipeline/workitem/{before.id}/").status_code == 200


def test_an_added_type_is_read_and_still_opens_once_it_is_off(office):
    add_slips(office)
    item = office.record(weighing_slip())
    catalog.switch_type(actor=office.admin, name="weighing_slip", on=False)
    assert result_of(office, item)["data"] == {
        "document_type": "weighing_slip",
        "document_number": "WS-77",
        "issue_date": "2026-03-16",
        "issuer_name": "Alder Packaging Ltd",
        "invoice_number": "INV-1001",
        "net_weight": "1250.5",
    }
    assert "Net weight" in office.console().get(f"/pipeline/workitem/{item.id}/").text
    assert office.take_in(weighing_slip(number="WS-78")).document_type == "other"


def test_a_type_that_is_off_writes_no_record_and_is_shown_to_a_person(office):
    catalog.switch_type(actor=office.admin, name="invoice", on=False)
    item = office.take_in(pdf())
    assert "turned off" in result_of(office, item)["fields"]["document_type"]["reasons"][0]
    with pytest.raises(Refused, match="does not fit"):
        review.review(
            actor=office.admin, item_id=item.id, corrections={"document_type": "invoice"}, confirmed=[]
        )
    assert (office.accept_all(item).document_type, Bill.objects.count()) == ("other", 0)


def test_a_waiting_document_is_read_again_as_a_type_added_since(office):
    item = office.take_in(weighing_slip())
    add_slips(office)
    reprocess(actor=office.admin, item_id=item.id)
    office.work()
    assert result_of(office, item)["data"]["net_weight"] == "1250.5"


def test_one_organizations_catalog_is_not_anothers(offices):
    with offices[0].entered():
        add_slips(offices[0])
        schema_id = result_of(offices[0], offices[0].take_in(weighing_slip()))["schema_id"]
    with offices[1].entered():
        assert offices[1].take_in(weighing_slip()).document_type == "other"
    assert offices[1].api().get(f"/v1/schemas/{schema_id}").status_code == 404
    assert offices[1].console().get("/document-types/weighing_slip/").status_code == 404


def test_an_added_field_never_takes_a_name_that_means_something_else(office):
    assert add_field(office, "other", "Total", "text", "Total") == "total_2"
    assert add_field(office, "invoice", "Version", "code", "Version") == "version_2"
    with pytest.raises(Refused, match="there already"):
        add_field(office, "invoice", "total", "amount", "Total")


@pytest.mark.parametrize("slip_first", [False, True])
def test_evidence_is_attached_to_the_bill_that_it_quotes_whichever_comes_first(office, slip_first):
    office.know_the_usual_parties()
    add_slips(office)
    files = [pdf(), weighing_slip(invoice="INV 1001")]
    items = [office.record(each) for each in (files[::-1] if slip_first else files)]
    assert [attached(each) for each in items] == [[Bill.objects.get().id]] * 2
    slip = items[not slip_first]
    review.review(actor=office.admin, item_id=slip.id, corrections={"invoice_number": "X-5"}, confirmed=[])
    office.work()
    assert attached(slip) == []


def test_another_issuers_evidence_is_attached_only_when_a_person_says_so(office):
    office.record(pdf())
    add_slips(office)
    assert attached(office.record(weighing_slip(issuer="Port Scales Ltd"))) == []
    item = office.take_in(weighing_slip(issuer="Port Scales Ltd", number="WS-78"))
    (task,) = office.questions(office.accept_all(item, kinds={"field"}))
    office.answer(task, "link", record=str(Bill.objects.get().id))
    assert attached(item) == [Bill.objects.get().id]


def test_the_inbox_can_be_narrowed_to_an_added_type(office):
    add_slips(office)
    slip = office.take_in(weighing_slip())
    office.take_in(pdf())
    pages = (
        office.console().get("/pipeline/workitem/", {"tab": tab, "type": "weighing_slip"})
        for tab in ("Open", "Done")
    )
    assert [item for page in pages for item in page.context["items"]] == [slip]
