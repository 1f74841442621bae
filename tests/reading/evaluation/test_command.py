import io
import json

import pytest
from django.core.management import CommandError, call_command

from pipeline.management.commands.evaluate import Command
from pipeline.reading.synthetic import Recipe, generate

LABEL = {"file": "0-00000.xml", "document_type": "invoice", "gold": {}}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "cases").mkdir()
    for case in generate(3, recipe=Recipe(xml=1, document_type="invoice")):
        case.write(tmp_path / "cases")
    return tmp_path / "cases"


def evaluate(*arguments):
    output = io.StringIO()
    call_command(Command(), *arguments, "--workers=1", stdout=output)
    return output.getvalue()


def test_generated_e_invoices_are_read_exactly(folder):
    figures = json.loads(evaluate(folder, "--json"))["groups"]["xml"]
    assert (figures["files"], figures["exact"], figures["rows_f1"]) == (3, 100.0, 100.0)


def test_mistakes_are_listed_with_what_was_read_and_what_was_labelled(folder):
    (folder / "extra.json").write_text(json.dumps({**LABEL, "gold": {"invoice_number": "[bold]X"}}))
    [line] = [line for line in evaluate(folder, "--mistakes").split("\n") if line.startswith("extra")]
    number = json.loads((folder / "0-00000.json").read_bytes())["gold"]["invoice_number"]
    assert line.split() == ["extra", "invoice_number", f'"{number}"', '"[bold]X"', "ACCEPTED"]


def test_the_two_parts_share_out_the_cases_by_layout(folder):
    for number in range(12):
        (folder / f"x{number}.json").write_text(json.dumps({**LABEL, "layout": f"issuer {number // 2}"}))
    tune, check = (
        json.loads(evaluate(folder, "--json", "--by=layout", f"--part={part}")) for part in ("tune", "check")
    )
    assert tune["all"]["files"] + check["all"]["files"] == 15
    assert not tune["groups"].keys() & check["groups"].keys()


def test_a_run_that_is_worse_than_the_saved_one_fails(folder, tmp_path):
    saved = tmp_path / "run.json"
    evaluate(folder, f"--save={saved}")
    assert "Cases compared: 3. Fields better: 0, worse: 0." in evaluate(folder, f"--compare={saved}")
    (folder / "0-00001.xml").write_bytes(b"<Invoice")
    with pytest.raises(CommandError, match=r"Worse than in .* total") as raised:
        evaluate(folder, f"--compare={saved}")
    assert raised.value.returncode == 1


@pytest.mark.parametrize(
    ("label", "message"),
    [
        ("{", "not valid JSON: .* line 1"),
        ([], "is not of type 'object'"),
        ({"file": "0-00000.xml", "document_type": "invoice"}, "'gold' is a required property"),
        ({**LABEL, "file": "gone.pdf"}, "gone.pdf, is not in the folder"),
        ({**LABEL, "document_type": "Credit note"}, "such as credit_note"),
        ({**LABEL, "gold": {"vendor_name": ""}}, "vendor_name is empty"),
        ({**LABEL, "gold": {"totl": "5"}}, "no field totl. Did you mean total"),
        ({**LABEL, "gold": {"total": "1.234,50"}}, "Write a plain number"),
        ({**LABEL, "gold": {"due_date": "03/04/2026"}}, "YYYY-MM-DD"),
        ({**LABEL, "gold": {"line_items": ["Bolts"]}}, "gold.line_items.0: 'Bolts' is not of type 'object'"),
        ({**LABEL, "gold": {"line_items": [{"amount": "€5"}]}}, "line_items: amount is '€5'"),
    ],
)
def test_a_bad_label_is_named_with_its_fault(folder, label, message):
    (folder / "bad.json").write_text(label if isinstance(label, str) else json.dumps(label))
    with pytest.raises(CommandError, match=f"bad.json: .*{message}") as raised:
        evaluate(folder)
    assert raised.value.returncode == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["{cases}/none"], "There is no folder"),
        (["{cases}/0-00000.xml"], "is not a folder"),
        (["{cases}/.."], "has no labels"),
        (["{cases}", "--source=fax"], "The source types are: xml"),
        (["{cases}", "--compare={cases}/none.json"], "cannot be opened"),
        (["{cases}", "--compare={cases}/0-00000.json"], "not a run that --save wrote"),
        (["{cases}", "--save={cases}/run.json"], "taken for a label"),
        (["{cases}", "--save={cases}/none/run.json"], "there is no folder"),
    ],
)
def test_a_bad_path_or_filter_gets_a_clear_message(folder, arguments, message):
    with pytest.raises(CommandError, match=message):
        evaluate(*(argument.format(cases=folder) for argument in arguments))
