import jsonschema
import pymupdf
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from aradus.tenancy.actors import Role
from intake.models import Delivery
from pipeline.reading.inputs import limits
from tests.support.office import OutsideClient, pdf


@pytest.fixture
def api(office):
    return office.api()


def upload(api, content, headers=None, **fields):
    return api.post(
        "/v1/extractions", {"file": SimpleUploadedFile("acme.pdf", content), **fields}, headers=headers
    )


def extract(office, api, content, **fields):
    extraction_id = upload(api, content, **fields).json()["extraction_id"]
    office.work()
    return api.get(f"/v1/extractions/{extraction_id}").json()


def post(api, path, **body):
    return api.post(path, body, content_type="application/json")


def locked(content):
    return pymupdf.open(stream=content).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open sesame")


def with_pages(count):
    document = pymupdf.open()
    for _ in range(count):
        document.new_page()
    return document.tobytes()


def test_a_program_takes_an_invoice_from_upload_to_bill(office, api):
    accepted = upload(api, pdf())
    assert (accepted.status_code, accepted.json()["status"]) == (202, "queued")
    address = f"/v1/extractions/{accepted.json()['extraction_id']}"
    assert api.get(address).json()["status"] == "queued"
    office.work()

    result = api.get(address).json()
    assert (result["file"], result["pages"], result["schema_id"]) == ("acme.pdf", [1, 1], "invoice_v4")
    assert result["fields"].keys() == result["data"].keys()
    assert "552.00" in result["fields"]["total"]["source_text"]
    jsonschema.validate(result["data"], api.get("/v1/schemas/invoice_v4").json())

    while tasks := api.get("/v1/tasks?status=open").json()["results"]:
        assert tasks[0]["extraction_id"] == result["extraction_id"]
        assert post(api, f"/v1/tasks/{tasks[0]['id']}/resolve", action="accept").status_code == 200
        if api.get("/v1/bills").json()["results"]:
            break
    (bill,) = api.get("/v1/bills").json()["results"]
    assert (bill["number"], bill["total"], bill["currency"], bill["revision"]) == (
        "INV-1001",
        "552.00",
        "GBP",
        1,
    )
    assert api.get(f"/v1/parties/{bill['supplier']['id']}").json()["name"] == "Alder Packaging Ltd"
    assert api.get(f"/v1/bills/{bill['id']}").json()["lines"][1]["unit_price"] == "1.40"
    assert api.get(address).json()["records"][0]["id"] == bill["id"]


def test_review_answers_the_new_result(office, api):
    result = extract(office, api, pdf(misprint="total"))
    flagged = [name for name, field in result["fields"].items() if field["flagged"]]
    assert (result["status"], "total" in flagged) == ("needs_review", True)
    assert len(api.get("/v1/extractions?status=needs_review").json()["results"]) == 1

    body = {"reviewer": "Sam", "corrections": {"total": "552.00"}, "confirmed": flagged}
    reviewed = post(api, f"/v1/extractions/{result['extraction_id']}/review", **body).json()
    assert (reviewed["status"], reviewed["data"]["total"]) == ("done", "552.00")
    assert reviewed["fields"]["total"]["decided_by"]["name"] == "Sam (via Test token)"
    assert api.get("/v1/extractions?status=needs_review").json()["results"] == []
    assert "field" not in [task["kind"] for task in api.get("/v1/tasks?status=open").json()["results"]]


def test_an_idempotency_key_sent_again_adds_nothing(api):
    content, key = pdf(), {"Idempotency-Key": "batch-7"}
    assert upload(api, content, key).json() == upload(api, content, key).json()
    reused = upload(api, pdf(number="B-2"), key)
    assert (reused.status_code, reused.json()["code"]) == (409, "idempotency_key_reused")
    assert Delivery.objects.count() == 1


def test_a_value_that_does_not_fit_invoice_v3_is_null_and_flagged(office, api):
    result = extract(office, api, pdf(currency="CHF"), schema_id="invoice_v3")
    jsonschema.validate(result["data"], api.get("/v1/schemas/invoice_v3").json())
    assert (result["status"], result["data"]["currency"]) == ("needs_review", None)
    assert result["fields"]["currency"]["reasons"].count("CHF does not fit the invoice_v3 schema.") == 1


