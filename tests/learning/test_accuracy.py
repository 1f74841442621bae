import json
from io import StringIO

from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from pipeline.learning import accuracy, outcomes
from pipeline.review import operations as review
from tests.learning.specimens import invoice, plain, reviewed
from tests.support.office import no_tenant


def correct(office, item, **values):
    review.review(actor=office.admin, item_id=item.id, corrections=values, confirmed=())
    office.work()


def test_a_document_counts_once_however_often_it_is_decided(office):
    office.know_the_usual_parties()
    first, _ = reviewed(office, 1), office.take_in(invoice(2)[0])
    for seconds in ("30", "12.5", "", "nan", "-5"):
        outcomes.add_seconds(first.id, seconds)
    for account in ("C-1", "C-2"):
        correct(office, first, account_number=account)
    report = accuracy.report()
    overall, fields = report["overall"], {row.name: row.tally for row in report["fields"]}
    assert (overall.tally.documents, overall.touchless, overall.pace) == (2, 50, 42.5)
    assert (fields["Customer account"].checked, fields["Customer account"].wrong) == (1, 1)
    assert [(row.name, row.minutes) for row in report["suppliers"]] == [("Alder Packaging Ltd", 0.71)]
    assert [row.touchless for row in report["versions"]] == [0, 100]
    assert sum(row.tally.checked for row in report["bands"]) == overall.tally.checked


def test_the_page_reads_only_tallies_in_a_fixed_number_of_queries(office):
    office.know_the_usual_parties()
    plain(office, 1)
    with CaptureQueriesContext(connection) as queries:
        accuracy.report()
    assert len(queries) <= 4
    assert not any("pipeline_decision" in each["sql"] for each in queries)


def test_exported_cases_can_be_evaluated_and_leave_out_the_examples(office, tmp_path):
    office.know_the_usual_parties()
    example = reviewed(office, 1)
    office.take_in(invoice(2)[0])
    office.audit(percent=100)
    checked = office.take_in(invoice(3)[0])
    office.answer(office.questions()[0])
    output = StringIO()
    with no_tenant():
        call_command("export_cases", office.organization.slug, tmp_path, stdout=output)
    assert [each.stem for each in tmp_path.glob("*.json")] == [str(checked.id)]
    assert [each.stem for each in tmp_path.glob("examples/*.json")] == [str(example.id)]
    label = json.loads((tmp_path / f"{checked.id}.json").read_text())
    assert (label["gold"]["invoice_number"], "due_date" in label["absent"]) == ("INV-1003", True)
    for folder in (tmp_path, tmp_path / "examples"):
        call_command("evaluate", folder, "--workers", "1", stdout=output)
    assert output.getvalue().count("invoice_number") >= 2
