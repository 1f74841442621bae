from playwright.sync_api import expect

from aradus.models import Import
from identity.models import Party
from tests.support.accessibility import serious_faults
from tests.support.importing import imported

FILE = (
    "Kreditorenliste\n\nBezeichnung;Land;Steuernummer\nMüller GmbH;Germany;DE136695976\nBeta AG;Atlantis;\n"
)


def test_a_clerk_maps_columns_beside_a_preview_imports_and_exports(page):
    page.goto("/identity/party/")
    page.get_by_role("link", name="Import parties").click()
    page.set_input_files(
        "[name=file]", {"name": "k.csv", "mimeType": "text/csv", "buffer": FILE.encode("cp1252")}
    )
    expect(page.get_by_role("alert")).to_contain_text("No column is headed “name”")
    page.get_by_label("Name *").select_option("Bezeichnung")
    expect(page.get_by_text("Columns not used: Steuernummer")).to_be_visible()
    page.get_by_label("Tax id").select_option("Steuernummer")
    expect(page.get_by_role("cell", name="DE136695976")).to_be_visible()
    expect(page.get_by_role("row", name="Row 5")).to_contain_text("“Atlantis” is not a country")
    assert serious_faults(page) == []
    assert not Party.objects.exists()
    page.get_by_role("button", name="Import 1 row").click()
    expect(page.get_by_text("Imported", exact=True).first).to_be_visible()
    page.get_by_role("link", name="See the parties").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    assert "DE136695976" in download.value.path().read_text()
    assert Party.objects.get().name == "Müller GmbH"


def test_an_import_and_its_file_answer_only_those_of_its_organization_who_may_import(offices):
    with offices[0].entered():
        imported(offices[0], "parties", "name\nAcme")
        address = f"/aradus/import/{Import.objects.get().id}/"
    clients = offices[0].console(), offices[0].console("viewer"), offices[1].console()
    for each in (address, f"{address}original"):
        assert [client.get(each).status_code for client in clients] == [200, 404, 404]
    assert clients[1].get("/aradus/import/new/").status_code == 403
