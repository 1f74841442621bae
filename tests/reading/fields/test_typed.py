import pytest

from pipeline.reading.grounding import locate
from pipeline.reading.typed import parse
from tests.reading.fields.typesetting import typeset

PAGES = typeset("""
    Müller & Söhne GmbH                 Datum: 4. März 2026
    IBAN DE89 3704 0044 0532 0130 00
    ===
    Schrauben         1.234,50
    Gesamt            1.234,50 €
""")


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("date", "4 March 2026", "2026-03-04"),
        ("date", "04.03.26", "2026-03-04"),
        ("date", " 2026-03-04 ", "2026-03-04"),
        ("date", "03/25/2026", "2026-03-25"),
        ("amount", "1.234,56", "1234.56"),
        ("amount", "$1,234.56", "1234.56"),
        ("amount", "1 234.56", "1234.56"),
        ("amount", "(12.00)", "-12.00"),
        ("amount", "1234.567", "1234.567"),
        ("number", "0,125", "0.125"),
        ("number", "19 %", "19"),
        ("currency", "€", "EUR"),
        ("currency", "chf", "CHF"),
    ],
)
def test_what_a_person_types_takes_the_schemas_form(kind, text, value):
    assert parse(kind, text) == value


@pytest.mark.parametrize(("day_first", "value"), [(True, "2026-04-03"), (False, "2026-03-04")])
def test_a_known_order_settles_a_date(day_first, value):
    assert parse("date", "03/04/2026", day_first=day_first) == value


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("date", "03/04/2026", "could be 3 April 2026 or 4 March 2026"),
        ("date", "30.02.2026", "is not a date"),
        ("amount", "1.234", "could be 1234 or 1.234"),
        ("amount", "12o.00", "is not an amount"),
        ("amount", "1,2,3", "is not an amount"),
        ("amount", "", "is not an amount"),
        ("number", "9" * 30, "is not a number"),
        ("currency", "$", "could be USD or CAD"),
        ("currency", "XYZ", "is not a currency"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(kind, text, message):
    with pytest.raises(ValueError, match=message):
        parse(kind, text)


@pytest.mark.parametrize(
    ("kind", "value", "page", "text"),
    [
        ("date", "2026-03-04", 1, "Datum: 4. März 2026"),
        ("amount", "1234.5", 2, "Gesamt 1.234,50 €"),
        ("name", "MULLER & SOHNE GMBH", 1, "Müller & Söhne GmbH"),
        ("code", "DE89370400440532013000", 1, "IBAN DE89 3704 0044 0532 0130 00"),
    ],
)
def test_a_value_is_found_as_it_is_printed(kind, value, page, text):
    source = locate(PAGES, kind, value)
    assert (source.page, source.text) == (page, text)


@pytest.mark.parametrize(
    ("kind", "value"), [("amount", "234.50"), ("amount", "x"), ("name", "Müll"), ("code", "")]
)
def test_a_value_that_is_not_printed_has_no_place(kind, value):
    assert locate(PAGES, kind, value) is None
