"""The release gate: on a fixed generated set, no field may be read worse than the baseline records.

After a change that is meant, refresh the baseline and commit it with the change:

    python tests/reading/evaluation/test_gate.py
"""

import tempfile
from pathlib import Path

import pytest

from pipeline.reading import batch, reader
from pipeline.reading.evaluation import runs
from pipeline.reading.evaluation.judging import evaluate
from pipeline.reading.evaluation.labels import load_cases
from pipeline.reading.synthetic import Recipe, generate

BASELINE = Path(__file__).with_name("baseline.json")
# Nothing may be fitted on these seeds.
SETS = [
    (60, 2027, Recipe(xml=0.08, wrong_sums=0.05)),
    (3, 2028, Recipe(scans=0.7, photos=0.3, line_count=3)),
]


def write_cases(folder, sets=SETS):
    for count, seed, recipe in sets:
        for case in generate(count, seed, recipe):
            case.write(folder)
    return load_cases(folder)


def compare_with_baseline(cases):
    return runs.compare(runs.load(BASELINE), runs.record(evaluate(cases, workers=2)))


def test_no_field_is_read_worse_than_in_the_baseline(tmp_path):
    comparison = compare_with_baseline(write_cases(tmp_path))
    assert comparison.not_compared == [], f"The generator has changed. {__doc__}"
    assert comparison.worse == [], __doc__


@pytest.mark.skipif(batch.PROCESSES.get_start_method() != "fork", reason="workers must inherit the fault")
def test_the_gate_catches_a_reader_that_takes_the_subtotal_for_the_total(tmp_path, monkeypatch):
    def misread(file, read=reader.read):
        readings = read(file)
        for reading in readings:
            reading.fields["total"] = reading.fields["subtotal"]
        return readings

    monkeypatch.setattr(reader, "read", misread)
    comparison = compare_with_baseline(write_cases(tmp_path, [(8, *SETS[0][1:])]))
    assert "total" in {change.field for change in comparison.worse}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        runs.save(runs.record(evaluate(write_cases(Path(scratch)), workers=2)), BASELINE)
