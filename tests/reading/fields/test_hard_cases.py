"""One invoice, changed in the ways that make readers go wrong."""

from dataclasses import replace
from random import Random

import pytest

from pipeline.reading.interpreter import interpret
from pipeline.reading.page import Barcode
from pipeline.reading.results import Hints
from tests.reading.fields.typesetting import read, typeset

IBAN, OTHER_IBAN = "GB82WEST12345698765432", "DE89370400440532013000"
HEADING = "Description                     Qty        Unit price          Amount"
ROWS = """\
Pallet wrap                       2            700.00        1,400.00
Tape                             10             10.00          100.00"""
SUMS = "Subtotal  1,500.00 / VAT 20%  300.00 / Total  £1,800.00"
FOOT = f"www.marlowprint.co.uk    VAT No. GB980780684    IBAN {IBAN}"


def invoice(
    title="Invoice",
    facts="Invoice date: 14 March 2026",
    rows=ROWS,
    sums=SUMS,
    notes="",
    town="Marlow SL7 1AB",
    foot=FOOT,
):
    """Facts and sums are parted by slashes."""
    stacked = "\n".join(" " * 40 + each for each in facts.split(" / "))
    pairs = (each.split("  ") for each in sums.split(" / "))
    summed = "\n".join(f"{caption:>50}{amount:>19}" for caption, amount in pairs)
    return (
        f"^Marlow Print Ltd                                  {title}\n3 Mill Lane\n{town}\n\n"
        f"Bill to:\nQuayside Trading Ltd\n2 Harbour Road\n\n{' ' * 40}Invoice number: INV-4471\n{stacked}\n\n"
        f"{HEADING}\n{rows}\n\n{summed}\n\n{notes}\n~~~\n{foot}\n"
    )


def values(fields, *names):
    return tuple(fields[name].value for name in names)


def flagged(fields):
    return {name for name, field in fields.items() if field.flagged}


def amounts(fields):
    return [row["amount"] for row in fields["line_items"].value]


def test_an_ordinary_invoice_comes_out_with_nothing_flagged():
    fields = read(invoice())
    assert flagged(fields) == set()
    assert values(fields, "vendor_name", "buyer_name", "vendor_tax_id", "bank_account", "settlement") == (
        *("Marlow Print Ltd", "Quayside Trading Ltd", "GB980780684", IBAN, "transfer"),
    )
    assert fields["tax_lines"].value == [{"rate": "20", "base": "1500.00", "amount": "300.00"}]


def test_a_values_box_is_its_own_and_its_text_has_its_label():
    (page,) = pages = typeset(invoice())
    fields = interpret(pages, Hints()).fields
    boxes = {word.text: page.fractions(word[1:5]) for word in page.words}
    assert fields["total"].source[:3] == (1, boxes["£1,800.00"], "Total £1,800.00")
    assert fields["line_items"].cells[0]["unit_price"].bbox == boxes["700.00"]


@pytest.mark.parametrize(
    ("facts", "town", "sign", "day"),
    [
        pytest.param("Date: 03/04/2026 / Due date: 04/25/2026", "", "$", "2026-03-04", id="by another date"),
        pytest.param(
            "Date: 03/04/26 / Due: 03/11/26 / Terms: 7 days", "", "$", "2026-03-04", id="by the terms"
        ),
        pytest.param("Date: 03/04/2026", "Dayton, OH 45401", "$", "2026-03-04", id="by an American address"),
        pytest.param("Date: 03/04/2026", "Marlow SL7 1AB", "£", "2026-04-03", id="by a British address"),
        pytest.param(
            "Order date: 1 May 26 / Date: 3 May 26 / Delivery date: 2 May 26",
            "",
            "£",
            "2026-05-03",
            id="among others",
        ),
    ],
)
def test_the_date_of_issue_is_settled(facts, town, sign, day):
    issued = read(invoice(facts=facts, town=town, sums=SUMS.replace("£", sign), foot=""))["invoice_date"]
    assert (issued.value, issued.flagged) == (day, False)


def test_a_date_that_nothing_settles_is_flagged_with_its_other_reading():
    issued = read(invoice(facts="Date: 03/04/2026", town="", sums=SUMS.replace("£", "$")))["invoice_date"]
    assert "nothing on the page settles it" in issued.reasons[0]
    assert {issued.value, issued.alternatives[0].value} == {"2026-03-04", "2026-04-03"}


