import random
from decimal import Decimal

import pytest

from settlement.coding import parts
from settlement.models import Line

CENT = Decimal("0.01")


def cut(total, tax, *rows, unit=CENT):
    """Each row is an amount, and may go on with a rate, a text and an SKU."""
    lines = []
    for position, row in enumerate(rows, 1):
        amount, rate, text, sku = (*row, *(None, "", "")[len(row) - 1 :])
        rate = None if rate is None else Decimal(rate)
        lines.append(
            Line(position=position, amount=Decimal(amount), tax_rate=rate, description=text, sku=sku)
        )
    return parts.cut(Decimal(total), Decimal(tax), lines, unit)


@pytest.mark.parametrize(
    ("bill", "expected"),
    [
        pytest.param((120, 20), {0: (100, 120)}, id="no lines"),
        pytest.param((220, 20, (100, 20), (100, 0)), {1: (100, 120), 2: (100, 100)}, id="two rates"),
        pytest.param((220, 20, (120, 20), (100, 0)), {1: (100, 120), 2: (100, 100)}, id="prices with tax"),
        pytest.param((132, 22, (100,)), {1: (100, 120), 0: (10, 12)}, id="charges beyond the lines"),
        pytest.param((216, 36, (150,), (50,)), {1: (135, 162), 2: (45, 54)}, id="a discount on the whole"),
        pytest.param((96, 16, (100,), (-20,)), {1: (100, 120), 2: (-20, -24)}, id="a negative line"),
    ],
)
def test_a_bill_is_cut_into_net_and_gross_parts(bill, expected):
    assert {part.position: (part.net, part.gross) for part in cut(*bill)} == expected


def test_parts_always_add_up_to_the_bill_in_whole_units():
    chance = random.Random(7)
    for _ in range(500):
        unit = chance.choice([Decimal(1), CENT, Decimal("0.001")])
        rows = [
            (chance.randint(-900, 9000) * unit, chance.choice([None, 0, 7, 19]))
            for _ in range(chance.randint(0, 9))
        ]
        tax = chance.randint(0, 3000) * unit
        total = abs(
            sum(row[0] for row in rows) + chance.choice([0, tax, tax + chance.randint(-500, 500) * unit])
        )
        found = cut(total, tax, *rows, unit=unit)
        assert (sum(each.net for each in found), sum(each.gross for each in found)) == (total - tax, total)
        assert not any(each.net % unit or each.gross % unit for each in found)


@pytest.mark.parametrize(
    ("new", "became"),
    [
        pytest.param([(20, 0, "Cartons"), (10, 0, "Wrap", "W1")], {1: 2, 2: 1}, id="reordered"),
        pytest.param([(15, 0, "Film", "w-1"), (25, 0, "CARTONS")], {1: 1, 2: 2}, id="repriced"),
        pytest.param([(10, 0, "Wrap", "W1"), (20, 0, "Boxes")], {1: 1, 2: 2}, id="reworded"),
        pytest.param([(10, 0, "Wrap", "W1"), (35, 0, "Freight")], {1: 1}, id="replaced by something else"),
    ],
)
def test_lines_are_followed_through_a_revision(new, became):
    old = cut(30, 0, (10, 0, "Wrap", "W1"), (20, 0, "Cartons"))
    paired = parts.pair(old, cut(sum(row[0] for row in new), 0, *new))
    assert {position: part.position for position, part in paired.items()} == became
