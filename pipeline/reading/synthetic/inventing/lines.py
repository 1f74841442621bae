"""Invents what is billed."""

from decimal import Decimal
from random import Random

from pipeline.reading.synthetic.content import Line, Paper
from pipeline.reading.synthetic.countries import countries
from pipeline.reading.synthetic.identifiers import fill
from pipeline.reading.synthetic.sums import minor_unit, rounded
from pipeline.reading.synthetic.wording import Section

QUANTITIES = ["1", "1", "2", "3", "4", "5", "6", "10", "12", "24", "50", "120", "2.5", "1200"]
PRICE_LEVELS = {"JPY": 150, "INR": 40, "CZK": 20, "PLN": 4}


def invent_lines(rng: Random, names: Section, paper: Paper, count: int) -> tuple[Line, ...]:
    # Which columns a supplier fills is its habit, and stays the same through a series.
    habit, home = Random(f"habit:{paper.supplier.name}"), countries()[paper.supplier.country]
    services = habit.random() < 0.3
    sku = None if services else habit.choice([None, "@@-####", "1#####", "@@@###", "4##.###"])
    has_units, discounts, details = habit.random() < 0.45, habit.random() < 0.15, habit.random() < 0.35
    mixed_rates = paper.tax_rate is not None and home.code != "US" and habit.random() < 0.25
    unit = minor_unit(paper.currency) / (100 if habit.random() < 0.05 else 1)
    stock = names["services" if services else "goods"]
    flat_fees = services and habit.random() < 0.4
    offset = rng.randrange(len(stock))

    def line(index: int) -> Line:
        description = stock[(offset + index) % len(stock)]
        if details and rng.random() < 0.6:
            description += rng.choice([", ", "\n"]) + fill(rng.choice(names["details"]), rng)
        quantity = rng.choice(["1", "1", "2", "3.5", "8", "12"] if services else QUANTITIES)
        price = 10 ** rng.uniform(*((1.4, 2.9) if services else (-0.2, 2.3 if len(quantity) < 3 else 1)))
        return Line(
            description,
            Decimal(1 if flat_fees else quantity),
            rounded(Decimal(price * PRICE_LEVELS.get(paper.currency, 1)), unit),
            sku=sku and fill(sku, rng),
            unit=rng.choice(names["service_units" if services else "units"]) if has_units else None,
            discount_percent=Decimal(rng.choice([3, 5, 10, 15]))
            if discounts and rng.random() < 0.6
            else None,
            tax_rate=Decimal(rng.choice(home.tax_rates)) if mixed_rates else None,
        )

    lines = list(map(line, range(count)))
    if count > 2 and rng.random() < 0.12:
        lines[-1] = _closing_line(rng, names, lines[0], unit)
    return tuple(lines)


def _closing_line(rng: Random, names: Section, first: Line, unit: Decimal) -> Line:
    """Freight or a rebate billed as a row, where it looks much like one of the sums."""
    key, sign = rng.choice([("freight_rows", 1), ("rebate_rows", -1)])
    price = sign * max(unit, rounded(first.quantity * first.unit_price / 5, unit))
    return Line(rng.choice(names[key]), Decimal(1), price, tax_rate=first.tax_rate)


def invent_purchases(rng: Random, names: Section, currency: str, count: int) -> tuple[Line, ...]:
    def price() -> Decimal:
        return rounded(Decimal(rng.uniform(0.8, 40) * PRICE_LEVELS.get(currency, 1)), minor_unit(currency))

    return tuple(
        Line(rng.choice(names["goods"]), Decimal(rng.choice([1, 1, 2, 3])), price()) for _ in range(count)
    )
