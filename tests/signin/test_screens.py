from playwright.sync_api import expect

from tests.support.accessibility import serious_faults
from tests.support.people import PASSWORD, code


def test_a_member_sets_up_two_factor_and_signs_in_with_a_recovery_code(page, office):
    page.goto("/account/password/")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Set Password").click()
    page.goto("/account/two-factor/")
    page.get_by_role("link", name="Activate").click()
    assert serious_faults(page) == []
    page.get_by_label("Authenticator code").fill(
        code(page.get_by_label("Authenticator secret").input_value())
    )
    page.get_by_role("button", name="Activate").click()
    recovery_code = page.get_by_label("Unused codes").input_value().split()[0]

    page.get_by_role("link", name="Sign out").click()
    page.get_by_role("button", name="Sign Out").click()
    page.emulate_media(color_scheme="dark")
    page.reload()
    expect(page.locator("html")).to_have_class("dark")
    assert serious_faults(page) == []
    page.get_by_label("Email").fill(office.membership.user.email)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("Code").fill(recovery_code)
    page.get_by_role("button", name="Sign In").click()
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()


def test_an_admin_lets_support_in_and_ends_it(page):
    page.goto("/aradus/membership/")
    page.get_by_label("Reason").fill("Ticket 4471")
    page.get_by_role("button", name="Let support in").click()
    expect(page.get_by_text("Support has access")).to_be_visible()
    page.get_by_role("button", name="End access").click()
    expect(page.get_by_text("Support has access")).to_have_count(0)


def test_the_browser_refuses_an_inline_script_and_the_tests_notice(page):
    with page.expect_console_message(lambda message: "Policy violated" in message.text):
        page.evaluate("""document.body.insertAdjacentHTML("beforeend", '<b onclick="window.ran = 1">x</b>');
                         document.body.lastChild.click()""")
    assert page.evaluate("window.ran") is None
    assert any("Policy violated: script-src" in each for each in page.faults)
    page.faults.clear()
