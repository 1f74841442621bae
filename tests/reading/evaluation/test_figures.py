from pathlib import Path

import pytest

from pipeline.reading import publishing
from pipeline.reading.evaluation import runs
from pipeline.reading.evaluation.figures import summarise
from pipeline.reading.evaluation.judging import judge
from pipeline.reading.evaluation.labels import Case
from pipeline.reading.results import FieldReading, Reading

ROWS = [{"description": "Bolts", "sku": "B-1", "amount": "4"}, {"description": "Nuts", "amount": "6"}]
GOLD = {"document_type": "invoice", "total": "10", "tax": "2", "due_date": None, "line_items": ROWS}


def case_of(gold):
    return Case("one", Path("one.pdf"), {"source_type": "digital"}, gold)


def result(flagged=(), pages=(1, 1), **values):
    fields = {
        name: FieldReading(value, 0.6 if name in flagged else 1, name in flagged)
        for name, value in {**GOLD, **values}.items()
    }
    return publishing.result("one.pdf", Reading(pages, fields))


def figures_of(*results):
    return summarise([judge(case_of(GOLD), [each]) for each in results], "source_type")


def run_of(**reading):
    return runs.record([judge(case_of(GOLD), [result(**reading)])])


def test_the_figures_of_four_documents_match_a_count_by_hand():
    figures = figures_of(
        result(),
        result(total="11"),
        result(tax=None, flagged=["tax"]),
        result(due_date="2026-01-01", flagged=["due_date", "total"], line_items=ROWS[:1]),
    )
    # Nine header values: a total and a tax on each, and one invented date.
    assert figures["all"] == {
        "files": 4,
        "type": 100.0,
        "accuracy": 66.7,
        "accepted": 66.7,
        "precision": 83.3,
        "wrong": 1,
        "errors_flagged": 66.7,
        "rows_precision": 100.0,
        "rows_recall": 87.5,
        "rows_f1": 93.3,
        "exact": 25.0,
        "review_rate": 50.0,
        "touchless": 25.0,
        "done_wrong": 1,
        "segments": None,
    }
    assert (figures["fields"]["tax"]["precision"], figures["fields"]["tax"]["recall"]) == (100.0, 75.0)
    assert (figures["fields"]["due_date"]["precision"], figures["fields"]["due_date"]["invented"]) == (0.0, 1)
    assert figures["cells"] == {"sku": 100.0}
    assert figures["calibration"] == {
        "error": 20.0,
        "bands": [
            {"band": "0.5 to 0.8", "values": 3, "confidence": 60.0, "right": 33.3},
            {"band": "0.995 to 1", "values": 6, "confidence": 100.0, "right": 83.3},
        ],
    }


def test_an_accepted_blank_where_a_value_is_printed_is_wrong():
    assert figures_of(result(tax=None))["all"]["wrong"] == 1


def test_a_file_that_fails_gets_nothing_right_and_is_named():
    figures = figures_of(publishing.failure("one.pdf", "damaged", "It is damaged."))
    assert {field["accuracy"] for field in figures["fields"].values()} == {0.0}
    assert (figures["all"]["wrong"], figures["failures"]) == (0, {"one": "It is damaged."})


def test_a_merged_file_is_judged_by_its_parts():
    parts = [{"pages": pages, "document_type": "invoice"} for pages in ([1, 1], [2, 3])]
    outcome = judge(case_of({"segments": parts}), [result(), result(pages=(2, 2)), result(pages=(3, 3))])
    assert summarise([outcome], "source_type")["all"]["segments"] == 50.0


@pytest.mark.parametrize(
    ("before", "after", "worse"),
    [
        pytest.param({}, {}, [], id="the same"),
        pytest.param({}, {"total": "11", "flagged": ["total"]}, ["total"], id="right turns wrong"),
        pytest.param({}, {"flagged": ["total"]}, ["total"], id="right needs review"),
        pytest.param({"tax": "3", "flagged": ["tax"]}, {"tax": "3"}, ["tax"], id="wrong slips through"),
        pytest.param({"tax": "3"}, {"total": "11"}, ["total"], id="a gain does not hide a loss"),
        pytest.param({"line_items": ROWS[:1]}, {"line_items": []}, ["rows"], id="a wrong table loses a row"),
        pytest.param({}, {"document_type": "receipt"}, ["document_type"], id="the type"),
    ],
)
def test_a_field_is_worse_when_it_drops_a_grade(tmp_path, before, after, worse):
    runs.save(run_of(**before), tmp_path / "run.json")
    comparison = runs.compare(runs.load(tmp_path / "run.json"), run_of(**after))
    assert [change.field for change in comparison.worse] == worse


def test_a_relabelled_case_is_not_compared():
    relabelled = runs.record([judge(case_of({**GOLD, "total": "12"}), [result()])])
    same = {"two": run_of()["one"]}
    comparison = runs.compare(run_of() | same, relabelled | same)
    assert (comparison.compared, comparison.worse, comparison.not_compared) == (1, [], ["one"])
