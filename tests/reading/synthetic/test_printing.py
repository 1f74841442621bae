import datetime
import re
from dataclasses import replace
from decimal import Decimal
from itertools import combinations

import numpy as np
import pymupdf
import pytest
import zxingcpp

from pipeline.reading.synthetic import (
    Layout,
    Line,
    Noise,
    Paper,
    generate,
    invent_paper,
    invent_party,
    render,
    scan,
)
from pipeline.reading.synthetic.notation import Notation

CODES = (
    *("invoice_number", "vendor_name", "buyer_name", "vendor_tax_id", "buyer_tax_id", "bank_account"),
    *("order_number", "shipment_reference", "account_number", "payment_reference"),
)
AMOUNTS = ("subtotal", "discount", "charges", "rounding", "total", "withholding", "amount_due")


@pytest.fixture(scope="module")
def cases():
    return list(generate(150, seed=11))


def pages_of(rendered):
    return list(pymupdf.open(stream=rendered.content))


def text_of(rendered):
    return "\n".join(page.get_text() for page in pages_of(rendered))


def squeezed(text):
    return "".join(text.casefold().split())


def test_every_gold_value_is_on_the_page(cases):
    for case in cases:
        gold, notation = case.rendered.gold, case.layout.notation
        amounts = [gold[name] for name in AMOUNTS if isinstance(gold.get(name), str)]
        amounts += [row["amount"] for row in gold["line_items"]]
        days = [
            datetime.date.fromisoformat(gold[name]) for name in ("invoice_date", "due_date") if name in gold
        ]
        expected = [
            *(gold[name] for name in CODES if name in gold),
            case.paper.revision_marker or "",
            *(notation.number(abs(Decimal(amount))) for amount in amounts),
            *(notation.date(day, case.layout.language) for day in days),
        ]
        text = squeezed(text_of(case.rendered))
        assert [value for value in expected if squeezed(value) not in text] == [], case.name


def test_no_text_leaves_the_page_or_runs_into_other_text(cases):
    for case in cases[:80]:
        for page in pages_of(render(replace(case.paper, stamp=None), case.layout)):
            spans = [span["bbox"] for span in page.get_texttrace()]
            assert all(page.rect.contains(box) for box in spans), case.name
            clashes = [
                (a, b)
                for a, b in combinations(spans, 2)
                if min(a[2], b[2]) - max(a[0], b[0]) > 0.5 and min(a[3], b[3]) - max(a[1], b[1]) > 2
            ]
            assert clashes == [], case.name


def test_what_a_paper_leaves_out_is_labelled_absent():
    plain, ordered = render(Paper()), render(Paper(order_number="PO-7"))
    assert plain.expected["order_number"] is None
    assert ordered.expected["order_number"] == "PO-7"


@pytest.mark.parametrize(
    ("changes", "gold"),
    [
        pytest.param({}, {"subtotal": "100.00", "tax": "20.00", "total": "120.00"}, id="one rate"),
        pytest.param({"prices_include_tax": True}, {"subtotal": "83.33", "total": "100.00"}, id="inclusive"),
        pytest.param({"reverse_charge": True}, {"tax": "0.00", "reverse_charge": True}, id="reverse charge"),
        pytest.param({"discount": 10, "charges": 5}, {"tax": "19.00", "total": "114.00"}, id="adjusted"),
        pytest.param({"withholding_percent": 15}, {"total": "120.00", "amount_due": "105.00"}, id="withheld"),
        pytest.param(
            {"prepaid": 50, "previous_balance": 7}, {"amount_due": "77.00"}, id="deposit and arrears"
        ),
        pytest.param({"settlement": "paid"}, {"total": "120.00", "amount_due": "0.00"}, id="paid"),
        pytest.param({"tax_rate": "8.12", "cash_rounding": "0.05"}, {"rounding": "-0.02"}, id="rounded"),
        pytest.param({"currency": "JPY"}, {"total": "120"}, id="yen"),
        pytest.param({"currency": "BHD"}, {"total": "120.000"}, id="dinar"),
        pytest.param({"misprint": "total"}, {"subtotal": "100.00", "total": "210.00"}, id="wrong total"),
        pytest.param(
            {"misprint": "subtotal"}, {"subtotal": "190.00", "total": "228.00"}, id="wrong subtotal"
        ),
        pytest.param(
            {"lines": [Line("Tea", 1, 100, tax_rate=5), Line("Cups", 1, 50)]},
            {
                "tax": "15.00",
                "tax_lines": [{"rate": "20", "amount": "10.00"}, {"rate": "5", "amount": "5.00"}],
            },
            id="two rates",
        ),
    ],
)
def test_a_paper_built_by_hand_adds_itself_up(changes, gold):
    printed = render(replace(Paper(lines=[Line("Bolts", 8, "12.50")]), **changes)).gold
    assert {name: printed[name] for name in gold} == gold


