from datetime import date

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from identity import operations, ranking, units
from identity.models import Contact
from identity.reference import countries
from identity.resolution import Mention, Sender, Setting, resolve
from identity.resolution.lookup import look_up
from identity.resolution.products import Line, resolve_lines
from tests.support.office import no_tenant


def add(office, name, *tax_ids, **details):
    return operations.add_party(actor=office.admin, name=name, tax_ids=tax_ids, **details)


def teach(office, text, means, kind="party", **more):
    return operations.enter_alias(actor=office.admin, kind=kind, text=text, means=str(means), **more)


def test_identifiers_come_before_aliases_names_and_likeness(office):
    alder, birch = add(office, "Alder Packaging Ltd", "GB123456782"), add(office, "Birch Foods Ltd")
    teach(office, "Sunrise Deli", birch.id)
    assert resolve(Mention("Birch Foods Ltd", "123 4567 82")).record == alder
    assert resolve(Mention("SUNRISE DELI.")).record == birch
    assert resolve(Mention("birch foods limited")).record == birch
    guess = resolve(Mention("Aldre Packaging"))
    assert (guess.record, guess.likely, guess.candidates[0].record) == (None, True, alder)
    disputed = resolve(Mention("Sunrise Deli", "GB123456782"))
    assert (disputed.record, [each.record for each in disputed.candidates]) == (None, [alder, birch])
    assert resolve(Mention("Sunrise Deli", "GB123456782"), Setting(order=("alias",))).record == birch
    assert resolve(Mention("Birch Foods Ltd"), Setting(order=("identifier",))).record is None


def test_a_tax_id_with_wrong_check_digits_does_not_overrule_a_known_name(office):
    alder, birch = add(office, "Alder GmbH", "DE123456789"), add(office, "Birch GmbH")
    found = resolve(Mention("Birch GmbH", "DE123456789"))
    assert (found.record, found.likely) == (None, True)
    assert [each.record for each in found.candidates] == [birch, alder]
    assert resolve(Mention("Alder GmbH", "DE123456789")).record == alder


def test_an_alias_holds_only_in_its_scope_and_on_its_days(office):
    ours, alder, birch = add(office, "Marlow Ltd"), add(office, "Alder Ltd"), add(office, "Birch Ltd")
    teach(office, "MT", ours.id, counterparty="Alder Ltd")
    teach(office, "Corner Shop", alder.id, effective_until=date(2025, 12, 31))
    assert not teach(office, "Corner Shop", birch.id, effective_from=date(2026, 1, 1)).is_contested
    assert [resolve(Mention("MT"), Setting(counterparty=each)).record for each in (alder, birch)] == [
        ours,
        None,
    ]
    days = (date(2025, 12, 31), date(2026, 1, 1))
    assert [resolve(Mention("Corner Shop"), Setting(day)).record for day in days] == [alder, birch]


@pytest.mark.parametrize(
    ("printed", "known", "likely"),
    [
        ("ACME TRDG LLC.", "Acme Trading LLC", True),
        ("Alder Packaging", "Alder Packaging Ltd", True),
        ("Alder Pakaging Ltd", "Alder Packaging Ltd", True),
        ("Alder Plastics Ltd", "Alder Packaging Ltd", False),
        ("Acme Trading GmbH", "Acme Trading Inc", False),
        ("Acme Trading Asia Ltd", "Acme Trading Ltd", False),
        ("Harbour Fund 12 Ltd", "Harbour Fund 13 Ltd", False),
        ("Supplier A Ltd", "Supplier B Ltd", False),
        ("", "Acme", False),
    ],
)
def test_only_a_difference_of_spelling_is_proposed_as_a_match(printed, known, likely):
    assert ranking.stands_out([ranking.similarity(printed, known)]) == likely


def test_the_sender_is_evidence_and_not_proof(office):
    north, south = add(office, "Alder North", "GB123456782"), add(office, "Alder South", "GB123456782")
    birch = add(office, "Birch Foods Ltd", "GB980780684")
    platform, forwarder = (
        add(office, "Billhub", is_intermediary=True),
        add(office, "Swift", roles=["forwarder"]),
    )
    colleague = office.membership.user.email
    for party, email in [
        (south, "s@a.test"),
        (south, colleague),
        (platform, "p@b.test"),
        (forwarder, "f@c.test"),
    ]:
        operations.save_contact(actor=office.admin, contact=Contact(party=party), email=email)

    def sent(mention, address="S@a.test", authenticated=True):
        return resolve(mention, Setting(sender=Sender(address, authenticated)))

    tie = Mention("Alder", "GB123456782")
    assert sent(tie).record == sent(Mention("")).record == sent(Mention("Alder Suoth")).record == south
    assert [each.record for each in sent(tie, authenticated=False).candidates] == [north, south]
    assert [sent(Mention(""), each).candidates for each in (colleague, "p@b.test", "f@c.test")] == [[]] * 3
    assert sent(Mention("Zenith Tools")).record is None
    disputed = sent(Mention("Birch Foods Ltd", "GB980780684"))
    assert (disputed.record, disputed.likely) == (None, True)
    assert [each.record for each in disputed.candidates] == [birch, south]


