import pytest

from aradus import locks
from aradus.outbox.models import Event
from aradus.policies.cascade import Scope
from aradus.policies.operations import set_rule
from aradus.policies.queries import today
from aradus.tenancy.actors import Role
from identity import operations, queries
from identity.models import Alias, Contact, Party
from identity.operations import parties
from identity.resolution import Mention, Setting, resolve
from identity.resolution.lookup import look_up
from tests.identity.test_resolution import add, teach
from tests.support.races import meet_before, together


@pytest.mark.parametrize(("locked", "count"), [(True, 1), (False, 2)])
def test_two_documents_from_one_new_supplier_at_once_create_one_party(office, monkeypatch, locked, count):
    meet_before(monkeypatch, parties, "create_party")
    if not locked:
        monkeypatch.setattr(locks, "hold", lambda *name: None)

    def create():
        return operations.find_or_create_party(
            actor=office.admin, mention=Mention("Alder Ltd"), role="supplier"
        )

    assert len(set(together(office, create, create))) == Party.objects.count() == count


def test_merging_carries_what_identifies_a_party_and_keeps_its_history(office):
    oldest, old = add(office, "Alder Co"), add(office, "Alder Boxes", "GB123456782", roles=["supplier"])
    kept = add(office, "Alder Packaging Ltd", roles=["customer"])
    wrap, tape = (operations.save_product(actor=office.admin, name=name) for name in ("Wrap", "Tape"))
    for party, product in ((old, wrap), (kept, tape)):
        operations.save_contact(actor=office.admin, contact=Contact(party=party), email="ap@alder.test")
        teach(office, "Roll", product.id, "product", counterparty=party.name)
    teach(office, "Film", wrap.id, "product", counterparty=old.name)
    rule = {"write_records": False}
    set_rule(
        actor=office.admin, policy_type="autonomy", definition=rule, scope=Scope(counterparty_id=oldest.id)
    )
    clerk = office.member(Role.REVIEWER).actor
    operations.add_bank_account(actor=clerk, party=old, number="gb82 west 1234", method="person")

    operations.merge_parties(actor=office.admin, party=oldest, into=old)
    operations.merge_parties(actor=office.admin, party=old, into=kept)
    office.work()

    mentions = (Mention("Alder Co"), Mention("Alder Boxes"), Mention("", "GB123456782"))
    assert {resolve(each).record for each in mentions} == {kept} == {queries.survivor(oldest.id)}
    assert not today().options("autonomy", Scope(counterparty_id=kept.id))["write_records"]
    assert list(queries.search("alder")) == [kept]
    assert (kept.roles.count(), kept.contacts.count()) == (2, 1)
    assert [(each.number, each.actor_name) for each in queries.bank_accounts(kept)] == [
        ("GB82WEST1234", clerk.name)
    ]
    lines = [look_up("product", name, setting=Setting(counterparty=kept)).record for name in ("Film", "Roll")]
    assert lines == [wrap, tape]
    assert [task.kind for task in office.questions()] == ["alias"]
    assert Event.objects.filter(topic="party.merged", payload={"party": str(old.id), "into": str(kept.id)})
    assert "added Alder Co" in office.console().get(f"/identity/party/{oldest.id}/", follow=True).text


@pytest.mark.parametrize(("action", "winner"), [("accept", "Alder Ltd"), ("replace", "Birch Ltd")])
def test_a_colliding_alias_opens_one_task_and_changes_nothing_until_it_is_answered(office, action, winner):
    teach(office, "Corner Shop", add(office, "Alder Ltd").id)
    birch = add(office, "Birch Ltd")
    for text in ("CORNER SHOP", "corner-shop"):
        teach(office, text, birch.id)
    office.work()
    (task,) = office.questions()
    assert resolve(Mention("Corner Shop")).record.name == "Alder Ltd"
    office.answer(task, action)
    assert resolve(Mention("Corner Shop")).record.name == winner
    assert not Alias.objects.filter(is_contested=True)


@pytest.fixture
def made(offices):
    """One of everything in the first organization, made over the API."""
    api, ids = offices[0].api(), {}
    bodies = {
        "parties": {"name": "Alder Ltd", "country": "uk", "tax_ids": ["GB 123456782"], "roles": ["supplier"]},
        "contacts": {"email": "AP@alder.test"},
        "bank-accounts": {"number": "GB82 WEST 1234 5698 7654 32"},
        "products": {"name": "Alder wrap", "sku": "W1", "unit": "pcs", "packs": {"Boxes": "120"}},
        "vessels": {"imo": "9074729", "name": "Alder Star"},
        "aliases": {"kind": "port", "text": "Alder Quay", "means": "Rotterdam"},
    }
    for name, body in bodies.items():
        response = api.post(f"/v1/{name}", body | {"party": ids.get("parties")}, "application/json")
        assert response.status_code == 201, response.text
        ids[name] = response.json()["id"]
    return ids