@pytest.mark.parametrize(
    ("notation", "written"),
    [
        (Notation(), "-EUR 1,234,567.50"),
        (
            Notation(numbers="1.234,56", currency="symbol", currency_first=False, negative="{}-"),
            "1.234.567,50- €",
        ),
        (Notation(numbers="1'234.56", negative="({})"), "(EUR 1'234'567.50)"),
        (Notation(numbers="1,23,456.78", currency="symbol"), "-€12,34,567.50"),
        (Notation(numbers="1234,56", negative="{} CR"), "EUR 1234567,50 CR"),
    ],
)
def test_money_is_written_in_the_issuers_style(notation, written):
    assert notation.money(Decimal("-1234567.50"), "EUR") == written


def test_a_credit_note_printed_negative_keeps_a_positive_gold():
    rendered = render(Paper(document_type="credit_note"), Layout(negative_credit=True))
    assert "-GBP 552.00" in text_of(rendered)
    assert rendered.gold["total"] == "552.00"


def test_a_long_table_repeats_its_heading_and_carries_its_sum_forward():
    paper = Paper(lines=[Line(f"Part {number}", 1, 1) for number in range(200)])
    pages = [page.get_text() for page in pages_of(render(paper, Layout(carry_forward=True)))]
    assert re.findall(r"Part (\d+)", "".join(pages)) == [str(number) for number in range(200)]
    assert "Description" in pages[1]
    assert f"Brought forward\n{pages[0].count('Part')}.00" in pages[1]


def test_tax_within_an_indian_state_is_split_in_two():
    supplier = invent_party(1, "IN")
    paper = Paper(supplier=supplier, buyer=replace(supplier, name="Mehta LLP"), currency="INR", tax_rate=18)
    rendered = render(paper)
    assert "CGST @ 9%:\n41.40\nSGST @ 9%:\n41.40" in text_of(rendered)
    assert rendered.gold["tax"] == "82.80"


def test_made_up_labels_change_the_words_and_not_the_values():
    real, strange = render(Paper()), render(Paper(), Layout(made_up_labels=True))
    labels = re.compile("Invoice number|Invoice date|Bill to|Description|Subtotal|Total|VAT")
    assert len(set(labels.findall(text_of(real)))) == 7
    assert labels.findall(text_of(strange)) == []
    assert strange.gold == real.gold


@pytest.mark.parametrize(("country", "currency", "header"), [("DE", "EUR", "BCD"), ("CH", "CHF", "SPC")])
def test_a_payment_code_carries_the_account_and_the_amount(country, currency, header):
    paper = Paper(supplier=invent_party(1, country), currency=currency, payment_reference="RF18539007547034")
    pixmap = pages_of(render(paper, Layout(qr_code=True)))[-1].get_pixmap(dpi=150, colorspace="gray")
    [code] = zxingcpp.read_barcodes(np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, -1))
    lines = code.text.split("\n")
    assert lines[0] == header
    assert {paper.supplier.bank_account, "RF18539007547034"} <= set(lines)
    assert "552.00" in code.text


def test_a_till_receipt_is_as_long_as_what_was_bought():
    papers = (invent_paper(1, document_type="receipt", line_count=count) for count in (2, 30))
    [short], [long] = (pages_of(render(paper, Layout(till=True))) for paper in papers)
    assert short.rect.width == long.rect.width < 250
    assert long.rect.height > short.rect.height + 200


def test_a_scan_has_the_same_gold_and_no_text():
    digital = render(Paper())
    scanned = scan(digital, Noise(dpi=72, rotation=90, skew=1, blur=0.5, grain=4))
    [page] = pages_of(scanned)
    assert (page.get_text(), scanned.gold) == ("", digital.gold)
    assert page.rect.width > page.rect.height
    assert scan(digital, Noise(dpi=72), as_image=True).content.startswith(b"\xff\xd8")
