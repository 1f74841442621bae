import json
import os

import pymupdf
import pytest
from playwright.sync_api import expect

from identity import operations as identity
from identity.resolution import Mention
from pipeline.learning.models import Layout as StoredLayout
from pipeline.learning.models import Outcome
from pipeline.model_calls import readers
from pipeline.model_calls.models import ModelCall
from pipeline.reading import reader
from pipeline.reading.inputs import open_file
from pipeline.reading.model.direct import Direct
from pipeline.reading.model.endpoints import Endpoint
from pipeline.reading.model.extracting import Extraction
from pipeline.reading.schemas import properties_for
from pipeline.reading.synthetic import Layout, Paper, render
from tests.support.accessibility import serious_faults
from tests.support.bills import correct
from tests.support.menu import open_setting
from tests.support.office import pdf
from tests.support.server import aradus, eventually


def test_the_model_picks_among_close_candidates_and_a_person_still_decides(office, provider, connection):
    for name in ("Alder Packagings Ltd", "Alders Packaging Ltd"):
        identity.create_party(actor=office.admin, mention=Mention(name), role="supplier")
    provider.values = {"record": "2"}
    item = office.take_in(pdf())
    (task,) = [each for each in office.questions(item) if each.key == "supplier"]
    (proposed,) = [each["label"] for each in task.choices if each["proposed"]]
    (request,) = provider.requests
    assert f"2. {proposed.removeprefix('It is ').split(' (')[0]}" in request["messages"][1]["content"]
    assert proposed.endswith("(the model's pick)")


def test_examples_are_this_senders_corrections_and_never_evaluation_cases(office, provider, connection):
    office.know_the_usual_parties()
    correct(office, office.take_in(pdf(notes=("Job W-5521",))), shipment_reference="W-5521")
    examples = readers.for_run(None, None).examples
    layout = str(StoredLayout.objects.get().id)
    assert [each.value for each in examples(layout, ["shipment_reference", "total"])] == ["W-5521"]
    assert examples(str(office.organization.id), ["shipment_reference"]) == []
    Outcome.objects.update(is_example=False)
    assert examples(layout, ["shipment_reference"]) == []


def test_the_last_pass_at_a_split_is_the_models(office, provider, connection):
    merged = pymupdf.open(stream=pdf())
    merged.insert_pdf(pymupdf.open(stream=pdf(number="INV-1002")))
    provider.values = {"page_1": "invoice", "page_2": "continued"}
    (segment,) = reader.splitters(readers.for_run(None, None))[-1](open_file(merged.tobytes()))
    assert (segment.first, segment.last, bool(segment.doubts)) == (1, 2, True)
    assert ModelCall.objects.get().model == "large"


def test_extract_and_evaluate_use_the_configured_model(provider, tmp_path):
    rendered = render(Paper(misprint="total"), Layout())
    (tmp_path / "a.pdf").write_bytes(rendered.content)
    label = {
        "file": "a.pdf",
        "document_type": "invoice",
        "source_type": "digital",
        "gold": {"invoice_number": "INV-1001"},
    }
    (tmp_path / "a.json").write_text(json.dumps(label))
    model = {
        "ARADUS_MODEL": "small",
        "OPENAI_BASE_URL": provider.url,
        "ARADUS_MODEL_PRICES": "small 1 0.5 10",
    }
    result = json.loads(aradus("extract", "--json", tmp_path / "a.pdf", **model).stdout)
    assert (result["model"], result["usage"]["cost"]) == ("small", "0.0019")
    report = json.loads(aradus("evaluate", "--json", tmp_path, **model).stdout)["model"]
    assert (report["tokens_in_a_file"], report["cost"], report["built_in"]["accuracy"]) == (
        1000,
        "0.0019",
        100,
    )


@pytest.mark.skipif("LLAMA_CPP_URL" not in os.environ, reason="opt-in: needs a llama.cpp server")
def test_a_real_llama_cpp_server_speaks_the_protocol():
    direct = Direct(Endpoint(os.environ["LLAMA_CPP_URL"], "", "local"))
    file = open_file(pdf())
    # One short field, since a very small model can copy rows for ever.
    asked = {"invoice_number": properties_for("invoice")["invoice_number"]}
    opinion = Extraction(direct.model, file, reader.read_one(file), asked).run()
    first = direct.answers[0]
    assert (first.ending, list(json.loads(first.text))) == ("stop", ["invoice_number"])
    assert (first.tokens_in > 200, first.tokens_out > 3, bool(first.unsure)) == (True, True, True)
    assert all(each.source for each in opinion.fields.values())


def test_an_admin_connects_a_model_and_sees_what_it_costs(page, office, provider):
    page.goto("/connections/")
    page.get_by_role("link", name="Connect Language model").click()
    page.get_by_label("Address").fill(provider.url)
    page.get_by_label("Model", exact=True).fill("small")
    page.get_by_label("Prices").fill("small 1000 500 1000")
    assert serious_faults(page) == []
    page.get_by_role("button", name="Save and test").click()
    expect(page.get_by_text("Saved. The model answers")).to_be_visible()
    provider.values |= {"total": "460.00"}
    item = office.receive(pdf(misprint="total"))
    eventually(lambda: office.questions(item))
    page.goto(f"/pipeline/workitem/{item.id}/")
    expect(page.locator("#notes-total")).to_contain_text("The model reads “460.00”")
    open_setting(page, "Model usage")
    expect(page.locator(".usage")).to_contain_text("$3.00 this month")
    assert serious_faults(page) == []
