"""One review teaches a layout whose labels no vocabulary knows."""

import json
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pymupdf
import pytest

from pipeline.reading import reader
from pipeline.reading.inputs import open_file
from pipeline.reading.interpreter import interpret
from pipeline.reading.memory.learning import learn
from pipeline.reading.memory.recalling import with_memory
from pipeline.reading.memory.template import Anchor, Rule, Template
from pipeline.reading.results import Hints
from pipeline.reading.synthetic import Layout, Line, Paper, invent_party, render
from pipeline.reading.synthetic.content import BUYER, SUPPLIER
from pipeline.reading.synthetic.notation import Notation
from tests.support.series import corrections

ODD = Layout(made_up_labels=True)
FIRST = Paper(order_number="PO-7001", due_date=date(2026, 4, 15))
NEXT = replace(
    FIRST,
    number="INV-1042",
    order_number="PO-7113",
    date=date(2026, 4, 20),
    due_date=date(2026, 5, 20),
    lines=[Line("Strapping", 3, "19.90"), Line("Edge guards", 40, "0.35"), Line("Tape", 12, "2.10")],
)
OTHER_ACCOUNT = "GB33BUKB20201555555555"


def pages_of(paper, layout=ODD):
    return open_file(render(paper, layout).content).pages()


def taught(paper=FIRST, layout=ODD, earlier=None, **typed):
    pages = pages_of(paper, layout)
    told = interpret(pages, Hints(document_type=paper.document_type))
    values = {name: each.value for name, each in told.fields.items()}
    values |= corrections(values, render(paper, layout).expected) | typed
    stored = json.dumps(learn(pages, values, interpret(pages, Hints()), earlier).as_json())
    return Template.from_json(json.loads(stored), key="layout")


def recalling(*templates):
    return Hints(recall=lambda keys: [each for each in templates if keys & set(each.keys)])


def read(paper, *templates, layout=ODD):
    return reader.read(open_file(render(paper, layout).content), recalling(*templates))[0]


def flagged(reading):
    return {name for name, each in reading.fields.items() if each.flagged}


def wrong(reading, paper, layout=ODD):
    accepted = {name: each.value for name, each in reading.fields.items() if not each.flagged}
    return corrections(accepted, render(paper, layout).expected)


@pytest.fixture(scope="module")
def template():
    return taught()


def test_the_next_invoice_is_read_whole_with_its_places(template):
    reading = read(NEXT, template)
    assert flagged(read(NEXT))
    assert (flagged(reading), wrong(reading, NEXT)) == (set(), {})
    assert "PO-7113" in reading.fields["order_number"].source.text
    assert reading.fields["line_items"].cells[2]["amount"].text == "25.20"


def test_a_table_over_several_pages_is_read_after_a_short_one_was_taught():
    layout = replace(ODD, carry_forward=True, footer=True)
    long = replace(NEXT, lines=[Line(f"Carton, size {n}", n, "1.40") for n in range(1, 80)])
    reading = read(long, taught(layout=layout), layout=layout)
    assert (flagged(reading), wrong(reading, long, layout)) == (set(), {})


def test_taxes_at_several_rates_are_added_after_one_rate_was_taught(template):
    paper = replace(NEXT, lines=[Line("Tape", 12, "2.10"), Line("Manual", 1, "30.00", tax_rate=5)])
    reading = read(paper, template)
    assert (reading.fields["tax"].value, wrong(reading, paper)) == ("6.54", {})


def test_the_order_of_day_and_month_is_remembered():
    layout = replace(ODD, notation=Notation(dates="MM/dd/yyyy"))
    paper = replace(NEXT, date=date(2026, 4, 5), due_date=date(2026, 5, 6))
    field = read(paper, taught(layout=layout), layout=layout).fields["invoice_date"]
    assert (field.value, field.flagged) == ("2026-04-05", False)


@pytest.mark.parametrize(
    "changes",
    [
        pytest.param({}, id="another tax id"),
        pytest.param({"tax_id": None}, id="no tax id"),
        pytest.param({"tax_id": SUPPLIER.tax_id}, id="a sister under one tax id"),
        pytest.param({"name": SUPPLIER.name}, id="a namesake"),
        pytest.param({"bank_account": SUPPLIER.bank_account}, id="the same factor's account"),
    ],
)
def test_another_user_of_the_same_package_gets_nothing_of_the_first(template, changes):
    paper = replace(NEXT, supplier=replace(invent_party(5, "GB"), **changes))
    assert read(paper, template) == read(paper)


