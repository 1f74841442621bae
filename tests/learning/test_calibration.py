from io import StringIO

import pytest
from django.core.management import call_command

from pipeline.learning import calibration
from pipeline.learning.calibration import Record
from pipeline.learning.models import Tally
from pipeline.reading.results import FieldReading
from pipeline.reading.synthetic import Layout, Paper
from pipeline.reading.synthetic.cases import Case as Generated
from pipeline.reading.synthetic.printing import render
from pipeline.runs.case import Case
from tests.learning.specimens import plain
from tests.support.office import no_tenant

THRESHOLD = calibration.threshold("total", "1.00")
SURE = FieldReading("1.00", 1 - (1 - THRESHOLD) / 4, False, signals={"doubted": 0.0})
UNSURE = FieldReading("1.00", 1 - (1 - THRESHOLD) * 2, True, signals={"doubted": 0.0})


def record(field, checked, wrong):
    return Record(checked, wrong, checked * (1 - field.confidence))


def chain(*records):
    """From what each slice saw outside the next one."""
    return [Record(*map(sum, zip(*records[at:], strict=True))) for at in range(len(records))]


NOTHING = Record()


@pytest.mark.parametrize(
    ("field", "records", "flagged"),
    [
        pytest.param(SURE, [NOTHING] * 4, False, id="no record keeps the prior"),
        pytest.param(UNSURE, [NOTHING] * 4, True, id="no record keeps the flag"),
        pytest.param(SURE, [NOTHING] * 3 + [record(SURE, 8, 4)], True, id="errors in the layout"),
        pytest.param(SURE, [NOTHING] * 2 + [record(SURE, 8, 4), NOTHING], True, id="a new layout inherits"),
        pytest.param(
            SURE, [NOTHING] * 2 + [record(SURE, 8, 4), record(SURE, 5000, 0)], False, id="own record wins"
        ),
        pytest.param(UNSURE, [NOTHING] * 3 + [record(UNSURE, 500, 0)], False, id="long right is accepted"),
        pytest.param(UNSURE, [record(UNSURE, 5000, 0)] + [NOTHING] * 3, True, id="other fields lift nothing"),
    ],
)
def test_the_flag_follows_the_organizations_record(field, records, flagged):
    assert calibration.adjusted("total", field, chain(*records))[1] == flagged


def test_evidence_counts_once_however_many_slices_hold_it():
    seen = record(SURE, 8, 2)
    assert calibration.error_factor([seen] * 4) == pytest.approx((2 + 0.5) / (seen.expected + 0.5))


def test_no_record_changes_a_value_that_breaks_a_rule():
    assert calibration.family("total", FieldReading("1.00", 0.6, True, signals={"doubted": 1.0})) is None


@pytest.mark.parametrize(
    ("audited", "wrong", "fallen"),
    [(1, 0, False), (1, 1, True), (20, 1, False), (20, 2, True), (50, 2, False), (50, 3, True)],
)
def test_precision_has_fallen_when_chance_cannot_explain_the_errors(audited, wrong, fallen):
    assert calibration.has_fallen(audited, wrong) == fallen


def test_gold_cases_count_once_and_make_a_field_that_they_show_wrong_be_asked(office, tmp_path):
    office.know_the_usual_parties()
    before = Case(plain(office, 0)).fields["invoice_number"]
    for serial in range(30):
        paper = Paper(number=f"A-{serial}00")
        rendered = render(paper, Layout())
        rendered.gold["invoice_number"] = "another"
        Generated(str(serial), "digital", paper, Layout(), rendered).write(tmp_path)
    output = StringIO()
    with no_tenant():
        for options in (["--dry-run"], [], []):
            call_command("calibrate", office.organization.slug, tmp_path, *options, stdout=output)
    assert (
        output.getvalue() == "Would count 30 of 30 cases.\nCounted 30 of 30 cases.\nCounted 0 of 30 cases.\n"
    )
    assert Tally.objects.get(dimension="sure", key="invoice", field="invoice_number").wrong == 30
    case = Case(plain(office, 1))
    assert (before.settled, case.flagged) == (True, ["invoice_number"])
    assert "corrected too often" in case.fields["invoice_number"].as_reading().reasons[0]