def test_records_are_kept_over_the_api(offices, made):
    api, party, product = (
        offices[0].api(),
        f"/v1/parties/{made['parties']}",
        f"/v1/products/{made['products']}",
    )
    changed = api.patch(party, {"name": "Oak Ltd", "is_own": True}, "application/json").json()
    assert (changed["country"], changed["roles"], changed["tax_ids"]) == ("GB", ["supplier"], ["GB123456782"])
    assert [len(api.get(f"/v1/parties?q={text}").json()["results"]) for text in ("oa", "alder")] == [1, 0]
    assert api.patch(product, {"hs_code": "3920"}, "application/json").json()["packs"] == {"box": "120"}
    assert api.get("/v1/match?kind=port&name=alder+quay").json()["candidates"][0]["id"] == "NLRTM"
    assert api.post(
        f"/v1/aliases/{made['aliases']}/end", {"last_day": "2020-01-01"}, "application/json"
    ).json()
    assert not api.get("/v1/match?kind=port&name=alder+quay").json()["certain"]
    for name in ("contacts", "bank-accounts", "aliases"):
        assert api.delete(f"/v1/{name}/{made[name]}").status_code == 204
        assert api.get(f"/v1/{name}").json()["results"] == []


def test_bad_records_are_refused_with_their_cause(offices, made):
    api, party = offices[0].api(), made["parties"]
    for name, body, cause in [
        ("parties", {"name": "ALDER LIMITED"}, "already known"),
        ("parties", {"name": "Elm", "country": "Narnia"}, "not a country"),
        ("parties", {"name": "--"}, "Enter the name"),
        (f"parties/{party}/merge", {"into": party}, "into itself"),
        ("contacts", {"party": party, "email": "ap@alder.test"}, "already has"),
        ("bank-accounts", {"party": party, "number": "GB83WEST12345698765432"}, "check digits"),
        ("products", {"name": "Tape", "sku": "w 1"}, "already has that SKU"),
        ("products", {"name": "Tape", "barcodes": ["4006381333932"]}, "not a barcode"),
        ("products", {"name": "Tape", "packs": {"box": "0"}}, "more than nothing"),
        ("vessels", {"imo": "9074728", "name": "Star"}, "check digit"),
        ("aliases", {"kind": "port", "text": "RTM", "means": "Roterdam"}, "Did you mean Rotterdam"),
    ]:
        assert cause in api.post(f"/v1/{name}", body, "application/json").json()["detail"]
    assert [len(api.get(f"/v1/{name}").json()["results"]) for name in made] == [1] * len(made)
    account = {"party": party, "number": "12345678"}
    assert (
        offices[0].api(Role.REVIEWER).post("/v1/bank-accounts", account, "application/json").status_code
        == 403
    )
    assert (
        offices[0].api(Role.VIEWER).patch(f"/v1/parties/{party}", {}, "application/json").status_code == 403
    )


def test_no_record_or_spelling_reaches_another_organization(offices, made):
    owner, stranger = (office.api() for office in offices)
    for name, pk in made.items():
        assert (owner.get(f"/v1/{name}/{pk}").status_code, stranger.get(f"/v1/{name}/{pk}").status_code) == (
            200,
            404,
        )
        assert stranger.get(f"/v1/{name}?q=alder").json()["results"] == []
    for kind, name in [
        ("party", "Alder"),
        ("product", "Alder wrap"),
        ("vessel", "Alder Star"),
        ("port", "Alder Quay"),
    ]:
        found = [client.get("/v1/match", {"kind": kind, "name": name}).json() for client in (owner, stranger)]
        assert found[0]["candidates"]
        assert found[1]["candidates"] == []
    owner, stranger = (office.console() for office in offices)
    for model, name in {
        "party": "parties",
        "product": "products",
        "alias": "aliases",
        "vessel": "vessels",
    }.items():
        for address in (f"/identity/{model}/{made[name]}/", f"/identity/{model}/{made[name]}/edit/"):
            assert (owner.get(address).status_code, stranger.get(address).status_code) == (200, 404)
        assert "Alder" in owner.get(f"/identity/{model}/").text
        assert "Alder" not in stranger.get(f"/identity/{model}/").text