def test_a_supplier_with_no_tax_id_is_not_taken_for_the_issuer_where_it_is_only_mentioned():
    ours = replace(SUPPLIER, tax_id=None)
    template = taught(replace(FIRST, supplier=ours))
    theirs = replace(NEXT, supplier=replace(invent_party(5, "GB"), tax_id=None), ship_to=ours)
    assert read(replace(NEXT, supplier=ours), template).layout
    assert not read(theirs, template).layout


def test_each_of_two_suppliers_in_one_layout_is_read_by_its_own_template(template):
    other = invent_party(5, "GB")
    both = template, taught(replace(FIRST, supplier=other))
    for paper in (NEXT, replace(NEXT, supplier=other)):
        reading = read(paper, *both)
        assert (flagged(reading), wrong(reading, paper)) == (set(), {})


def test_a_misread_name_is_put_right_when_the_tax_id_is_there(template):
    (page,) = pages_of(NEXT)
    words = [each._replace(text="A1dor") if each.text == "Alder" else each for each in page.words]
    pages = [replace(page, words=words, ocr=True)]
    reading = with_memory(pages, interpret(pages, Hints()), recalling(template))
    assert (reading.layout, reading.fields["vendor_name"].value) == ("layout", SUPPLIER.name)


@pytest.mark.parametrize("account", [OTHER_ACCOUNT, "40118822", None])
def test_a_changed_bank_account_is_never_replaced_by_the_remembered_one(template, account):
    field = read(replace(NEXT, supplier=replace(SUPPLIER, bank_account=account)), template).fields[
        "bank_account"
    ]
    assert field.value != SUPPLIER.bank_account
    assert field.flagged or field.value == account


def test_a_new_account_in_a_note_is_flagged_though_the_old_one_is_still_printed(template):
    field = read(replace(NEXT, notes=(f"From now on use {OTHER_ACCOUNT}",)), template).fields["bank_account"]
    assert field.flagged
    assert OTHER_ACCOUNT in " ".join(field.reasons)


@pytest.mark.parametrize("tax_rate", [Decimal(20), None])
@pytest.mark.parametrize("misprint", ["total", "subtotal"])
def test_sums_are_still_checked_and_never_mended(misprint, tax_rate):
    paper = replace(NEXT, misprint=misprint, tax_rate=tax_rate)
    reading = read(paper, taught(replace(FIRST, tax_rate=tax_rate)))
    assert misprint in flagged(reading)
    assert not wrong(reading, paper)


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"shipment_reference": "SH-20481"}, "shipment_reference"),
        ({"cash_rounding": "0.05"}, "rounding"),
        ({"discount": 5}, "discount"),
    ],
)
def test_a_field_known_to_be_absent_is_asked_when_a_new_label_appears(template, changes, field):
    assert field in flagged(read(replace(NEXT, **changes), template))


def test_another_of_our_companies_is_not_given_the_remembered_buyers_name(template):
    paper = replace(NEXT, buyer=replace(BUYER, name="Marlow Trading North Ltd", tax_id=None), ship_to=BUYER)
    field = read(paper, template).fields["buyer_name"]
    assert field.flagged or field.value == "Marlow Trading North Ltd"


def test_a_confident_disagreement_with_the_reader_is_flagged_with_both_values():
    template = taught(layout=Layout())
    template.rules["invoice_number"] = template.rules["order_number"]
    field = read(NEXT, template, layout=Layout()).fields["invoice_number"]
    assert (field.flagged, field.value, field.alternatives[0].value) == (True, "PO-7113", "INV-1042")


def test_a_confident_mistake_that_a_person_overruled_is_not_asked_again():
    template = taught(layout=Layout(), invoice_number="PO-7001")
    field = read(NEXT, template, layout=Layout()).fields["invoice_number"]
    assert (field.value, field.flagged) == ("PO-7113", False)


def test_a_typed_value_that_is_not_printed_is_never_repeated():
    field = read(NEXT, taught(payment_reference="PHONED-IN-77")).fields["payment_reference"]
    assert field.value is None


def test_one_paid_invoice_does_not_make_the_next_one_paid():
    assert read(NEXT, taught(settlement="paid")).fields["settlement"].value != "paid"


