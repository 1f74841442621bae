import pytest

from pipeline.reading import reader
from pipeline.reading.inputs import open_file
from pipeline.reading.results import AddedField, Additions, Hints
from tests.support.letters import printed, weighing_slip
from tests.support.office import pdf

SURE, UNSURE = False, True
SLIPS = Additions(titles={"slip": ("Weighing slip",)})


def read(content, additions):
    (reading,) = reader.read(open_file(content), Hints(additions=additions))
    return reading


@pytest.mark.parametrize(
    ("kind", "words", "value", "flagged"),
    [
        ("code", [(60, 640, "Job ref: PRJ-204")], "PRJ-204", SURE),
        ("code", [(60, 640, "JOB REF."), (160, 640, "PRJ-204")], "PRJ-204", SURE),
        ("code", [(60, 640, "Job ref"), (60, 654, "PRJ-204")], "PRJ-204", SURE),
        ("code", [(60, 640, "Auftrag (intern): 7781")], "7781", SURE),
        ("code", [], None, UNSURE),
        ("code", [(60, 640, "Job ref: pending")], None, UNSURE),
        ("code", [(60, 640, "Job ref: PRJ-204 B")], "PRJ-204", UNSURE),
        ("code", [(60, 640, "Previous job ref: PRJ-1")], "PRJ-1", UNSURE),
        ("code", [(60, 640, "Job ref: PRJ-1"), (60, 680, "Job ref: PRJ-2")], "PRJ-1", UNSURE),
        ("code", [(60, 640, "Job ref"), (500, 640, "PRJ-204")], "PRJ-204", UNSURE),
        ("text", [(60, 640, "Job ref: North quay roof")], "North quay roof", SURE),
        ("text", [(60, 640, "Job ref: North quay"), (60, 652, "roof and gutters")], "North quay", UNSURE),
        ("text", [(60, 640, "Job ref must be quoted")], "must be quoted", UNSURE),
        ("text", [(60, 640, "Job ref:"), (160, 640, "Driver: Sam")], "Driver: Sam", UNSURE),
        ("text", [(60, 640, "Job ref:"), (160, 640, "Driver:"), (220, 640, "Sam")], "Driver", UNSURE),
        ("date", [(60, 640, "Job ref: 4 March 2026")], "2026-03-04", SURE),
        ("date", [(60, 640, "Job ref: 04/03/2026")], "2026-03-04", UNSURE),
        ("date", [(60, 640, "Job ref: 03/04/2026"), (60, 680, "Sent 03/25/2026")], "2026-03-04", SURE),
        ("amount", [(60, 640, "Job ref: GBP 1,250.5")], "1250.50", SURE),
        ("number", [(60, 640, "Job ref: 12 kg")], "12", SURE),
        ("number", [(60, 640, "Job ref: 12 x 40")], "12", UNSURE),
    ],
)
def test_an_added_field_is_read_by_its_label_and_flagged_unless_sure(kind, words, value, flagged):
    field = AddedField("job", "Job", kind, ("Job ref", "Auftrag (intern)"))
    found = read(printed(*words, on=pdf()), Additions(fields={"invoice": (field,)})).fields["job"]
    assert (found.value, found.flagged) == (value, flagged)


def test_a_field_is_surely_absent_only_if_its_labels_are_said_to_be_all():
    field = AddedField("job", "Job", "code", ("Job ref",), always_labelled=True)
    found = read(pdf(), Additions(fields={"invoice": (field,)})).fields["job"]
    assert (found.value, found.flagged) == (None, SURE)


@pytest.mark.parametrize(
    ("content", "document_type", "flagged"),
    [
        pytest.param(weighing_slip, "slip", SURE, id="its title"),
        pytest.param(
            lambda: printed((60, 380, "See the weighing slip"), on=pdf()), "invoice", SURE, id="a mention"
        ),
        pytest.param(
            lambda: printed((250, 25, "Weighing slip", 16), on=pdf()), "invoice", UNSURE, id="on a bill"
        ),
    ],
)
def test_an_added_type_is_known_by_its_title_and_never_swallows_a_bill(content, document_type, flagged):
    found = read(content(), SLIPS).fields["document_type"]
    assert (found.value, found.flagged) == (document_type, flagged)
