from datetime import date, timedelta
from decimal import Decimal
from random import Random

import pytest

from pipeline.reading.values import currencies, dates, identifiers, names, numbers, payment_codes
from pipeline.reading.values.folding import fold
from pipeline.reading.vocabulary import Lexicon, lexicon

IBAN = "DE89370400440532013000"


def amounts(text):
    return [str(each.value) for each in numbers.find(text, numbers.style_of(text))]


def days(text):
    return [each.read(True).isoformat() for each in dates.find(fold(text))]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1.234,56", ["1234.56"]),
        ("1,234.56", ["1234.56"]),
        ("1\u00a0234,56", ["1234.56"]),
        ("-2 380,97", ["-2380.97"]),
        ("1'234.56", ["1234.56"]),
        ("1,23,456.00", ["123456.00"]),
        ("12,-", ["12"]),
        ("Rs.1,500/-", ["1500"]),
        ("$.50", ["0.50"]),
        ("(12.00)", ["-12.00"]),
        ("($12.00)", ["-12.00"]),
        ("12.00-", ["-12.00"]),
        ("12.00 CR", ["-12.00"]),
        ("€ -9,32", ["-9.32"]),
        ("Freight - 12.00", ["12.00"]),
        ("1.234\t5,00", ["1234", "5.00"]),
        ("1.234\t5.00", ["1.234", "5.00"]),
        ("2 100.00", ["2", "100.00"]),
        ("KWD 12.500", ["12.500"]),
        ("1.2.3 A-44 KR8765432", []),
    ],
)
def test_a_number_is_read_with_its_separators_and_sign(text, values):
    assert amounts(text) == values


@pytest.mark.parametrize(("group", "point"), [(",", "."), (".", ","), ("\u202f", ","), ("'", "."), ("", ",")])
def test_any_amount_survives_being_written_in_any_style(group, point):
    random = Random(1)
    for _ in range(300):
        amount = Decimal(random.randrange(-(10 ** random.randrange(1, 11)), 10**9)) / 100
        written = f"{amount:,.2f}".translate({ord(","): group, ord("."): point})
        assert [Decimal(each) for each in amounts(f"Total\t{written} EUR")] == [amount], written


@pytest.mark.parametrize(
    "text",
    [
        *("04.03.2026", "4/3/26", "2026-03-04", "2026/03/04", "4. 3. 2026", "04-Mar-26", "4th March 2026"),
        *(
            "March 4, 2026",
            "MAR.04,2026",
            "4. März 2026",
            "4 mars 2026",
            "4 de marzo de 2026",
            "4 maart 2026",
        ),
        *("4 de março de 2026", "4 marca 2026", "4. března 2026", "04/03/202614:05", "Feb 1 - Mar 4, 2026"),
    ],
)
def test_a_date_is_read_however_it_is_spelled(text):
    assert days(text) == ["2026-03-04"]


@pytest.mark.parametrize("text", ["31.02.2026", "1.234,56", "10.20.30.40", "20-45-77", "4 Market 2026"])
def test_what_only_looks_like_a_date_is_none(text):
    assert days(text) == []


def test_a_date_in_digits_is_ambiguous_exactly_when_both_orders_give_different_days():
    for offset in range(366):
        day = date(2028, 1, 1) + timedelta(offset)
        (written,) = dates.find(f"{day:%m/%d/%Y}")
        assert written.read(day_first=False) == day
        assert written.ambiguous == (day.day <= 12 and day.day != day.month)


@pytest.mark.parametrize(
    ("amount", "code", "text"),
    [("5", "EUR", "5.00"), ("5.00", "JPY", "5"), ("5.5", "KWD", "5.500"), ("0.0520", "EUR", "0.052")],
)
def test_an_amount_takes_its_currencys_minor_unit_and_loses_nothing(amount, code, text):
    assert currencies.written(Decimal(amount), code) == text


def test_identifiers_are_proved_by_their_check_digits():
    printed = (
        "IBAN DE89 3704 0044 0532 0130 00 BIC X, DE88 3704 0044 0532 0130 00, DE 136 695 976, DE136695977"
    )
    assert [each.valid for each in identifiers.ibans(printed)] == [True, False]
    assert [each[2:] for each in identifiers.vat_numbers(printed)] == [
        ("DE136695976", True),
        ("DE136695977", False),
    ]


@pytest.mark.parametrize(
    "name",
    [
        "ACME Ltd.",
        "Acme GmbH & Co. KG",
        "Acme, Inc.",
        "Acme Sp. z o.o.",
        "The Acme Co., Ltd",
        "Acme S.à r.l.",
    ],
)
def test_a_name_is_the_same_without_its_legal_form(name):
    assert names.name_key(name) == "acme"


def test_a_persons_mailbox_says_less_of_the_issuer_than_a_web_site():
    found = names.domains("www.acme.co.uk ar@tools.com j.doe@buyer.de me@gmail.com")
    assert found == {"acme": 1.0, "tools": 1.0, "buyer": names.PERSONAL_MAILBOX}


def test_both_payment_codes_are_parsed_and_a_broken_one_is_not():
    epc = f"BCD\n002\n1\nSCT\n\nAcme\n{IBAN}\nEUR12.50\n\nRF18539007547034"
    swiss = [
        "SPC",
        "0200",
        "1",
        "CH9300762011623852957",
        "S",
        "Acme",
        *[""] * 12,
        "9.90",
        "CHF",
        *[""] * 8,
        "21",
    ]
    assert payment_codes.parse(epc)[:5] == (IBAN, "Acme", "EUR", Decimal("12.50"), "RF18539007547034")
    assert payment_codes.parse("\r\n".join(swiss))[2:5] == ("CHF", Decimal("9.90"), "21")
    assert payment_codes.parse(epc.replace("DE89", "DE88")) is None
    assert payment_codes.parse("https://example.com") is None


def test_a_wording_matches_whatever_its_case_spacing_and_punctuation():
    words = Lexicon({"de": {"due": "fällig (am|bis (zum|)|), frist"}})
    for text in ("FÄLLIG", "faellig am", "Fällig bis", "f ä l l i g-bis zum"):
        assert [(each.start, each.end) for each in words.scan(fold(text))] == [(0, len(text))]
    assert [each.whole for each in words.scan("zahlungsfrist")] == [False]


@pytest.mark.parametrize(
    ("language", "label"),
    [
        *[
            ("en", "Invoice number"),
            ("de", "Rechnungs-Nr."),
            ("fr", "N° de facture"),
            ("es", "Número de factura"),
        ],
        *[("it", "Numero fattura"), ("nl", "Factuurnummer"), ("pt", "Fatura n.º"), ("pl", "Numer faktury")],
        ("cs", "Číslo faktury"),
    ],
)
def test_each_language_has_its_vocabulary(language, label):
    assert "invoice_number" in lexicon("labels").concepts_of(fold(label))
    assert lexicon("labels").language_of(fold(label)) == language
