from playwright.sync_api import expect

from identity.models import Alias, Party
from identity.operations import save_product
from pipeline.reading.synthetic.content import SUPPLIER
from tests.support.accessibility import serious_faults
from tests.support.office import pdf


def save(page, link, **values):
    page.get_by_role("link", name=link, exact=True).click()
    for name, value in values.items():
        page.locator(f"#id_{name}").fill(value)
    page.get_by_role("button", name="Save").click()


def test_an_admin_adds_edits_finds_and_merges_parties(office, page):
    office.know_the_usual_parties()
    page.goto("/identity/party/")
    save(page, "Add a party", name="Alder Packaging", default_terms="Net 30")
    save(page, "Add a contact", name="Jo", email="jo@alder.test")
    save(page, "Add an account", number="GB83 WEST 1234 5698 7654 32")
    expect(page.get_by_text("check digits are wrong")).to_be_visible()
    page.locator("#id_number").fill("GB82 WEST 1234 5698 7654 32")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Merge").click()
    page.get_by_label("Alder Packaging Ltd").check()
    page.get_by_role("button", name="Merge for good").click()
    for carried in ("Net 30", "jo@alder.test", "GB82WEST12345698765432", "A merge"):
        expect(page.locator(".narrow")).to_contain_text(carried)
    assert serious_faults(page) == []

    page.goto("/identity/party/?tab=Our+companies")
    page.locator(".finder [type=search]").fill("marl trad")
    page.keyboard.press("Enter")
    page.locator(".rows").get_by_role("link", name="Marlow Trading Ltd").click()
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Our company").uncheck()
    assert serious_faults(page) == []
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".history")).to_contain_text("no longer one of our companies")
    assert not Party.objects.filter(is_own=True)


def test_a_reviewer_adds_a_product_a_suppliers_sku_and_a_vessel(office, page):
    office.know_the_usual_parties()
    page.goto("/identity/product/")
    save(page, "Add a product", name="Stretch film", sku="SF-1", unit="Rolls", packs="Cartons = 60")
    expect(page.locator(".facts")).to_contain_text("60 × roll")
    save(page, "Add an alias", text="PW-17", counterparty=SUPPLIER.tax_id)
    expect(page.locator(".facts")).to_contain_text("Alder Packaging Ltd")
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("There are none yet")).to_be_visible()

    page.goto("/identity/vessel/")
    save(page, "Add a vessel", name="Rotterdam Star", imo="9074729")
    page.locator(".finder [type=search]").fill("Rotterdam")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Rotterdam (NLRTM)")).to_be_visible()


def test_a_reviewer_corrects_a_lines_product_from_the_document(office, page):
    supplier = office.know_the_usual_parties()
    film = save_product(actor=office.admin, name="Stretch film")
    item = office.receive(pdf())
    page.goto(f"/pipeline/workitem/{item.id}/")
    page.get_by_text("Matched parties and products").click()
    page.get_by_role("link", name="Change line 1").click()
    page.locator(".finder [type=search]").fill("film")
    page.keyboard.press("Enter")
    page.get_by_label("Stretch film").check()
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Matched parties and products").click()
    expect(page.locator("#matches")).to_contain_text("Stretch film")
    assert Alias.objects.filter(product=film, counterparty=supplier, text="Pallet wrap, clear")
