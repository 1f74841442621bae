"""What is particular to Business Central, against its stand-in."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from aradus.connectors.faults import NoAnswer, OutsideFault
from erp.books import PUSHED, Document, Line, Partner, Product
from erp.business_central import shapes
from erp.business_central.api import Write
from tests.support.erp import Synced

DAY = date(2026, 3, 16)


@pytest.fixture
def books(office, central):
    with central.connect(office).integration.books(central.service.id) as books:
        yield books


@pytest.fixture
def bill(central):
    amounts = {"quantity": Decimal(10_000), "unit_price": Decimal("0.0125"), "amount": Decimal(125)}
    line = Line(description="Labels", account=central.accounts["6100"], tax_code="STANDARD", **amounts)
    heading = {
        "kind": "bill",
        "partner": central.add_supplier("Alder"),
        "number": "o'neil/1",
        "currency": "GBP",
    }
    return Document(**heading, issued_on=DAY, due_on=DAY + timedelta(45), total=Decimal(150), lines=(line,))


def lined(bill, *changes):
    return replace(bill, lines=tuple(replace(bill.lines[0], **each) for each in changes))


def sent(books, document):
    return books.read(document.kind, books.create(document))


@pytest.mark.parametrize("kind", PUSHED)
def test_each_kind_is_created_found_and_revised(books, bill, central, kind):
    partner = books.add("customer", Partner("", "Cedar")) if kind.startswith("sales") else bill.partner
    document = replace(bill, kind=kind, partner=partner)
    draft = sent(books, document)
    assert (draft.number, draft.total, draft.issued_on) == ("O'NEIL/1", 150, DAY)
    assert draft.due_on == (None if kind == "sales_order" else bill.due_on)
    assert (books.find(document), books.drafts(kind)) == ([draft], {draft.id})
    books.update(draft, lined(document, {"quantity": Decimal(400)}, {"description": "x" * 300}), lines=True)
    assert central.documents(kind)[0].amounts == [5, 125]


@pytest.mark.parametrize(
    ("body", "etag", "refusal"),
    [
        ({"totalAmountIncludingTax": 1}, "*", "read-only"),
        ({"paymentReference": "RF18"}, "*", "does not exist"),
        ({"vendorInvoiceNumber": "1" * 36}, "*", "at most 35"),
        ({"vendorInvoiceNumber": "1"}, "", "concurrency token"),
        ({"vendorInvoiceNumber": "1"}, 'W/"0"', "already changed"),
    ],
)
def test_the_stand_in_refuses_what_the_service_does(books, bill, body, etag, refusal):
    path = f"{books.company}/purchaseInvoices({books.create(bill)})"
    with pytest.raises(OutsideFault, match=refusal) as caught:
        books.api.write(Write("PATCH", path, body, etag))
    assert "CorrelationId" not in str(caught.value)


def test_a_duplicate_draft_is_taken_and_only_posting_it_is_refused(books, bill):
    first, second = sent(books, bill), sent(books, bill)
    books.post(first)
    with pytest.raises(OutsideFault, match="already exists for this vendor"):
        books.post(second)
    posted = books.read("bill", first.id)
    assert (posted.state, posted.posted_on, posted.paid, posted.name != first.name) == (
        "posted",
        DAY,
        0,
        True,
    )


def test_an_edit_since_the_draft_was_read_is_not_overwritten(books, bill, central):
    draft = sent(books, bill)
    central.edit(draft.id, price="0.02")
    with pytest.raises(OutsideFault, match="already changed") as caught:
        books.update(draft, bill, lines=True)
    assert (caught.value.passing, central.documents()[0].amounts) == (True, [200])


@pytest.mark.parametrize(
    ("lines", "refusal"),
    [
        ([{}, {"tax_code": "GONE"}], "VAT Posting Setup"),
        ([{}] * 98, "Delete the draft"),
        ([{"account": ""}], "needs an account"),
    ],
)
def test_a_revision_that_is_refused_changes_nothing(books, bill, lines, refusal):
    draft = sent(books, bill)
    with pytest.raises(OutsideFault, match=refusal) as caught:
        books.update(draft, replace(lined(bill, *lines), number="2"), lines=True)
    assert (caught.value.passing, books.read("bill", draft.id)) == (False, draft)


def test_a_long_number_is_refused_and_never_cut(books, bill):
    with pytest.raises(OutsideFault, match="up to 35 characters"):
        books.create(replace(bill, number="9" * 36))


def test_a_bill_with_no_number_is_found_again_by_its_key(books, bill):
    unnumbered = replace(bill, number="", key="ARADUS-1")
    books.create(unnumbered)
    assert [each.key for each in books.find(unnumbered)] == ["ARADUS-1"]


def test_the_approved_account_is_stated_and_what_is_settled_is_not_posted(books, bill, central):
    draft = sent(books, replace(bill, bank_account="NL91ABNA0417164300"))
    assert central.documents()[0].comments == ["Aradus: pay only into NL91ABNA0417164300"]
    central.company.insert(
        "purchaseInvoiceLines", {"documentId": draft.id, "lineType": "Comment", "description": "Seen"}
    )
    books.update(books.read("bill", draft.id), replace(bill, is_settled=True), lines=False)
    assert central.documents()[0].comments == ["Seen", shapes.SETTLED]
    with pytest.raises(OutsideFault, match="together with its payment"):
        books.post(books.read("bill", draft.id))


def test_goods_that_an_order_has_received_are_not_sent_as_items_again(books, bill, central):
    wrap = {"product": central.add_product("Wrap", "PW-1"), "unit": "PCS"}
    draft = sent(books, lined(bill, wrap | {"order_line": "1"}, wrap | {"account": ""}))
    assert [each.product for each in draft.lines] == ["", wrap["product"]]
    with pytest.raises(OutsideFault, match="received twice"):
        books.create(lined(bill, wrap | {"order_line": "1", "account": ""}))


@pytest.mark.parametrize(("country", "group"), [("GB", ""), ("DE", "STANDARD")])
def test_an_untaxed_bill_from_abroad_keeps_the_group_that_reverses_the_charge(books, bill, country, group):
    partner = books.add("supplier", Partner("", "Erle GmbH", country=country))
    draft = sent(books, replace(lined(bill, {"tax_code": ""}), partner=partner))
    assert (draft.total, draft.lines[0].tax_code) == (125, group)


def test_cost_centres_are_set_over_any_default_and_a_draft_that_lacks_them_says_so(books, bill, central):
    north, south = central.centres["NORTH"], central.centres["SOUTH"]
    central.company.default_dimensions[central.accounts["5000"]] = south
    document = lined(
        bill, {"cost_centre": north}, {"cost_centre": north, "account": central.accounts["5000"]}, {}
    )
    assert [each.cost_centre for each in sent(books, document).lines] == [north, north, ""]
    central.service.interfere = lambda method, path: path == "$batch" and ("", 503)
    with pytest.raises(NoAnswer):
        books.create(document)
    assert [each.comments for each in central.documents()] == [[], [shapes.UNFINISHED]]


def test_a_credit_names_its_invoice_once_that_is_posted(books, bill):
    invoice = sent(books, bill)
    credit = replace(bill, kind="credit_note", adjusts=invoice.id)
    assert sent(books, credit).adjusts == ""
    books.post(invoice)
    assert sent(books, credit).adjusts == invoice.id


def test_an_upload_that_was_cut_off_is_finished_and_a_file_is_attached_once(books, bill, central):
    draft = sent(books, bill)
    central.service.interfere = lambda method, path: method == "PATCH" and ("", 504)
    for content in (b"replaced meanwhile", b"one"):
        with pytest.raises(NoAnswer):
            books.attach(draft, "a/b?.pdf", content)
    central.service.interfere = lambda method, path: None
    for content in (b"one", b"one", b"two"):
        books.attach(draft, "a/b?.pdf", content)
    assert central.documents()[0].files == [b"one", b"two"]


def test_a_supplier_or_product_is_added_once(books, central):
    for kind, record in (
        ("supplier", Partner("", "O'Hara " * 20, "GB1")),
        ("product", Product("", "Wrap", "pw-1")),
    ):
        assert books.add(kind, record) == books.add(kind, record)
    assert books.add("supplier", Partner("", "O'Hara " * 20, "GB2"))
    assert len(central.suppliers()) == 2


def test_only_codes_that_a_line_may_have_are_offered(books):
    assert sorted((each.kind, each.code, each.rate) for each in books.codes()) == [
        ("account", "5000", ""),
        ("account", "6100", ""),
        ("cost_centre", "NORTH", ""),
        ("cost_centre", "SOUTH", ""),
        ("tax_code", "STANDARD", "20"),
        ("unit", "PCS", ""),
    ]


def test_a_wrong_secret_and_missing_rights_are_named(office, books, central):
    central.service.denied = {"items"}
    assert [each[:21] for each in books.check()] == ["It cannot read items."]
    with (
        central.connect(office, client_secret="old").integration.books() as other,
        pytest.raises(OutsideFault, match="refused the sign-in"),
    ):
        other.companies()


def test_a_throttled_pull_rests_and_then_goes_on_from_its_page(office, central):
    synced = Synced(office, central).connect()
    central.add_suppliers(25)
    central.service.largest_page, central.service.allowance = 5, 11
    synced.sync()
    pulled = synced.company.links.filter(kind="supplier")
    assert 1 < pulled.count() < 26
    assert synced.erp.rests_until > timezone.now() + timedelta(seconds=30)
    central.service.allowance, central.service.requests = 6000, []
    synced.wait()
    synced.sync()
    assert (pulled.count(), synced.asked()) == (26, [])
    assert 0 < sum(path.endswith("vendors") for _, path in central.service.requests) < 6