def test_lines_match_products_only_when_certain_and_in_a_fixed_number_of_queries(office):
    alder = add(office, "Alder Ltd")
    save = operations.save_product
    wrap = save(actor=office.admin, name="Pallet wrap", sku="1001", barcodes=["4006381333931"])
    water = save(actor=office.admin, name="Water 1.5 l")
    teach(office, "a-77", "1001", "product", is_sku=True, counterparty="Alder Ltd")
    expected = {
        Line("Film", "A-77"): wrap,
        Line("Film", "04006381333931"): wrap,
        Line("Pallet wrap, clear", "1001"): wrap,
        Line("Office chair", "1001"): None,
        Line("WATER 1,5L"): water,
        Line("Water 15 l"): None,
        Line("Delivery"): None,
        Line(""): None,
    }
    with CaptureQueriesContext(connection) as queries:
        found = resolve_lines(list(expected), Setting(counterparty=alder))
    assert [each.record for each in found] == list(expected.values())
    assert len(queries) == 3
    assert resolve_lines([Line("Film", "A-77")], Setting())[0].record is None


def test_units_convert_by_measure_or_by_pack():
    assert [units.factor(unit, "PCS", {"box": 24}) for unit in ("ea", "Doz.", "Boxes", "kg")] == [
        1,
        12,
        24,
        None,
    ]


def test_countries_are_known_by_name_and_code():
    assert [countries.code(each) for each in ("Deutschland", "deu", "UK", "Narnia")] == ["DE", "DE", "GB", ""]


def test_ports_airports_carriers_and_vessels_match_as_documents_print_them(office):
    operations.save_vessel(actor=office.admin, imo="IMO 9074729", name="Northern Star")
    teach(office, "Europoort Terminal", "nlrtm", "port")
    expected = {
        ("port", "ROTTERDAM, NETHERLANDS"): "NLRTM",
        ("port", "NL RTM"): "NLRTM",
        ("port", "Maasvlakte (NLRTM)"): "NLRTM",
        ("port", "EUROPOORT TERMINAL"): "NLRTM",
        ("port", "Port of Shanghai China"): "CNSHA",
        ("port", "CNSGH"): "CNSHA",
        ("port", "GENOA"): "ITGOA",
        ("port", "Port Said"): "EGPSD",
        ("port", "Savannah, GA"): "USSAV",
        ("port", "Cartagena"): None,
        ("port", "Cartagena, CO"): "COCTG",
        ("port", "Valencia, Venezuela"): None,
        ("port", "Roterdam"): None,
        ("airport", "LHR"): "LHR",
        ("airport", "London Heathrow"): "LHR",
        ("airport", "London"): None,
        ("airport", "Chicago, USA"): None,
        ("carrier", "Hapag-Lloyd AG"): "HLCU",
        ("carrier", "MEDU"): "MSCU",
        ("carrier", "176"): "176",
        ("vessel", "M/V NORTHERN STAR V.012W"): "9074729",
        ("vessel", "Renamed, IMO 9074729"): "9074729",
        ("vessel", "Northern Star II"): None,
    }
    assert {asked: getattr(look_up(*asked).record, "id", None) for asked in expected} == expected
    assert look_up("port", "Roterdam").candidates[0].record.id == "NLRTM"


def test_the_locode_list_adds_its_seaports(office, tmp_path):
    file = tmp_path / "part1.csv"
    rows = [
        ',"QZ",,".NOWHERE",,,,,,,,',
        ',"QZ","AAA","Süderkai","Suderkai",,"1-3-----","AI","0701",,,',
        ',"QZ","BBB","Inland","Inland",,"--3-----","RL","0701",,,',
        "",
    ]
    file.write_bytes("\r\n".join(rows).encode("latin-1"))
    call_command("import_locodes", file, "--dry-run")
    assert look_up("port", "QZAAA").record is None
    for _ in range(2):
        with no_tenant():
            call_command("import_locodes", file)
    assert look_up("port", "Süderkai").record.id == "QZAAA"
    assert look_up("port", "QZBBB").record is None
    file.write_text("name;country\n")
    with pytest.raises(CommandError, match="lists no seaport"):
        call_command("import_locodes", file)