@pytest.mark.parametrize("marker", [None, "Revision 2", "Corrected"])
def test_a_reviewed_revision_leaves_later_marks_to_the_reader(marker):
    template = taught(replace(FIRST, revision_marker="Revision 2"), Layout())
    paper = replace(NEXT, revision_marker=marker)
    reading = read(paper, template, layout=Layout())
    assert "revision_marker" not in template.rules
    assert (flagged(reading), reading.fields["revision_marker"].value) == (set(), marker)


def test_a_credit_note_in_the_invoices_layout_stays_a_credit_note(template):
    assert read(replace(NEXT, document_type="credit_note"), template).document_type == "credit_note"


def test_a_new_layout_is_noticed_and_what_used_to_be_wrong_is_asked(template):
    reading = read(NEXT, template, layout=replace(ODD, seed=9))
    assert (reading.layout, reading.misfit[0]) == ("", "layout")
    assert set(template.overruled) <= flagged(reading)


def test_a_second_review_drops_a_label_that_was_right_by_chance():
    first = taught(replace(FIRST, delivery_date=FIRST.date))
    later = replace(NEXT, delivery_date=date(2026, 4, 17))
    assert "invoice_date" in flagged(read(later, first))
    assert not flagged(read(later, taught(later, earlier=first)))


def test_a_template_survives_being_stored():
    template = Template("invoice", {"total": Rule([Anchor("right", "sum", 1)]), "due_date": Rule()})
    assert Template.from_json(json.loads(json.dumps(template.as_json()))) == template


def test_a_rounding_printed_with_no_sign_gets_the_one_that_adds_up():
    def rounded(price):
        return replace(NEXT, cash_rounding=1, lines=[Line("Tape", 2, price)])

    (page,) = pages_of(rounded("10.10"))
    pages = [
        replace(
            page, words=[each._replace(text="0.24") if each.text == "-0.24" else each for each in page.words]
        )
    ]
    assert pages != [page]
    field = with_memory(pages, interpret(pages, Hints()), recalling(taught(rounded("10.30")))).fields[
        "rounding"
    ]
    assert (field.value, field.flagged) == ("-0.24", False)


def test_taxes_by_rate_are_listed_though_the_reviewed_invoice_had_none():
    reading = read(NEXT, taught(replace(FIRST, tax_rate=0), tax_lines=[]))
    assert (flagged(reading), wrong(reading, NEXT)) == (set(), {})


def test_new_columns_for_quantity_and_price_are_not_dropped_unseen():
    layout = replace(ODD, amounts_only=True)
    template = taught(replace(FIRST, lines=[Line("Audit", 1, "90.00"), Line("Travel", 1, "12.00")]), layout)
    paper = replace(
        NEXT, lines=[Line("Audit", 1, "80.00", unit="day"), Line("Travel", 1, "14.00", discount_percent=5)]
    )
    assert "line_items" not in wrong(read(paper, template, layout=layout), paper, layout)


def read_words(words, template, paper=NEXT, **changes):
    """Reads the paper after `words` has changed what its one page prints."""
    (page,) = pages_of(paper)
    pages = [replace(page, words=words(page.words), **changes)]
    return with_memory(pages, interpret(pages, Hints()), recalling(template))


def test_a_value_is_found_when_the_gap_to_its_label_closes(template):
    def close_up(words):
        at = next(n for n, each in enumerate(words) if each.text == "PO-7113")
        label = max((w for w in words if w.y0 == words[at].y0 and w.x1 < words[at].x0), key=lambda w: w.x1)
        moved = words[at]._replace(x0=label.x1 + 2, x1=label.x1 + 40)
        return [*words[:at], moved, *words[at + 1 :]]

    assert template.rules["order_number"].anchors[0].way == "right"
    field = read_words(close_up, template).fields["order_number"]
    assert (field.value, field.flagged) == ("PO-7113", False)


def test_a_value_that_cannot_be_read_beside_its_label_is_not_taken_for_absent():
    layout = replace(ODD, notation=Notation(dates="MM/dd/yyyy"))
    (page,) = pages_of(NEXT, layout)
    words = [each._replace(text="05/2O/2O26") if each.text == "05/20/2026" else each for each in page.words]
    pages = [replace(page, words=words)]
    reading = with_memory(pages, interpret(pages, Hints()), recalling(taught(layout=layout)))
    assert (reading.layout, reading.fields["due_date"].flagged) == ("layout", True)


