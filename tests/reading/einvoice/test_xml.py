import re

import jsonschema
import pytest

from pipeline.reading import reader, schemas
from pipeline.reading.inputs import boxes, limits, open_file
from pipeline.reading.results import Hints, Unreadable
from tests.reading.einvoice.specimens import CII, UBL, data_of, flags_of, read, replaced
from tests.reading.inputs.specimens import ink_fractions, word_fractions

LINE = {
    "description": "Stretch film",
    "sku": "SF-20",
    "quantity": "4000",
    "unit": "MTR",
    "unit_price": "0.25",
    "discount": "20.00",
    "tax_rate": "19",
    "tax": None,
    "amount": "980.00",
}
DATA = {
    "document_type": "invoice",
    "invoice_number": "RE-5120",
    "invoice_date": "2026-03-17",
    "due_date": "2026-04-16",
    "revision_marker": None,
    "vendor_name": "Möller Folien GmbH",
    "vendor_tax_id": "DE136695976",
    "buyer_name": "Havenhandel BV",
    "buyer_tax_id": "NL004495445B01",
    "currency": "EUR",
    "subtotal": "1000.00",
    "discount": "25.00",
    "charges": "45.00",
    "tax": "190.00",
    "rounding": None,
    "total": "1190.00",
    "withholding": None,
    "prepaid_amount": "200.00",
    "amount_due": "990.00",
    "reverse_charge": False,
    "payment_terms": "30 days net",
    "settlement": "transfer",
    "bank_account": "DE89370400440532013000",
    "payment_reference": "RF18539007547034",
    "original_number": None,
    "order_number": "PO-881",
    "shipment_reference": "LS-4402",
    "account_number": "K-7731",
    "period_start": "2026-02-01",
    "period_end": "2026-02-28",
    "line_items": [LINE],
    "tax_lines": [{"rate": "19", "base": "1000.00", "amount": "190.00"}],
}
ZUGFERD_1 = replaced(
    CII,
    {
        "r:CrossIndustryInvoice": "r:CrossIndustryDocument",
        "r:ExchangedDocument": "r:HeaderExchangedDocument",
        "r:SupplyChainTradeTransaction": "r:SpecifiedSupplyChainTradeTransaction",
        "HeaderTrade": "SupplyChainTrade",
        "LineTrade": "SupplyChainTrade",
        "HeaderMonetary": "Monetary",
        "LineMonetary": "Monetary",
        "RateApplicablePercent": "ApplicablePercent",
        "IssuerAssignedID": "ID",
    },
)
ENVELOPED = f"<StandardBusinessDocument><Header/>{UBL.partition('?>')[2]}</StandardBusinessDocument>"
CREDIT_NOTE = replaced(
    UBL, {"<Invoice ": "<CreditNote ", "</Invoice>": "</CreditNote>", "InvoiceLine": "CreditNoteLine"}
).replace("InvoicedQuantity", "CreditedQuantity")
UBL_LINE = re.search("<a:InvoiceLine>.*</a:InvoiceLine>", UBL, re.DOTALL)[0]


def negated(xml):
    return re.sub(r"(?<!Price)(Amount|InvoicedQuantity|CreditedQuantity)([^<>]*>)(?=\d)", r"\1\2-", xml)


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(UBL, id="UBL"),
        pytest.param(CII, id="CII"),
        pytest.param(ZUGFERD_1, id="ZUGFeRD 1"),
        pytest.param(ENVELOPED, id="in a Peppol envelope"),
        pytest.param(UBL.replace("UTF-8", "UTF-16").encode("utf-16"), id="UTF-16"),
        pytest.param(UBL.replace("UTF-8", "ISO-8859-1").encode("latin-1"), id="Latin-1"),
        pytest.param(UBL.replace("ö", "o\u0308"), id="accents apart"),
        pytest.param("\r\n" + re.sub(r">(?=\w)", ">\r\n  ", UBL), id="indented"),
        pytest.param(
            UBL.replace("2026-03-17", "2026-03-17+01:00").replace(">1190<", ">+1190.<"), id="rare forms"
        ),
    ],
)
def test_every_field_is_read_exactly(content):
    reading = read(content)
    assert (data_of(reading), flags_of(reading)) == (DATA, {})
    jsonschema.validate(data_of(reading), schemas.load("invoice_v4"))


@pytest.mark.parametrize(
    "content",
    [CREDIT_NOTE, replaced(CII, {">380<": ">381<"}), negated(UBL)],
    ids=["UBL credit note", "CII type code", "negative invoice"],
)
def test_a_credit_has_its_type_and_positive_amounts(content):
    reading = read(content)
    assert (data_of(reading), flags_of(reading)) == (DATA | {"document_type": "credit_note"}, {})


def test_a_credit_note_names_the_invoice_that_it_adjusts():
    original = "<a:InvoiceDocumentReference><b:ID>RE-4990</b:ID></a:InvoiceDocumentReference>"
    reference = f"<a:BillingReference>{original}</a:BillingReference><a:OrderReference>"
    field = read(replaced(CREDIT_NOTE, {"<a:OrderReference>": reference})).fields["original_number"]
    assert (field.value, field.source.text) == ("RE-4990", "RE-4990")


