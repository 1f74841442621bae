from datetime import date
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from aradus import locks
from aradus.errors import Forbidden
from aradus.imports.bulk import Writes
from aradus.models import AuditEvent, Event, Import
from identity.models import Alias, BankAccount, Party, Product, Token
from identity.resolution import Mention, resolve
from pipeline.reading.synthetic.content import BUYER, SUPPLIER
from settlement.models import Bill
from tests.support import races
from tests.support.importing import causes, imported
from tests.support.office import pdf

IBAN, OTHER_IBAN = "DE89370400440532013000", "GB82WEST12345698765432"
PARTIES = f"""name,country,tax_id,role,iban,contact,email,terms
Nordholz GmbH,Germany,DE 136 695 976,Supplier; Customer,{IBAN},Ute Brandt,Ute@Nordholz.example,30
Nordholz GmbH,DE,136695976,,,Jan Weiss,jan@nordholz.example,
Nordholz Bremen,DE,DE136695976,vendor,,,,
Marlow Trading,gb,,own,,,,
"""
PRODUCTS = """sku;name;unit;ean;pack unit;pack size
00120;Pallet wrap 23 µm;Rolls;36000291452;CTN;6
00120;Pallet wrap 23 µm;;;pallet;240
00121;Pallet wrap 23 µm;roll;;;
;Cable ties;pcs;;;
"""


def test_parties_arrive_whole_with_the_import_as_their_provenance(office):
    assert imported(office, "parties", PARTIES).summary == "3 new, 1 changed, 0 unchanged, 0 bad"
    party = resolve(Mention("NORDHOLZ GMBH", "DE136695976")).record
    assert (party.country, party.default_terms, party.tax_ids) == ("DE", "Net 30", ["DE136695976"])
    assert {each.role for each in party.roles.all()} == {"supplier", "customer"}
    assert {each.email for each in party.contacts.all()} == {"ute@nordholz.example", "jan@nordholz.example"}
    assert list(party.bank_accounts.values_list("number", "method")) == [(IBAN, "import")]
    assert Party.objects.get(is_own=True).name == "Marlow Trading"
    created = AuditEvent.objects.get(business_object=party.id, action="party.created")
    assert (created.actor_type, created.actor_id) == ("import", Import.objects.get().id)
    assert Token.objects.filter(text="nordholz").count() == 2


@pytest.mark.parametrize(
    ("kind", "content"), [("parties", PARTIES), ("products", PRODUCTS)], ids=["parties", "products"]
)
def test_importing_twice_changes_nothing(office, kind, content):
    imported(office, kind, content)
    history, events = AuditEvent.objects.exclude(action="import.finished").count(), Event.objects.count()
    assert imported(office, kind, content).summary == "0 new, 0 changed, 4 unchanged, 0 bad"
    assert AuditEvent.objects.exclude(action="import.finished").count() == history
    assert Event.objects.count() == events


def test_a_later_file_updates_by_tax_id_and_an_empty_cell_removes_nothing(office):
    imported(office, "parties", "name,country,tax_id,terms\nOld Name Ltd,GB,GB123456789,Net 14")
    batch = imported(office, "parties", "name,country,tax_id,terms\nNew Name Ltd,,123456789,Net 60")
    assert list(Party.objects.values_list("name", "country", "default_terms")) == [
        ("New Name Ltd", "GB", "Net 60")
    ]
    assert "renames Old Name Ltd" in batch.notes[0]
    assert not Token.objects.filter(text="old").exists()


def test_a_merged_party_is_not_brought_back(office):
    imported(office, "parties", "name\nAcme\nAcme Trading")
    Party.objects.filter(name="Acme Trading").update(merged_into=Party.objects.get(name="Acme"))
    assert (
        imported(office, "parties", "name\nAcme\nAcme Trading").summary
        == "0 new, 0 changed, 2 unchanged, 0 bad"
    )


def test_a_file_cannot_give_a_party_another_bank_account(office):
    imported(office, "parties", f"name,iban\nAcme,{IBAN}")
    batch = imported(office, "parties", f"name,iban\nAcme,{OTHER_IBAN}")
    assert [each.number for each in BankAccount.objects.all()] == [IBAN]
    assert f"{OTHER_IBAN} is left out" in batch.notes[0]


def test_bad_parties_are_named_and_the_rest_imported(office):
    content = f"""name,country,tax_id,iban,terms
Acme,DE,DE111111125,,Net 30
Acme,DE,DE111111125,,Net 60
Acme,DE,DE999999995,,
Acme,,,,
Beta,Atlantis,exempt,{IBAN[:-1]}1,
"""
    found = causes(imported(office, "parties", content))
    assert found[0] == "Row 3: Row 2 gives Acme another default terms. Make the two rows agree."
    assert found[1].startswith("Row 5: “Acme” could be any of 2")
    assert all(each in found[2] for each in ("Row 6", "“Atlantis”", "“exempt”", "check digits"))
    assert Party.objects.count() == 2