def test_a_confirmed_tax_id_with_false_check_digits_holds_in_that_suppliers_other_layouts_only():
    sample = replace(SUPPLIER, tax_id="GB123456789")
    template, other = taught(replace(FIRST, supplier=sample), Layout()), Layout(seed=9)
    template.rules["vendor_name"] = replace(template.rules["vendor_name"], place=(0.9, 0.9), over="")

    def is_asked(supplier, *templates):
        return "vendor_tax_id" in flagged(read(replace(NEXT, supplier=supplier), *templates, layout=other))

    assert is_asked(sample)
    assert not is_asked(sample, template)
    assert is_asked(replace(sample, name="Birch Cartons Ltd"), template)
    assert is_asked(replace(sample, tax_id="GB123456788"), template)


def test_a_line_that_was_no_row_before_is_left_out_only_if_the_rest_then_adds_up(template):
    levy = Line("Included levy", 1, "4.20")
    knowing = replace(template, asides=["included levy"])
    charged = replace(NEXT, lines=[*NEXT.lines, levy])
    assert len(read(charged, knowing).fields["line_items"].value) == 4
    sums = {"103.10": "98.90", "20.62": "19.78", "123.72": "118.68"}

    def included(words):
        return [each._replace(text=sums.get(each.text.lstrip("£"), each.text)) for each in words]

    assert "line_items" in flagged(read_words(included, template, charged))
    field = read_words(included, knowing, charged).fields["line_items"]
    assert (len(field.value), field.flagged) == (3, False)


def test_a_layout_confirmed_to_have_no_lines_is_asked_again_only_beside_a_new_amount():
    def without_rows(paper):
        (page,) = pages_of(paper)
        names = {line.description.split()[0] for line in paper.lines}
        rows = {round(each.y1) for each in page.words if each.text in names}
        return [replace(page, words=[each for each in page.words if round(each.y1) not in rows])]

    pages = without_rows(FIRST)
    own = interpret(pages, Hints())
    values = {name: each.value for name, each in own.fields.items()}
    values |= corrections(values, render(FIRST, ODD).expected) | {"line_items": []}
    hints = recalling(learn(pages, values, own))
    for notes, is_asked in (((), False), (("Crate hire 14.50",), True)):
        pages = without_rows(replace(NEXT, notes=notes))
        field = with_memory(pages, interpret(pages, Hints()), hints).fields["line_items"]
        assert (field.value, field.flagged) == ([], is_asked)


def test_a_reviewer_who_looks_only_at_flagged_fields_teaches_those_under_unknown_labels_too():
    first, later = (replace(each, account_number="18511") for each in (FIRST, NEXT))
    shown = read(first).fields
    values = {name: each.value for name, each in shown.items()}
    typed = corrections(values, render(first, ODD).expected)
    values |= {name: value for name, value in typed.items() if shown[name].flagged}
    pages = pages_of(first)
    reading = read(later, learn(pages, values, interpret(pages, Hints())))
    assert (flagged(reading), wrong(reading, later)) == (set(), {})
    assert "shipment_reference" not in flagged(read(FIRST, layout=Layout()))


def test_the_buyers_account_on_a_direct_debit_is_not_taken_for_the_issuers():
    note = f"Direct debit from your account {OTHER_ACCOUNT}"
    paper = replace(NEXT, supplier=replace(SUPPLIER, bank_account=None), settlement=None, notes=(note,))
    field = read(paper, taught(layout=Layout()), layout=Layout()).fields["bank_account"]
    assert (field.value, field.flagged) == (None, False)


@pytest.mark.parametrize("terms", ["Payment by T/T within 60 days", "Payment by T/T within 30 days"])
def test_terms_that_move_with_the_table_are_not_lost(terms):
    def printed(text, top):
        document = pymupdf.open(stream=render(Paper(due_date=None), Layout()).content)
        document[0].insert_text((60, top), text, fontsize=9)
        return open_file(document.tobytes())

    pages = printed("Payment by T/T within 60 days", 560).pages()
    unaided = interpret(pages, Hints())
    template = learn(pages, {name: each.value for name, each in unaided.fields.items()}, unaided)
    field = reader.read(printed(terms, 640), recalling(replace(template, key="layout")))[0].fields[
        "payment_terms"
    ]
    assert (field.value, field.flagged) == (terms, False)