def test_a_dollar_sign_with_no_country_is_flagged():
    assert read(invoice(town="", sums=SUMS.replace("£", "$")))["currency"].flagged


@pytest.mark.parametrize("form", ["{}", "-{}", "({})", "{}-", "{} CR"])
def test_a_credit_note_is_positive_however_it_is_printed(form):
    net, tax, total = (form.format(each) for each in ("100.00", "20.00", "120.00"))
    row = f"Tape                             10             10.00{net:>16}"
    fields = read(
        invoice("Credit note", rows=row, sums=f"Subtotal  {net} / VAT 20%  {tax} / Total GBP  {total}")
    )
    assert values(fields, "document_type", "subtotal", "tax", "total") == (
        "credit_note",
        "100.00",
        "20.00",
        "120.00",
    )
    assert amounts(fields) == ["100.00"]


def test_an_invoice_with_a_negative_total_is_a_credit_note_and_a_question():
    fields = read(
        invoice(
            rows="Refund                            1            -50.00          -50.00",
            sums="Total  -£50.00",
        )
    )
    assert values(fields, "document_type", "total") == ("credit_note", "50.00")
    assert fields["document_type"].flagged


@pytest.mark.parametrize(
    ("title", "kind"),
    [("Debit note", "debit_note"), ("Pro forma invoice", "proforma_invoice"), ("Receipt", "receipt")],
)
def test_the_title_tells_the_type(title, kind):
    assert read(invoice(title))["document_type"].value == kind


def test_a_paper_that_is_no_invoice_is_other_and_flagged_unless_a_person_says_what_it_is():
    assert list(fields := read(invoice("Payment Reminder"))) == [
        "document_type",
        "document_number",
        "issue_date",
        "issuer_name",
    ]
    assert (fields["document_type"].value, fields["document_type"].flagged) == ("other", True)
    told = read(invoice("Purchase Order"), document_type="invoice")
    assert (told["document_type"].flagged, told["total"].value) == (False, "1800.00")


@pytest.mark.parametrize(
    ("sums", "expected"),
    [
        (f"{SUMS} / Previous balance  500.00 / Amount due  2,300.00", {"amount_due": "2300.00"}),
        (
            f"{SUMS} / Deposit  -800.00 / Balance due  1,000.00",
            {"prepaid_amount": "800.00", "amount_due": "1000.00"},
        ),
        (f"{SUMS} / Paid  1,800.00 / Amount due  0.00", {"amount_due": "0.00", "settlement": "paid"}),
        (f"{SUMS} / Withholding tax  150.00 / Amount payable  1,650.00", {"withholding": "150.00"}),
        (f"{SUMS} / If paid in 10 days  1,764.00", {"discount": None}),
        ("Subtotal  1,500.00 / VAT  300.02 / Rounding  -0.02 / Total  £1,800.00", {"rounding": "-0.02"}),
        (
            "Subtotal  1,500.00 / VAT 20%  280.00 / VAT 20% on tape  20.00 / Total  £1,800.00",
            {"tax": "300.00"},
        ),
        (
            "Subtotal  1,500.00 / Discount  50.00 / Freight  50.00 / VAT  300.00 / Total  £1,800.00",
            {"tax": "300.00"},
        ),
        ("Subtotal  1,500.00 / Discount  60.00 / VAT  360.00 / Total  £1,800.00", {"discount": "60.00"}),
        ("Subtotal  1,500.00 / Freight  25.00 / VAT  275.00 / Total  £1,800.00", {"charges": "25.00"}),
        (f"{SUMS} / VAT in EUR  351.00", {"tax": "300.00", "currency": "GBP"}),
    ],
)
def test_the_total_is_the_documents_own_and_the_rest_has_its_fields(sums, expected):
    fields = read(invoice(sums=sums))
    assert (fields["total"].value, fields["total"].flagged) == ("1800.00", False)
    assert {name: fields[name].value for name in expected} == expected
    assert amounts(fields) == ["1400.00", "100.00"]


def test_prices_that_include_tax_give_the_net_as_subtotal():
    fields = read(invoice(sums="Total  £1,500.00 / Includes VAT 20%  250.00 / Net  1,250.00"))
    assert values(fields, "subtotal", "tax", "total") == ("1250.00", "250.00", "1500.00")
    assert flagged(fields) == set()


