import pytest

from settlement.models import Bill
from tests.support.accessibility import serious_faults
from tests.support.office import pdf
from tests.support.server import eventually


@pytest.mark.parametrize(("scheme", "only"), [("light", None), ("dark", "color-contrast")])
def test_no_page_in_the_menu_has_a_serious_accessibility_fault(page, office, scheme, only):
    office.know_the_usual_parties()
    office.receive(pdf())
    bill = eventually(Bill.objects.first)
    page.emulate_media(color_scheme=scheme)
    addresses = page.eval_on_selector_all("#nav-sidebar-apps a", "links => links.map((link) => link.href)")
    faults = {}
    for address in [*addresses, f"/settlement/bill/{bill.id}/", f"/identity/party/{bill.counterparty_id}/"]:
        page.goto(address)
        faults[address] = serious_faults(page, only=only)
    assert {address: found for address, found in faults.items() if found} == {}
