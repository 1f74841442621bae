import re

import pytest

from pipeline.reading.inputs import limits
from pipeline.reading.results import Unreadable
from tests.reading.einvoice.specimens import CII, PRINTED, UBL, data_of, flags_of, hybrid, read, replaced


@pytest.mark.parametrize(
    ("xml", "name"), [(CII, "factur-x.xml"), (UBL, "RE-5120.XML")], ids=["Factur-X", "UBL"]
)
def test_a_hybrid_takes_its_values_from_the_xml(xml, name):
    reading = read(hybrid(xml, name=name))
    assert (data_of(reading), flags_of(reading)) == (data_of(read(xml)), {})


def test_a_hybrids_sources_point_to_its_own_page():
    fields = read(hybrid()).fields
    assert "1,190.00" in fields["total"].source.text
    assert fields["total"].source.bbox[1] == pytest.approx((80 + 18 * 15 - 9) / 842, abs=0.005)
    assert "17.03.2026" in fields["invoice_date"].source.text
    assert "980.00" in fields["line_items"].cells[0]["amount"].text
    assert fields["order_number"].source is None


@pytest.mark.parametrize(
    ("changes", "field", "on_page"),
    [
        ({"1,190.00": "1,910.00"}, "total", "1910.00"),
        ({"RE-5120": "RE-5121"}, "invoice_number", "RE-5121"),
        ({"17.03.2026": "18.03.2026"}, "invoice_date", "2026-03-18"),
        ({"EUR": "USD"}, "currency", "USD"),
        ({"Möller Folien GmbH": "Kranich Papier GmbH"}, "vendor_name", "Kranich Papier GmbH"),
        (
            {"DE89 3704 0044 0532 0130 00": "DE02 1203 0000 0000 2020 51"},
            "bank_account",
            "DE02120300000000202051",
        ),
    ],
)
def test_a_page_that_disagrees_with_its_xml_is_flagged_and_offered(changes, field, on_page):
    reading = read(hybrid(printed=replaced(PRINTED, changes)))
    assert reading.fields[field].value == data_of(read(CII))[field]
    assert "The XML inside says" in flags_of(reading)[field]
    assert on_page in [each.value for each in reading.fields[field].alternatives]


def test_a_line_whose_printed_quantity_is_not_the_xmls_is_flagged():
    reading = read(hybrid(printed=replaced(PRINTED, {"4000|0.25": "2000|0.49"})))
    assert "quantity of 4000, but the page says 2000" in flags_of(reading)["line_items"]


def test_a_page_may_print_a_charge_as_a_line_but_no_line_that_the_xml_lacks():
    printed = replaced(PRINTED, {"980.00\n": "980.00\nHaulage|1|20.00|20.00\n"})
    printed = re.sub(r"\|\|(Discount|Freight).*\n", "", printed)
    assert "line_items" not in flags_of(read(hybrid(printed=printed)))
    unadjusted = re.sub(r"<(Charge|Allowance)TotalAmount>\d+</\w+>", "", CII)
    lines = read(hybrid(unadjusted, printed)).fields["line_items"]
    assert "The XML inside has other lines than the 2 on the page." in lines.reasons
    assert [row["amount"] for row in lines.alternatives[0].value] == ["980.00", "20.00"]


def test_a_page_that_shows_none_of_the_invoice_is_flagged():
    flags = flags_of(read(hybrid(printed="Thank you for your custom.")))
    assert {"invoice_number", "invoice_date", "total", "line_items"} <= set(flags)


def test_lines_come_from_the_page_when_the_xml_has_only_totals():
    minimum = re.sub(r"(?s)<IncludedSupplyChainTradeLineItem>.*</IncludedSupplyChainTradeLineItem>", "", CII)
    assert [row["amount"] for row in data_of(read(hybrid(minimum)))["line_items"]] == ["980.00"]


def test_broken_xml_in_a_hybrid_is_reported_and_the_page_is_read():
    reading = read(hybrid(CII[:700]))
    assert data_of(reading)["total"] == "1190.00"
    assert "not factur-x.xml" in flags_of(reading)["total"]


def test_an_unrelated_attachment_changes_nothing():
    assert "xml" not in str(flags_of(read(hybrid("<timesheet/>", name="hours.xml")))).lower()


def test_an_attachment_that_unpacks_past_the_limit_is_refused():
    with pytest.raises(Unreadable, match="unpacks to more than"):
        read(hybrid(" " * (limits.MAX_BYTES + 1)))
