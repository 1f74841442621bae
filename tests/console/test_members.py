import httpx
from playwright.sync_api import expect

from tests.support.accessibility import serious_faults
from tests.support.factories import MembershipFactory
from tests.support.menu import open_setting


def test_an_admin_invites_a_colleague_who_joins(page):
    open_setting(page, "Members")
    page.get_by_label("Email address").fill("joiner@example.com")
    page.get_by_role("button", name="Invite").click()
    link = page.locator("#shown-once").input_value()
    assert serious_faults(page) == []

    page.context.clear_cookies()
    page.goto(link)
    page.get_by_label("Your name").fill("Sam Newcomer")
    page.get_by_label("Choose a password").fill("a long walk by the harbour")
    page.get_by_role("button", name="Join").click()
    expect(page.get_by_text("Welcome to Marlow Trading.")).to_be_visible()
    expect(page.get_by_role("link", name="Members", include_hidden=True)).to_have_count(0)


def test_an_admin_makes_and_revokes_a_token(page, server):
    page.goto("/aradus/membership/")
    page.get_by_label("What it is for").fill("Scanner")
    page.get_by_role("button", name="Create token").click()
    headers = {"Authorization": f"Bearer {page.locator('#shown-once').input_value()}"}
    assert httpx.get(f"{server.url}/v1/bills", headers=headers).status_code == 200
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("Scanner no longer works.")).to_be_visible()
    assert httpx.get(f"{server.url}/v1/bills", headers=headers).status_code == 401


def test_a_member_of_two_organizations_switches(page, office):
    MembershipFactory(user=office.membership.user, organization__name="Fenwick Foods")
    page.goto("/organizations/")
    page.get_by_role("button", name="Switch to Fenwick Foods").click()
    expect(page.locator("#nav-sidebar")).to_contain_text("Fenwick Foods")
