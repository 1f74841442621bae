from dataclasses import replace

from django.core.files.uploadedfile import SimpleUploadedFile

from aradus.tenancy.actors import Role
from pipeline.learning import teaching, templates
from pipeline.learning.editing import TemplateForm
from pipeline.learning.models import Layout, Tally
from pipeline.runs.case import Case
from tests.learning.specimens import ODD, invoice, reviewed
from tests.support import series
from tests.support.races import meet_before, together


def test_after_one_review_nine_in_ten_later_invoices_need_none_and_none_is_wrong(office):
    results = [each for files in series.generated(8, 5, seed=2027) for each in series.follow(office, files)]
    assert [wrong for _, wrong in results if wrong] == []
    assert sum(not flagged for flagged, _ in results) >= 0.9 * len(results) > 0


def test_a_template_is_a_version_of_the_suppliers_policy_and_the_next_bill_needs_nobody(office):
    supplier = office.know_the_usual_parties()
    reviewed(office, 1)
    item, policy = office.take_in(invoice(2)[0]), Layout.objects.get().policy
    assert (policy.policy_type, policy.counterparty_id) == ("template", supplier.id)
    assert (item.status, Case(item).scope.layout) == ("submitted", policy.layout)


def test_nothing_learned_in_one_organization_reaches_another(offices):
    first, second = offices
    with second.entered():
        before = Case(second.take_in(invoice(2)[0])).fields
    with first.entered():
        reviewed(first, 1)
        assert not Case(first.take_in(invoice(2)[0])).flagged
        layout = Layout.objects.get()
    with second.entered():
        item = second.take_in(invoice(2, notes=("Sent again",))[0])
        confidences = [
            {name: each.proposal.confidence for name, each in fields.items()}
            for fields in (before, Case(item).fields)
        ]
        assert (item.document.layout, confidences[0]) == ("", confidences[1])
        assert Case(item).flagged
        assert not Tally.objects.exists()
    stranger, address = second.console(), f"/pipeline/layout/{layout.id}/"
    assert {stranger.post(address + each).status_code for each in ("", "test/", "switch/")} == {404}
    assert all("Alder" not in stranger.get(each).text for each in ("/pipeline/layout/", "/pipeline/tally/"))


def test_a_template_that_stops_fitting_is_shown_and_the_new_layout_is_learned_beside_it(office):
    reviewed(office, 1)
    redesigned = replace(ODD, seed=9)
    content, expected = invoice(2, redesigned)
    item = office.take_in(content)
    assert "Did not fit the last document" in office.console().get("/pipeline/layout/").text
    series.review(office, item, expected)
    for serial, layout in ((3, redesigned), (4, ODD)):
        content, expected = invoice(serial, layout)
        assert series.judge(office.take_in(content), expected) == ([], [])
    assert [each.state for each in Layout.objects.all()] == ["In use", "In use"]


def test_a_template_that_is_switched_off_is_neither_used_nor_taught_again(office):
    reviewed(office, 1)
    templates.switch(actor=office.admin, layout=Layout.objects.get(), on=False)
    assert not reviewed(office, 2).document.layout
    assert templates.versions(Layout.objects.get()).count() == 2


def test_teaching_twice_changes_nothing(office):
    item = reviewed(office, 1)
    teaching.teach({"item": str(item.id)})
    assert templates.versions(Layout.objects.get()).count() == 1


def test_two_reviews_at_once_teach_one_layout(office, monkeypatch):
    def race():
        with monkeypatch.context() as patch:
            patch.setattr(teaching, "_issuer", lambda case: None)
            items = [reviewed(office, next(serials), layout) for _ in range(2)]
        return together(office, *(lambda item=item: teaching.teach({"item": str(item.id)}) for item in items))

    serials, layout = iter(range(9)), ODD
    meet_before(monkeypatch, templates, "store")
    assert (race(), Layout.objects.count()) == ([None, None], 1)
    layout = replace(ODD, seed=9)
    monkeypatch.setattr(templates, "hold", lambda counterparty_id: None)
    assert (race(), Layout.objects.count()) == ([None, None], 3)
    office.work()


def posted(layout, **changes):
    form = TemplateForm(templates.of(layout))
    return {name: form[name].initial or "" for name in form.fields} | changes


def test_saving_the_form_untouched_keeps_the_template_and_only_an_admin_may_save(office):
    reviewed(office, 1)
    layout = Layout.objects.get()
    address = f"/pipeline/layout/{layout.id}/"
    assert "you may not" in office.console(Role.REVIEWER).post(address, posted(layout), follow=True).text
    office.console().post(address, posted(layout))
    saved = Layout.objects.get().policy
    assert (saved.version, saved.definition) == (layout.policy.version + 1, layout.policy.definition)
    assert "changed meanwhile" in office.console().post(address, posted(layout), follow=True).text


def test_a_bank_account_cannot_be_made_a_constant_and_a_bad_sample_is_named(office):
    reviewed(office, 1)
    layout, client = Layout.objects.get(), office.console()
    address = f"/pipeline/layout/{layout.id}/"
    assert "Nothing was saved" in client.post(address, posted(layout, **{"bank_account.way": "usual"})).text
    answer = client.post(f"{address}test/", {"sample": SimpleUploadedFile("a.pdf", b"")}, follow=True)
    assert "empty" in " ".join(map(str, answer.context["messages"]))
