import base64
from dataclasses import replace
from io import StringIO

import dkim
import pytest
from cryptography.hazmat.primitives import serialization as keys
from cryptography.hazmat.primitives.asymmetric import rsa
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from flask import Flask, redirect

from aradus.errors import Conflict
from identity import operations as identity
from identity.models import Contact
from identity.resolution import Mention
from intake import files
from intake.models import Delivery, Message
from intake.operations import Arrival
from intake.parcels import unpacking
from intake.parcels.parcel import Part
from logistics.shipments.operations import find_or_create
from pipeline.channels import messages, uploads
from pipeline.channels.models import Attachment
from pipeline.inbox.models import WorkItem
from pipeline.reading.synthetic import Paper, to_ubl
from pipeline.reading.synthetic.content import SUPPLIER
from settlement.models import Bill
from tests.support.commands import command
from tests.support.mail import archive, letter, msg
from tests.support.office import no_tenant, pdf
from tests.support.standins import serving

A, B = ("a.pdf", pdf()), ("b.pdf", pdf(number="INV-2002"))
KEY = rsa.generate_private_key(65537, 1024)


@pytest.fixture
def api(office):
    with no_tenant():
        return office.api()


@pytest.fixture(autouse=True)
def published_key(monkeypatch):
    public = KEY.public_key().public_bytes(keys.Encoding.DER, keys.PublicFormat.SubjectPublicKeyInfo)
    monkeypatch.setattr(
        "dkim.dnsplug.get_txt", lambda name, timeout: b"v=DKIM1; p=" + base64.b64encode(public)
    )


def signed(content, domain=b"alder.test", **options):
    private = KEY.private_bytes(keys.Encoding.PEM, keys.PrivateFormat.TraditionalOpenSSL, keys.NoEncryption())
    return dkim.sign(content, b"s1", domain, private, **options) + content


def post(api, content):
    answer = api.post("/v1/mail", content, content_type="message/rfc822")
    assert answer.status_code == 202, answer.json()
    return answer.json()["extraction_ids"]


def upload(api, *sent, headers=None, **fields):
    return api.post(
        "/v1/extractions", {"file": [SimpleUploadedFile(*each) for each in sent], **fields}, headers=headers
    )


def test_a_message_gives_each_document_once_and_a_bad_attachment_fails_alone(office, api):
    content = letter(A, ("cut.zip", archive(B)[:-40]), ("again.pdf", A[1]), ("z.zip", archive(B)))
    ids = post(api, content)
    office.work()
    assert post(api, content) == ids
    results = [api.get(f"/v1/extractions/{each}").json() for each in ids]
    assert [(each["file"], each.get("error_code")) for each in results] == [
        ("a.pdf", None), ("cut.zip", "damaged"), ("b.pdf", None)
    ]  # fmt: skip
    assert files.original(Message.objects.get().artifact) == content
    assert Delivery.objects.count() == 4


def test_what_is_no_message_or_comes_from_a_viewer_is_refused(office, api):
    with no_tenant():
        viewer = office.api("viewer")
    for client, content, code in (
        (api, A[1], "not_mail"),
        (api, b"", "empty"),
        (viewer, letter(A), "forbidden"),
    ):
        assert client.post("/v1/mail", content, content_type="message/rfc822").json()["code"] == code
    assert not Message.objects.exists()


def test_pdf_and_xml_of_one_invoice_make_one_document_in_which_each_checks_the_other(office, api):
    other_account = replace(SUPPLIER, bank_account="NL91ABNA0417164300")
    (item,) = post(api, letter(("a.xml", to_ubl(Paper(supplier=other_account)).content), A))
    office.work()
    field = api.get(f"/v1/extractions/{item}").json()["fields"]["bank_account"]
    assert (field["value"], field["flagged"]) == ("NL91ABNA0417164300", True)
    assert files.original(WorkItem.objects.get().delivery.artifact) == A[1]


def test_an_invoice_in_the_text_becomes_a_bill_once_however_often_it_is_sent(office, api):
    text = (
        "Alder Packaging Ltd\n\nINVOICE\nInvoice number: INV-77\nInvoice date: 4 March 2026\n\nTotal: £120.00"
    )
    (item,) = post(api, letter(text=text))
    assert post(api, letter(text=text, subject="Again")) == [item]
    office.work()
    office.accept_all(WorkItem.objects.get(id=item))
    assert Bill.objects.get().number == "INV-77"


def test_an_ignored_file_can_be_taken_in_after_all_once(office, api):
    assert post(api, letter(text="See you on Monday")) == []
    item = messages.take_after_all(actor=office.admin, attachment=(row := Attachment.objects.get()))
    assert item.delivery.artifact.mime == "application/pdf"
    with pytest.raises(Conflict):
        messages.take_after_all(actor=office.admin, attachment=row)


def test_another_channel_logs_its_own_files_in_the_same_way(office):
    arrival = Arrival(b'{"event": "file_shared"}', "event.json", Delivery.Channel.CHAT, "Ev1")
    message, _ = messages.store(actor=office.admin, arrival=arrival, topic="chat.stored")
    for _ in range(2):
        messages.take_parts(message, [Part(*A)])
    office.work()
    assert Attachment.objects.get().item.delivery.channel == "chat"