@pytest.mark.parametrize(
    ("content", "code", "cause"),
    [
        pytest.param(lambda: pdf()[:900], "damaged", "truncated", id="truncated"),
        pytest.param(lambda: b"Dear Sir", "unsupported", "not a document", id="not a document"),
        pytest.param(lambda: locked(pdf()), "password_required", "password", id="locked"),
        pytest.param(lambda: with_pages(limits.MAX_PAGES + 1), "too_many_pages", "limit", id="too long"),
    ],
)
def test_a_bad_file_is_kept_and_fails_alone_with_its_cause(office, api, content, code, cause):
    content = content()
    bad = upload(api, content).json()["extraction_id"]
    assert extract(office, api, pdf())["data"]["total"] == "552.00"
    result = api.get(f"/v1/extractions/{bad}").json()
    assert (result["status"], result["error_code"]) == ("failed", code)
    assert cause in result["error"]
    console = office.console()
    assert result["error"][:20] in console.get(result["review_url"]).text
    assert console.get(f"{result['review_url']}original").getvalue() == content


def test_a_locked_file_is_read_once_its_password_is_given(office, api):
    address = f"/v1/extractions/{extract(office, api, locked(pdf()))['extraction_id']}"
    assert post(api, f"{address}/retry", password="guess").json()["code"] == "wrong_password"
    assert post(api, f"{address}/retry", password="open sesame").json()["status"] == "queued"
    office.work()
    assert api.get(address).json()["data"]["total"] == "552.00"


@pytest.mark.parametrize(
    ("request_", "status", "code"),
    [
        (lambda api: upload(api, b""), 400, "empty"),
        (lambda api: upload(api, b"x" * (limits.MAX_BYTES + 1)), 413, "too_large"),
        (lambda api: upload(api, b"x", schema_id="poem_v1"), 400, "invalid"),
        (lambda api: api.post("/v1/extractions", {}), 400, "invalid"),
        (lambda api: api.post("/v1/extractions", "{", content_type="application/json"), 400, "parse_error"),
        (
            lambda api: api.post("/v1/extractions", "[" * 10**5, content_type="application/json"),
            400,
            "invalid",
        ),
        (lambda api: api.get("/v1/extractions?status=finished"), 400, "invalid"),
        (lambda api: api.get("/v1/extractions?cursor=cD14"), 400, "invalid"),
        (lambda api: api.get("/v1/extractions/7"), 404, "not_found"),
        (lambda api: api.get("/v1/bills/7"), 404, "not_found"),
        (lambda api: api.get("/v1/schemas/poem_v1"), 404, "not_found"),
        (lambda api: api.delete("/v1/bills"), 405, "method_not_allowed"),
        (lambda _: OutsideClient().get("/v1/bills"), 401, "not_authenticated"),
    ],
)
def test_errors_are_problems_with_a_code(api, request_, status, code):
    response = request_(api)
    assert (response.status_code, response["Content-Type"]) == (status, "application/problem+json")
    assert response.json()["code"] == code


def test_a_viewer_reads_but_cannot_write(office):
    item, viewer = office.take_in(pdf()), office.api(Role.VIEWER)
    assert viewer.get(f"/v1/extractions/{item.id}").status_code == 200
    assert upload(viewer, pdf(number="B-2")).status_code == 403
    assert post(viewer, f"/v1/extractions/{item.id}/review", confirmed=["total"]).status_code == 403
    assert post(viewer, f"/v1/tasks/{office.questions()[0].id}/resolve", action="accept").status_code == 403


def test_an_answer_may_be_repeated_but_not_contradicted(office, api):
    office.take_in(pdf())
    address = f"/v1/tasks/{next(task for task in office.questions() if task.key == 'own_entity').id}/resolve"
    statuses = [
        post(api, address, action=action).status_code for action in ("dance", "accept", "accept", "not_ours")
    ]
    assert statuses == [400, 200, 200, 409]


def test_a_list_is_paged_at_a_constant_number_of_queries(office, api):
    sent = [str(office.take_in(pdf(number=f"A-{number}")).id) for number in range(5)]
    seen, queries, address = [], set(), "/v1/extractions?limit=3"
    while address:
        with CaptureQueriesContext(connection) as captured:
            page = api.get(address).json()
        seen += [each["extraction_id"] for each in page["results"]]
        queries.add(len(captured))
        address = page["next"]
    assert seen == sent[::-1]
    assert len(queries) == 1


def test_the_openapi_description_fits_what_is_answered(office, api, capsys):
    description = OutsideClient().get("/v1/openapi.json").json()
    assert not capsys.readouterr().err
    office.record(pdf())
    for path in ("/v1/extractions", "/v1/tasks", "/v1/bills", "/v1/parties"):
        schema = description["paths"][path]["get"]["responses"]["200"]["content"]["application/json"][
            "schema"
        ]
        answer = api.get(path).json()
        assert answer["results"]
        jsonschema.validate(answer, schema | {"components": description["components"]})
