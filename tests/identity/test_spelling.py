import pytest

from identity import spelling


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Alder Packaging Ltd.", "ALDER  PACKAGING LIMITED", True),
        ("Müller & Söhne G.m.b.H.", "Muller and Sohne GmbH", True),
        ("Alder GmbH", "Alder Inc", False),
        ("上海贸易", "北京贸易", False),
        ("राम", "रोम", False),
    ],
)
def test_names_are_equal_whatever_their_spelling(one, other, same):
    assert (spelling.name_key(one) == spelling.name_key(other)) is same


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("GB 123 4567 82", "gb123456782", True),
        ("PL5260250274", "526-025-02-74", True),
        ("ESB12345674", "B-12345674", True),
        ("CHE-116.281.710 MWST", "CHE116281710", True),
        ("DE123456782", "GB123456782", False),
        ("GB123456782", "GB123456783", False),
    ],
)
def test_a_tax_id_may_lack_its_country_but_not_have_another(one, other, same):
    assert spelling.same_tax_id(one, other) is same
    assert not same or spelling.tax_id_key(one) == spelling.tax_id_key(other)