def test_a_message_whose_unpacking_dies_is_finished_by_a_worker(office, api, monkeypatch):
    receive = messages._receive
    with monkeypatch.context() as patch:
        patch.setattr(
            messages, "_receive", lambda *args: receive(*args) if args[2].name == "a.pdf" else 1 / 0
        )
        with pytest.raises(ZeroDivisionError):
            post(api, letter(A, B))
    office.work()
    assert sorted(Delivery.objects.values_list("file_name", flat=True)) == ["a.pdf", "b.pdf"]


def test_a_message_that_cannot_be_unpacked_at_all_shows_in_the_inbox(office, monkeypatch):
    monkeypatch.setattr(unpacking, "unpack", None)
    messages.store_mail(letter(A), by="Mail")
    (dispatch,) = office.queued()
    for _ in range(5):
        office.run(dispatch)
    assert "could not be unpacked" in WorkItem.objects.get().failure


@pytest.mark.parametrize(
    ("content", "counts"),
    [
        pytest.param(signed(letter(A)), True, id="aligned"),
        pytest.param(signed(letter(A), b"mail.alder.test"), True, id="subdomain"),
        pytest.param(signed(letter(A), b"notalder.test"), False, id="another domain"),
        pytest.param(signed(letter(A), length=True), False, id="only the start is signed"),
        pytest.param(signed(letter(A)).replace(b"Please", b"Kindly"), False, id="changed"),
        pytest.param(letter(A, Authentication_Results="mx; dkim=pass; dmarc=pass"), False, id="its own word"),
        pytest.param(signed(letter(A, subject="Fwd: invoice")), False, id="passed on"),
        pytest.param(signed(letter(("f.eml", letter(A)))), False, id="passed on as a file"),
    ],
)
def test_only_a_proven_sender_who_wrote_it_is_evidence_for_the_supplier(office, api, content, counts):
    office.know_the_usual_parties()
    birch = identity.create_party(actor=office.admin, mention=Mention("Birch Ltd"), role="supplier")
    identity.save_contact(actor=office.admin, contact=Contact(party=birch), email="ap@alder.test")
    post(api, content)
    office.work()
    assert any("Birch Ltd (sent it" in str(each.choices) for each in office.questions()) == counts


def test_a_file_is_fetched_from_an_allowed_address_within_the_limit(office, api, monkeypatch, settings):
    app = Flask("files")
    app.add_url_rule("/latest", "latest", lambda: redirect("/files/March%201.pdf"))
    app.add_url_rule("/files/March 1.pdf", "file", lambda: A[1])

    def fetch(uri):
        answer = api.post("/v1/extractions", {"uri": uri}, content_type="application/json")
        return answer.status_code, answer.json().get("code")

    with serving(app) as url:
        assert fetch(f"{url}/latest") == (202, None)
        assert fetch(f"{url}/gone") == (502, "outside_fault")
        monkeypatch.setattr(uploads, "MAX_BYTES", 100)
        assert fetch(f"{url}/latest") == (413, "too_large")
        settings.ALLOWED_ADDRESSES = []
        assert fetch(f"{url}/latest") == (400, "forbidden_address")
    assert Delivery.objects.get().file_name == "March 1.pdf"


def test_ingest_takes_a_folder_and_adds_nothing_when_run_again(office, tmp_path):
    (tmp_path / "March").mkdir()
    for name, content in (A, ("March/z.zip", archive(B)), (".DS_Store", b"x"), ("empty.pdf", b"")):
        (tmp_path / name).write_bytes(content)
    assert command("ingest", office, tmp_path, "--dry-run") == "Files: 3 would be offered.\n"
    for said in ("2 new, 0 received before, 1 refused", "0 new, 2 received before, 1 refused"):
        with no_tenant(), pytest.raises(SystemExit):
            call_command("ingest", office.organization.slug, tmp_path, stdout=(out := StringIO()))
        assert said in out.getvalue()
    assert Delivery.objects.count() == 2


def test_the_log_and_the_inbox_show_sender_and_subject_in_a_constant_number_of_queries(office, api):
    console, counts = office.console(), []
    for file in (A, B):
        post(api, letter(file, subject="March <b>bills</b>"))
        with CaptureQueriesContext(connection) as queries:
            pages = [console.get(each).text for each in ("/intake/message/", "/pipeline/workitem/")]
        counts.append(len(queries))
    assert all("ap@alder.test" in each and "March &lt;b&gt;bills" in each for each in pages)
    assert counts[0] >= counts[1]


def test_one_call_takes_many_files_archives_and_hints(office, api):
    shipment = find_or_create(actor=office.admin, mode="sea", bl_number="MAEU 123")
    sent = (A, ("empty.pdf", b""), ("saved.msg", msg(("z.zip", archive(B)))))
    hints = {"document_type": "credit_note", "shipment": "MAEU123", "headers": {"Idempotency-Key": "k"}}
    answer = upload(api, *sent, **hints).json()
    assert upload(api, *sent, **hints).json() == answer
    assert [(each["file"], each["code"]) for each in answer["refused"]] == [("empty.pdf", "empty")]
    office.work()
    items = [WorkItem.objects.get(id=each) for each in answer["extraction_ids"]]
    assert [(each.document_type, each.delivery.requested["shipment"]) for each in items] == [
        ("credit_note", str(shipment.id))
    ] * 2
    assert Delivery.objects.count() == 2
    assert upload(api, A, shipment="MAEU9").json()["code"] == "unknown_shipment"
    assert upload(api, A, document_type="poem").json()["code"] == "invalid"
    assert upload(api, ("z.zip", archive())).json()["code"] == "no_documents"
