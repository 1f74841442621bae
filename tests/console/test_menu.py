from playwright.sync_api import expect


def test_the_menu_fits_a_laptop_and_its_settings_open_by_keyboard(page):
    page.set_viewport_size({"width": 1366, "height": 768})
    settings, members = page.get_by_text("Settings", exact=True), page.get_by_role("link", name="Members")
    expect(settings).to_be_in_viewport(ratio=1)
    expect(members).to_be_hidden()

    settings.press("Enter")
    members.click()
    expect(members).to_have_attribute("aria-current", "page")


def test_an_empty_list_says_whether_a_search_emptied_it(page):
    page.get_by_role("link", name="Mail log").click()
    expect(page.get_by_text("There are no messages yet.")).to_be_visible()
    page.goto(f"{page.url}?q=nothing")
    expect(page.get_by_text("Nothing matches.")).to_be_visible()