def test_a_total_that_is_only_printed_after_withholding_is_worked_out_and_flagged():
    total = read(
        invoice(sums="Subtotal  1,500.00 / VAT 20%  300.00 / Withholding  225.00 / To pay  £1,575.00")
    )["total"]
    assert (total.value, total.flagged, total.alternatives[0].value) == ("1800.00", True, "1575.00")


def test_the_subtotal_and_tax_are_no_surer_than_their_total():
    fields = read(f"{invoice()}===\n{invoice().replace('INV-4471', 'INV-4472')}")
    assert fields["tax"].flagged
    assert fields["tax"].confidence <= fields["total"].confidence


def test_wrong_sums_are_flagged_and_never_mended():
    random = Random(5)
    for _ in range(40):
        wrong = f"{1800 + random.choice((-1, 1)) * random.randint(2, 20_000) / 100:.2f}"
        fields = read(invoice(sums=SUMS.replace("1,800.00", wrong)))
        assert (fields["total"].value, fields["total"].flagged) == (wrong, True)


def test_rows_over_a_page_break_count_once_and_no_sum_is_a_row():
    carried = f"{'Carried forward':>50}{'1,400.00':>19}"
    first, second = ROWS.splitlines()
    rows = f"{first}\n500 mm, clear\n{carried}\n===\n{HEADING}\n{carried.replace('Carried', 'Brought')}\n{second}"
    fields = read(invoice(rows=rows))
    assert [(row["description"], row["amount"]) for row in fields["line_items"].value] == [
        *(("Pallet wrap 500 mm, clear", "1400.00"), ("Tape", "100.00")),
    ]
    assert not fields["line_items"].flagged


def test_discount_and_freight_rows_with_empty_cells_are_lines():
    rows = f"{ROWS}\nLoyalty discount{'-40.00':>53}\nFreight{'40.00':>62}"
    assert amounts(read(invoice(rows=rows))) == ["1400.00", "100.00", "-40.00", "40.00"]


def test_a_duplicate_page_counts_once_and_a_second_invoice_is_flagged():
    assert flagged(twice := read(f"{invoice()}===\n{invoice('Invoice (Duplicate)')}")) == set()
    assert amounts(twice) == ["1400.00", "100.00"]
    second = read(f"{invoice()}===\n{invoice().replace('INV-4471', 'INV-4472')}")
    assert "Page 2 has another number, INV-4472" in " ".join(second["total"].reasons)


@pytest.mark.parametrize("number", ["inv 1001", "FV 12/03/2026", "2026 / 17", "123 456 789", "QXWMTRBA"])
def test_a_number_is_read_whole(number):
    assert read(invoice().replace("INV-4471", number))["invoice_number"].value == number


def test_references_and_terms_have_their_own_fields():
    facts = (
        "Date: 14 March 2026 / Your order: PO-771 / Customer no: C-12 / B/L No. MF26771 / Terms: 30 days net"
    )
    fields = read(invoice(facts=f"{facts} / Period: 1 Feb 2026 - 28 Feb 2026 / Revision 2"))
    names = (
        "order_number",
        "account_number",
        "shipment_reference",
        "payment_terms",
        "period_end",
        "revision_marker",
    )
    assert values(fields, *names) == ("PO-771", "C-12", "MF26771", "30 days net", "2026-02-28", "Revision 2")


def test_a_credit_note_names_the_invoice_that_it_adjusts():
    fields = read(invoice("Credit note", facts="Credit note no: CN-9 / Date: 14 March 2026"))
    assert values(fields, "invoice_number", "original_number") == ("CN-9", "INV-4471")


@pytest.mark.parametrize(("note", "value"), [("Reverse charge applies.", True), ("Reverse charge: No", None)])
def test_reverse_charge_is_read_unless_it_is_denied(note, value):
    assert read(invoice(sums="Total  £1,500.00", notes=note))["reverse_charge"].value is value


def test_an_own_entity_tells_the_buyer_from_the_issuer():
    page = """
        Alder Foods Ltd                 Birch Mills Ltd
        1 Dock Road                     2 Mill Lane

        Invoice 7
        Total  £5.00
    """
    assert values(read(page, own_names=("Alder Foods",)), "vendor_name", "buyer_name") == (
        "Birch Mills Ltd",
        "Alder Foods Ltd",
    )
    assert read(invoice(), own_names=("Marlow Print",))["vendor_name"].value == "Marlow Print Ltd"


