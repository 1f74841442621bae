from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from playwright.sync_api import expect

from aradus.policies import operations, queries
from aradus.policies.cascade import Scope
from aradus.policies.types import policy_types
from identity import operations as identity
from identity.resolution import Mention
from pipeline.catalog.queries import today as catalog
from tests.support.accessibility import serious_faults
from tests.support.letters import weighing_slip
from tests.support.menu import open_setting
from tests.support.office import pdf

FORM_MADE = [kind.name for kind in policy_types if not kind.page]


def options(name, scope=Scope()):  # noqa: B008
    return queries.today().options(name, scope)


@pytest.mark.parametrize("name", FORM_MADE)
def test_every_type_has_a_form_that_saves_its_own_defaults(office, name):
    console, before = office.console(), options(name)
    form = console.get(f"/policies/{name}/rule/").text
    assert [option for option in before if f'name="set" value="{option}"' not in form] == []
    entered = {f"option-{option}": "" if value is None else value for option, value in before.items()}
    assert console.post(f"/policies/{name}/rule/", {"set": list(before), **entered}).status_code == 302
    assert (queries.versions(name)[0].definition.keys(), options(name)) == (before.keys(), before)


def test_a_rule_is_scheduled_refused_and_withdrawn(office):
    console, address = office.console(), "/policies/check/rule/"
    tomorrow = timezone.localdate() + timedelta(days=1)
    console.post(address, {"set": "days_old", "option-days_old": "30", "option-days_ahead": "5"})
    console.post(address, {"set": "days_old", "option-days_old": "60", "effective_from": tomorrow})
    assert (options("check")["days_old"], options("check")["days_ahead"]) == (30, None)
    assert "Scheduled" in console.get("/policies/").text
    refused = console.post(address, {"set": "days_old", "option-days_old": "soon"}).text
    assert "Enter a whole number." in refused
    assert 'value="soon"' in refused
    console.post(address, {"withdraw": ""})
    assert options("check")["days_old"] is None
    assert console.get("/policies/check/").text.count("Replaced") == 2


def test_only_an_admin_reaches_the_rules_and_only_their_own(offices):
    with offices[0].entered():
        party, item = offices[0].know_the_usual_parties(), offices[0].take_in(pdf())
    theirs = [f"/policies/autonomy/rule/?counterparty_id={party.id}", f"/pipeline/workitem/{item.id}/rules/"]
    for console, statuses in (
        (offices[0].console(), [200, 200]),
        (offices[0].console("reviewer"), [403, 200]),
        (offices[1].console(), [404, 404]),
    ):
        assert [console.get(each).status_code for each in theirs] == statuses
    assert offices[0].console("reviewer").get("/document-types/").status_code == 403
    assert offices[0].console().get("/policies/check/rule/?counterparty_id=x&layout=%01").status_code == 404


def test_more_rules_cost_no_more_queries(office):
    console, counts = office.console(), []
    for names in ("A", "BCDEFG"):
        for name in names:
            party = identity.create_party(
                actor=office.admin, mention=Mention(f"{name} Trading"), role="supplier"
            )
            scope = Scope(counterparty_id=party.id)
            operations.set_rule(
                actor=office.admin, policy_type="check", definition={"days_old": 9}, scope=scope
            )
        with CaptureQueriesContext(connection) as asked:
            assert all("Days" in console.get(each).text for each in ("/policies/", "/policies/check/"))
        counts.append(len(asked))
    assert counts[1] <= counts[0]


def test_an_admin_turns_automation_off_for_a_suppliers_total_and_sees_why_it_was_asked(page, office):
    office.know_the_usual_parties()
    open_setting(page, "Policies")
    assert serious_faults(page, "#content") == []
    page.get_by_role("link", name="Rules and history of Automation").click()
    page.get_by_label("Search for a counterparty").press_sequentially("alder")
    expect(page.get_by_label("Counterparty", exact=True)).to_contain_text("Alder Packaging")
    page.get_by_label("Field", exact=True).select_option("total")
    page.get_by_role("button", name="Choose its options").click()
    page.wait_for_load_state()
    page.get_by_label("Accept fields that the reader is sure of").select_option("No")
    assert serious_faults(page, "#content") == []
    page.get_by_role("button", name="Save the rule").click()
    expect(page.get_by_text("In force")).to_be_visible()

    page.goto(f"/pipeline/workitem/{office.receive(pdf()).id}/")
    expect(page.get_by_text("policy asks for this to be confirmed")).to_have_count(1)
    page.get_by_role("link", name="Rules", exact=True).click()
    decided = page.get_by_role("row").filter(has_text="Counterparty: Alder Packaging Ltd · Field: Total")
    expect(decided).to_contain_text("by Kim Clerk")


def test_an_admin_adds_a_type_with_a_field_and_a_reviewer_sees_it_read(page, office):
    open_setting(page, "Document types")
    page.get_by_role("link", name="Add an evidence type").click()
    page.get_by_label("Name", exact=True).fill("Weighing slip")
    page.get_by_label("Titles").fill("Weighing slip\nWiegeschein")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Add a field").click()
    page.get_by_label("Name", exact=True).fill("Net weight")
    page.get_by_label("What it holds").select_option("number")
    page.get_by_label("Labels").fill("Net weight")
    assert serious_faults(page, "#content") == []
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("net_weight")).to_be_visible()
    assert catalog().entry("weighing_slip")["titles"] == ["Weighing slip", "Wiegeschein"]

    page.goto(f"/pipeline/workitem/{office.receive(weighing_slip()).id}/")
    expect(page.get_by_role("textbox", name="Net weight")).to_have_value("1250.5")
