import pytest

from aradus.errors import Conflict, Forbidden, Refused
from aradus.tenancy.actors import Role
from pipeline.models import Decision, Document
from pipeline.reading import schemas
from pipeline.review import entry, operations
from pipeline.runs.case import Case
from settlement import queries
from tests.support.office import pdf

PROPERTIES = schemas.properties_for("invoice")


def correct(office, item, actor=None, **corrections):
    operations.review(actor=actor or office.admin, item_id=item.id, corrections=corrections, confirmed=[])
    office.work()
    item.refresh_from_db()
    return Case(item)


def submit(office, item, *, version=None, despite_checks=False, **entered):
    operations.submit(
        actor=office.admin,
        item_id=item.id,
        version=item.version if version is None else version,
        entered=entered,
        replies={},
        despite_checks=despite_checks,
    )


@pytest.mark.parametrize(
    ("name", "entered", "by_hand", "value"),
    [
        ("total", "1.234,5", True, "1234.50"),
        ("total", 1499, False, "1499.00"),
        ("total", "1.234", False, "1.234"),
        ("invoice_date", "4 March 2026", True, "2026-03-04"),
        ("currency", "€", True, "EUR"),
        ("bank_account", "gb82 west 1234", True, "GB82WEST1234"),
        ("reverse_charge", True, False, True),
        ("invoice_number", " A\x00-1 ", False, "A-1"),
        ("due_date", "", True, None),
    ],
)
def test_a_value_is_taken_as_it_is_typed(name, entered, by_hand, value):
    assert entry.clean(name, PROPERTIES[name], entered, current="x", currency="EUR", by_hand=by_hand) == value


@pytest.mark.parametrize(
    ("name", "entered", "cause"),
    [
        ("total", "1.234", "could be"),
        ("total", "lots", "not an amount"),
        ("total", "9" * 30, "fit|not an amount"),
        ("invoice_date", "03/04/2026", "could be"),
        ("invoice_date", "2026-02-30", "not a date"),
        ("document_type", "poem", "Choose from"),
        ("document_type", "", "Choose from"),
        ("line_items", [{"colour": "red"}], "list of rows"),
        ("line_items", [{"amount": "1"}, {"amount": "x"}], "Row 2"),
    ],
)
def test_what_cannot_be_taken_names_its_cause(name, entered, cause):
    current = [] if name == "line_items" else "x"
    with pytest.raises(ValueError, match=cause):
        entry.clean(name, PROPERTIES[name], entered, current=current, currency="EUR", by_hand=True)


def test_a_correction_is_appended_beside_the_proposal_and_found_on_the_page(office):
    item = office.take_in(pdf(order_number="PO-5521"))
    number = correct(office, item, invoice_number="PO-5521").fields["invoice_number"]
    assert (number.proposal.proposed, number.value) == ("INV-1001", "PO-5521")
    assert number.decision.actor_name == "Kim Clerk"
    assert "PO-5521" in number.as_reading().source.text

    again = correct(office, item, invoice_number="INV-1001").fields["invoice_number"]
    assert (again.decision.verdict, again.decision.supersedes) == ("accept", number.decision)


def test_one_bad_value_saves_none(office):
    item, decisions = office.take_in(pdf()), Decision.objects.count()
    with pytest.raises(Refused) as refusal:
        correct(office, item, invoice_number="B-2", total=None, colour="red")
    assert refusal.value.fields.keys() == {"total", "colour"}
    assert Decision.objects.count() == decisions


@pytest.mark.parametrize("role", [Role.VIEWER, Role.APPROVER])
def test_only_reviewers_and_admins_decide(office, role):
    with pytest.raises(Forbidden):
        correct(office, office.take_in(pdf()), office.member(role).actor, invoice_number="B-2")


def test_a_corrected_cell_leaves_the_others_their_places(office):
    item = office.take_in(pdf())
    before = Case(item).fields["line_items"].as_reading()
    after = correct(office, item, line_items=[before.value[0] | {"quantity": "21"}, before.value[1]])
    first, second = after.fields["line_items"].as_reading().cells
    assert first.keys() == before.cells[0].keys() - {"quantity"}
    assert second == before.cells[1]


def test_a_typed_total_that_breaks_the_sums_needs_a_second_submit(office):
    item = office.take_in(pdf())
    with pytest.raises(Refused, match="no longer agree"):
        submit(office, item, total="525.00")
    submit(office, item, total="525.00", despite_checks=True)
    assert Case(item).values["total"] == "525.00"


def test_a_form_from_before_a_colleagues_change_is_refused(office):
    item = office.take_in(pdf())
    seen = item.version
    correct(office, item, invoice_number="B-2")
    with pytest.raises(Conflict, match="Someone else"):
        submit(office, item, version=seen, invoice_number="INV-1001")


def test_a_change_of_type_makes_a_new_generation_and_keeps_corrections(office):
    item = office.record(pdf())
    correct(office, item, invoice_number="B-2")
    case = correct(office, item, document_type="proforma_invoice")
    office.accept_all(item)
    assert list(Document.objects.order_by("id").values_list("generation", "document_type")) == [
        (1, "invoice"),
        (2, "proforma_invoice"),
    ]
    assert case.values["invoice_number"] == "B-2"
    assert case.document.created_from.decisions.get().actor_name == "Kim Clerk"
    assert not queries.standing_bills().exists()
