from playwright.sync_api import expect

from pipeline.inbox.models import WorkItem
from pipeline.learning.models import Layout, Outcome
from pipeline.reading.synthetic import Layout as Look
from settlement.models import Bill
from tests.learning.specimens import invoice
from tests.support.accessibility import serious_faults
from tests.support.menu import open_setting
from tests.support.server import eventually


def arrived(office, content):
    item = office.receive(content)
    return eventually(
        lambda: WorkItem.objects.filter(id=item.id, status__in=["awaiting_review", "submitted"]).first()
    )


def test_an_admin_follows_a_review_into_its_template_a_spot_check_and_the_accuracy_page(
    office, page, tmp_path
):
    office.know_the_usual_parties()
    item = arrived(office, invoice(1, Look(), misprint="total")[0])
    page.goto(f"/pipeline/workitem/{item.id}/")
    page.locator("#submit").click()
    eventually(Layout.objects.exists)
    assert Outcome.objects.get().seconds > 0

    open_setting(page, "Templates")
    page.get_by_role("link", name="Alder Packaging Ltd").first.click()
    assert serious_faults(page) == []
    page.get_by_label("Shipment", exact=True).select_option("beside")
    page.get_by_label("Shipment: label or value").fill("Wagon")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("It is saved.")).to_be_visible()
    (tmp_path / "next.pdf").write_bytes(invoice(2, Look(), notes=("Wagon: W-5521",))[0])
    page.get_by_label("A sample document").set_input_files(tmp_path / "next.pdf")
    page.get_by_role("button", name="Test").click()
    expect(page.locator("#trial tr", has_text="Shipment")).to_contain_text("W-5521")
    expect(page.get_by_text("No fields would need review.")).to_be_visible()

    office.audit(percent=100)
    arrived(office, invoice(3, Look())[0])
    page.get_by_role("link", name="Inbox").first.click()
    page.get_by_role("row").filter(has_text="Spot check").get_by_role("link").first.click()
    expect(page.get_by_role("img", name="Page 1")).to_be_visible()
    assert serious_faults(page) == []
    page.get_by_label("Due date").fill("30 June 2026")
    page.get_by_role("button", name="Finish the check").click()
    expect(page.get_by_role("link", name="Automation stopped for")).to_be_visible()
    eventually(lambda: any(str(each.head.due_on) == "2026-06-30" for each in Bill.objects.all()))

    open_setting(page, "Accuracy")
    page.wait_for_function("() => window.Chart && Object.keys(Chart.instances).length === 4")
    assert serious_faults(page) == []
    page.get_by_role("button", name="Resume automation").click()
    expect(page.get_by_text("Automation is resumed.")).to_be_visible()

    page.goto(f"/pipeline/layout/{Layout.objects.get().id}/")
    page.get_by_role("button", name="Switch off").click()
    expect(page.get_by_role("heading", name="Switched off")).to_be_visible()