def test_a_negative_credit_note_is_a_question():
    reading = read(negated(CREDIT_NOTE))
    assert (data_of(reading)["total"], list(flags_of(reading))) == ("1190.00", ["document_type"])


@pytest.mark.parametrize(
    ("changes", "field", "value"),
    [
        ({">380<": ">383<"}, "document_type", "debit_note"),
        ({">380<": ">325<"}, "document_type", "proforma_invoice"),
        ({">380<": ">384<"}, "revision_marker", "Correction"),
        ({">58<": ">59<"}, "settlement", "direct_debit"),
        ({">58<": ">54<"}, "settlement", "card"),
        ({">200<": ">1190<", ">990<": ">0<"}, "settlement", "paid"),
        ({">S<": ">AE<"}, "reverse_charge", True),
        ({">PO-881<": ">NA<"}, "order_number", None),
    ],
)
def test_codes_are_given_their_meaning(changes, field, value):
    assert data_of(read(replaced(UBL, changes)))[field] == value


def test_rounding_of_the_amount_due_leaves_the_total_alone():
    rounding = "<b:PayableRoundingAmount>0.05</b:PayableRoundingAmount><b:PayableAmount>990.05"
    reading = read(replaced(UBL, {"<b:PayableAmount>990": rounding}))
    assert (data_of(reading), flags_of(reading)) == (DATA | {"amount_due": "990.05"}, {})


@pytest.mark.parametrize(
    ("changes", "field", "value", "reason"),
    [
        ({">1190<": ">1290<"}, "total", "1290.00", "total says 1,290.00"),
        ({">990<": ">1990<"}, "amount_due", "1990.00", "less payments is 990"),
        ({">1190<": ">1.190,00<"}, "total", None, "“1.190,00” where a number"),
        ({">1190<": ">1E+999999<"}, "total", None, "where a number"),
        ({"2026-03-17": "03/04/2026"}, "invoice_date", None, "“03/04/2026” where a date"),
        ({"2026-03-17": "2026-02-30"}, "invoice_date", None, "where a date"),
        ({"RE-5120": " "}, "invoice_number", None, "does not state"),
        ({">EUR<": ">Euro<"}, "currency", None, "currency code"),
        ({"0130 00": "0130"}, "bank_account", "DE893704004405320130", "this IBAN"),
        ({"0130 00": "0130 01"}, "bank_account", "DE89370400440532013001", "this IBAN"),
    ],
)
def test_what_is_wrong_in_the_xml_is_flagged_and_never_mended(changes, field, value, reason):
    reading = read(replaced(UBL, changes))
    assert reading.fields[field].value == value
    assert reason in flags_of(reading)[field]


def test_lines_that_do_not_add_up_are_flagged():
    assert "add up to 1,960.00" in flags_of(read(UBL.replace(UBL_LINE, UBL_LINE * 2)))["line_items"]


def test_a_persons_word_on_the_type_stands():
    (reading,) = reader.read(open_file(UBL.encode()), Hints(document_type="proforma_invoice"))
    assert data_of(reading) == DATA | {"document_type": "proforma_invoice"}


def test_each_source_frames_its_value_on_the_drawn_pages():
    file = open_file(UBL.replace(UBL_LINE, UBL_LINE * 120).encode())
    (reading,) = reader.read(file)
    header = [field.source for field in reading.fields.values() if field.value is not None]
    cells = [source for row in reading.fields["line_items"].cells for source in row.values()]
    assert (reading.pages, len(cells), cells[-1].text) == ((1, 3), 120 * 8, "980.00")
    for source in header + cells[::37]:
        page = file.pages()[source.page - 1]
        inside = [
            each for each in page.words if boxes.holds(source.bbox, boxes.middle(page.fractions(each[1:5])))
        ]
        assert " ".join(word.text for word in inside) == source.text
    last = file.pages()[-1]
    assert ink_fractions(file.render(last.number, 100)) == pytest.approx(word_fractions(last), abs=0.005)


@pytest.mark.parametrize(
    ("content", "code", "cause"),
    [
        pytest.param(UBL[:900], "damaged", "line", id="truncated"),
        pytest.param("<catalogue/>", "unsupported", "catalogue", id="other XML"),
        pytest.param("<Invoice><ID>1</ID></Invoice>", "unsupported", "not a UBL", id="a private format"),
        pytest.param("<a>" * 5000 + "</a>" * 5000, "damaged", "depth", id="endless nesting"),
    ],
)
def test_xml_that_is_no_whole_invoice_is_refused(content, code, cause):
    with pytest.raises(Unreadable, match=cause) as caught:
        read(content)
    assert caught.value.code == code


def test_an_entity_never_brings_in_a_local_file(tmp_path):
    (private := tmp_path / "private.txt").write_text("private")
    declared = f'?><!DOCTYPE Invoice [<!ENTITY x SYSTEM "{private.as_uri()}">]>'
    with pytest.raises(Unreadable, match="entities"):
        read(replaced(UBL, {"?>": declared, "RE-5120": "&x;"}))


def test_an_invoice_over_the_line_limit_is_refused():
    with pytest.raises(Unreadable, match="the limit is 20,000"):
        read(UBL.replace(UBL_LINE, "<a:InvoiceLine/>" * limits.MAX_XML_ROWS))
