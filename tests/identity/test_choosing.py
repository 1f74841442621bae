import pytest
from playwright.sync_api import expect

from identity import choosing
from identity import operations as identity
from identity.resolution import Mention
from tests.support.importing import imported


@pytest.fixture
def parties(office):
    names = ("Alder Packaging Ltd", "Birch Mills Ltd", "Cedar Freight Ltd")
    return [identity.create_party(actor=office.admin, mention=Mention(name)) for name in names]


@pytest.mark.parametrize(("listed", "shown"), [(3, [True, True, True]), (2, [False, True, False])])
def test_past_a_number_of_parties_only_the_chosen_one_is_listed(office, parties, monkeypatch, listed, shown):
    monkeypatch.setattr(choosing, "LISTED", listed)
    form = office.console().get("/statements/", {"party": parties[1].id}).text
    assert [party.name in form for party in parties] == shown
    assert ("/identity/party/find/" in form) != all(shown)


def test_a_party_among_many_is_found_by_typing(page, office, parties):
    imported(office, "parties", "\n".join(["name", *(f"Supplier {n}" for n in range(choosing.LISTED))]))
    page.goto("/settlement/bill/new/")
    page.get_by_label("Search for a party").fill("birch")
    expect(page.get_by_label("Supplier or customer")).to_have_value(str(parties[1].id))
