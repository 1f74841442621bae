import base64
from dataclasses import replace

import pymupdf
from playwright.sync_api import expect

from pipeline.reading.synthetic.content import SUPPLIER
from settlement.models import Bill
from tests.support.office import pdf

DROP = """([name, encoded]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(encoded), (each) => each.charCodeAt(0))], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def drop(page, content, name="invoice.pdf"):
    page.wait_for_load_state()  # Until then nothing listens for the drop.
    page.evaluate(DROP, [name, base64.b64encode(content).decode()])


def enter_until_submitted(page):
    expect(page.locator("[data-stop] :focus")).to_have_count(1)
    for _ in range(page.locator("[data-stop]").count()):
        page.keyboard.press("Enter")
    expect(page.locator("#submit")).to_be_focused()
    with page.expect_navigation():
        page.keyboard.press("Enter")


def text_under(page, mark, content):
    """What the PDF really prints where the highlight is drawn."""
    box, image = page.locator(mark).bounding_box(), page.locator(".sheet img").bounding_box()
    sheet = pymupdf.open(stream=content)[0]
    scale = sheet.rect.width / image["width"]
    left, top = (box["x"] - image["x"]) * scale, (box["y"] - image["y"]) * scale
    return sheet.get_textbox((left, top, left + box["width"] * scale, top + box["height"] * scale))


def test_a_newcomer_drops_an_invoice_and_gets_a_bill_whose_values_link_to_the_page(page):
    content = pdf(misprint="total")
    drop(page, content)
    expect(page.get_by_text("New supplier: Alder Packaging Ltd")).to_be_visible()
    page.wait_for_function("document.querySelector('.sheet img').naturalWidth > 0")
    assert "INV-1001" in text_under(page, "#mark-invoice_number", content)
    expect(page.locator("[data-stop]").first.locator(":focus")).to_have_count(1)
    expect(page.locator(".mark.flagged").first).to_be_visible()

    enter_until_submitted(page)

    assert page.url.endswith(f"/settlement/bill/{Bill.objects.get().id}/")
    expect(page.get_by_role("heading", name="Alder Packaging Ltd INV-1001")).to_be_visible()
    expect(page.locator("dd", has=page.locator("[data-shows=total]"))).to_contain_text(
        "Confirmed by Kim Clerk"
    )
    expect(page.locator("dd", has=page.locator("[data-shows=invoice_number]"))).to_contain_text(
        "Accepted by policy"
    )
    for name in ("invoice_number", "subtotal", "tax", "total", "line_items.1.description"):
        link = page.locator(f"a[data-shows='{name}']")
        link.click()
        assert link.inner_text() in text_under(page, ".mark.shown", content)


def test_a_reviewer_corrects_values_and_picks_a_known_supplier(page, office):
    supplier = office.know_the_usual_parties()
    drop(page, pdf(supplier=replace(SUPPLIER, name="Northgate Boxes Ltd", tax_id=None)))
    page.locator("#mark-invoice_date").click()
    expect(page.locator("#field-invoice_date")).to_be_focused()
    page.get_by_label("Find a supplier").fill("alder")
    page.get_by_label("It is Alder Packaging Ltd").check()
    page.locator("#field-invoice_date").fill("03/04/2026")
    page.locator("#submit").click()

    expect(page.get_by_text("could be 3 April 2026 or 4 March 2026")).to_be_visible()
    expect(page.get_by_label("It is Alder Packaging Ltd")).to_be_checked()
    page.locator("#field-invoice_date").fill("4 March 2026")
    page.locator("#submit").click()

    expect(page.get_by_text("Corrected by Kim Clerk, from 2026-03-16")).to_be_visible()
    assert Bill.objects.get().counterparty == supplier


def test_the_inbox_shows_each_upload_as_it_progresses_and_text_stays_text(page):
    files = {"empty.pdf": b"", "<img src=x onerror=alert(1)>.pdf": b"Dear Sir", "good.pdf": pdf()}
    page.set_input_files(
        "[type=file]", [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    )
    expect(page.locator("#uploads")).to_contain_text("The file is empty.")
    expect(page.get_by_role("row", name="<img src=x onerror=alert(1)>.pdf")).to_contain_text("not a document")
    expect(page.get_by_role("row", name="Alder Packaging Ltd")).to_contain_text("Needs review")