def test_the_only_name_on_a_page_is_not_accepted_as_the_issuer():
    assert read("Quayside Trading Ltd\n2 Harbour Road\nj.doe@quayside.com\n\nInvoice 7\nTotal  £5.00")[
        "vendor_name"
    ].flagged


def test_the_buyers_own_account_for_a_direct_debit_is_never_the_bank_account():
    notes = f"We will collect by direct debit from your account\nIBAN {OTHER_IBAN}"
    assert values(read(invoice(notes=notes)), "bank_account", "settlement") == (IBAN, "direct_debit")
    assert read(invoice(notes=notes, foot=""))["bank_account"].value is None


def test_wrong_check_digits_are_flagged():
    fields = read(invoice(foot=FOOT.replace("GB82", "GB83").replace("780684", "780685")))
    assert flagged(fields) == {"bank_account", "vendor_tax_id"}


@pytest.mark.parametrize(
    ("iban", "amount", "doubted"),
    [(IBAN, "1800.00", set()), (OTHER_IBAN, "1800", {"bank_account"}), (IBAN, "18.00", {"total"})],
)
def test_a_payment_code_gives_the_reference_and_must_agree_with_the_page(iban, amount, doubted):
    (page,) = typeset(invoice())
    page.barcodes = [
        Barcode(
            f"BCD\n002\n1\nSCT\n\nMarlow Print Ltd\n{iban}\nGBP{amount}\n\nRF18539007547034", (0, 0, 9, 9)
        )
    ]
    fields = interpret([page], Hints()).fields
    assert values(fields, "bank_account", "payment_reference") == (iban, "RF18539007547034")
    assert flagged(fields) - {"subtotal", "tax"} == doubted


def test_print_that_could_not_be_read_is_a_reason_to_flag():
    (page,) = typeset(invoice())
    page.doubts = ["2 lines could not be read."]
    assert interpret([page], Hints()).fields["line_items"].reasons == page.doubts


@pytest.mark.parametrize(
    ("sharper", "total", "is_flagged"), [("£1,800.00", "1800.00", False), ("£1,300.00", "1300.00", True)]
)
def test_a_scanned_total_that_fails_its_sum_is_read_again(sharper, total, is_flagged):
    def reread(page, box):
        inside = (word for word in page.words if box[0] <= word.x0 < box[2] and word.y0 == box[1])
        return [word._replace(text=word.text.replace("£1,300.00", sharper)) for word in inside]

    field = interpret(
        typeset(invoice(sums=SUMS.replace("1,800", "1,300")), ocr=True), Hints(), reread
    ).fields["total"]
    assert (field.value, field.flagged) == (total, is_flagged)
    assert (field.first_pass.value, field.first_pass.flagged) == ("1300.00", True)


def test_a_scan_whose_checks_agree_is_not_read_again():
    crops = []
    interpret(typeset(invoice(), ocr=True), Hints(), lambda page, box: crops.append(box))
    assert crops == []


def test_any_jumble_of_an_invoices_words_is_read_without_error():
    random, (page,) = (
        Random(7),
        typeset(invoice(notes="( ) - : / % # © 0 00,0 1e9 No. To For ₹ 99999999999999.99")),
    )
    for _ in range(150):
        kept = random.sample(page.words, random.randrange(len(page.words)))
        words = [
            word._replace(text=random.choice(page.words).text) if random.random() < 0.4 else word
            for word in kept
        ]
        fields = interpret([replace(page, words=words, ocr=random.random() < 0.5)], Hints()).fields
        assert all(0 <= field.confidence <= 1 for field in fields.values())


@pytest.mark.parametrize(
    ("printed", "price", "amount", "quantity"),
    [("2.500", "1,137", "2,843", "2.5"), ("4.000", "1,137", "4,548", "4"), ("2.500", "12", "30.000", "2500")],
)
def test_beside_yen_the_amount_says_whether_a_quantity_has_decimals(printed, price, amount, quantity):
    rows = f"Safety boots                  {printed}{price:>18}  {amount:>14}"
    text = invoice(rows=rows, sums=f"Subtotal  {amount} / Total  JPY {amount}", foot="")
    assert read(text)["line_items"].value[0]["quantity"] == quantity


@pytest.mark.parametrize(
    ("printed", "found"), [("T8808113271045", "T8808113271045"), ("T7808113271045", None)]
)
def test_a_japanese_registration_number_is_a_tax_id_if_its_check_digit_holds(printed, found):
    assert read(invoice(foot=f"Registration No.: {printed}"))["vendor_tax_id"].value == found
