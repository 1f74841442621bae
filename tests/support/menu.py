def open_setting(page, name):
    menu = page.locator("#nav-sidebar-apps")
    if not (link := menu.get_by_role("link", name=name)).is_visible():
        menu.get_by_text("Settings", exact=True).click()
    link.click()