def test_an_import_settles_the_documents_that_wait_for_its_parties(office):
    item = office.accept_all(office.take_in(pdf()), kinds=["field"])
    assert office.questions(item)
    events = Event.objects.count()
    rows = f"{BUYER.name},{BUYER.tax_id},own\n{SUPPLIER.name},{SUPPLIER.tax_id},supplier\nOther Ltd,,"
    imported(office, "parties", f"name,tax_id,role\n{rows}")
    assert Event.objects.count() == events + 1
    office.work()
    assert office.questions(item) == []
    assert Bill.objects.get().counterparty.name == SUPPLIER.name


def test_products_keep_leading_zeros_and_gain_packs_and_barcodes(office):
    imported(office, "products", PRODUCTS)
    wrap = Product.objects.get(sku="00120")
    assert (wrap.unit, dict(wrap.packs.values_list("unit", "quantity"))) == (
        "roll",
        {"carton": 6, "pallet": 240},
    )
    assert wrap.identifiers.get().value == "036000291452"
    later = (
        "sku,name,ean,pack unit,pack size\n00120,Wrap,,carton,12\n9,Tape,036000291452,,\nCT-1,Cable ties,,,"
    )
    batch = imported(office, "products", later)
    assert batch.summary == "0 new, 2 changed, 0 unchanged, 1 bad"
    assert "Row 3: Its barcode belongs to Wrap" in causes(batch)[0]
    assert wrap.packs.get(unit="carton").quantity == 12


def test_aliases_are_scoped_dated_and_never_contradict_each_other(office):
    imported(office, "parties", PARTIES)
    imported(office, "products", PRODUCTS)
    content = """alias,means,kind,counterparty,valid from
NH Holzhandel,Nordholz GmbH,,,25/03/2026
0077,00120,sku,Nordholz Bremen,
Hambourg,deham,port,,
NH Holzhandel,Nordholz Bremen,,,
Wrap,Pallet wrap 23 µm,product,,
Nobody,Unknown Ltd,party,,
Nordholz Bremen,Nordholz GmbH,,,
Atlantis,ZZATL,port,,
"""
    assert [each.row for each in imported(office, "aliases", content).problems] == [5, 6, 7, 8, 9]
    columns = (
        "text",
        "party__name",
        "product__sku",
        "code",
        "counterparty__name",
        "effective_from",
        "source",
    )
    assert list(Alias.objects.order_by("id").values_list(*columns)) == [
        ("NH Holzhandel", "Nordholz GmbH", None, "", None, date(2026, 3, 25), "import"),
        ("0077", None, "00120", "", "Nordholz Bremen", None, "import"),
        ("Hambourg", None, None, "DEHAM", None, None, "import"),
    ]
    assert imported(office, "aliases", content).summary == "0 new, 0 changed, 3 unchanged, 5 bad"
    assert (
        imported(office, "parties", "name\nNH Holzhandel").summary == "0 new, 0 changed, 1 unchanged, 0 bad"
    )


def test_a_viewer_may_not_import(office):
    with pytest.raises(Forbidden):
        imported(office, "parties", PARTIES, actor=office.member("viewer").actor)


def test_the_command_has_a_dry_run_and_names_bad_rows(offices, tmp_path):
    (file := tmp_path / "parties.csv").write_text("name,country,tax_id\nAcme,DE,DE111111125\n,FR,\n")

    def run(*flags):
        out = StringIO()
        with pytest.raises(CommandError, match="Bad rows are left out"):
            call_command(
                "import_records",
                offices[0].organization.slug,
                "parties",
                file,
                *flags,
                stdout=out,
                stderr=out,
            )
        with offices[0].entered():
            return out.getvalue(), Party.objects.count(), Import.objects.count()

    said = "Row 3: name: It is empty. Fill it in.\n{} parties: 1 new, 0 changed, 0 unchanged, 1 bad.\n"
    assert run("--dry-run") == (said.format("Dry run of"), 0, 0)
    assert run() == (said.format("Imported"), 1, 1)
    with offices[1].entered():
        assert not Party.objects.exists()


@pytest.mark.parametrize(("locked", "parties"), [(True, 1), (False, 2)], ids=["locked", "control"])
def test_one_file_imported_twice_at_once_makes_each_party_once(offices, monkeypatch, locked, parties):
    races.meet_before(monkeypatch, Writes, "save")
    if not locked:
        monkeypatch.setattr(locks, "hold", lambda *name: None)
    races.together(offices[0], *[lambda: imported(offices[0], "parties", "name\nAcme")] * 2)
    with offices[0].entered():
        assert Party.objects.count() == parties
