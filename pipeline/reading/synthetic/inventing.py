"""Invents parties and papers from a seed."""

import datetime
import re
import unicodedata
from dataclasses import replace
from decimal import Decimal
from random import Random
from typing import Any

from pipeline.reading.synthetic import identifiers
from pipeline.reading.synthetic.content import Line, Paper, Party
from pipeline.reading.synthetic.countries import Country, countries
from pipeline.reading.synthetic.identifiers import fill
from pipeline.reading.synthetic.sums import add_up, minor_unit, rounded
from pipeline.reading.synthetic.wording import Section, wording

FIRST_DAY = datetime.date(2024, 1, 8)
NUMBERS = [
    *("{prefix}-####", "{prefix}-{year}-0###", "{year}-0####", "{year}/1###", "{prefix}{year}0###", "1#####"),
    *("9#########", "{prefix}/1##/{year}", "@@-1#####", "000####", "@#@#@@##-000#", "{year}1###", "1##"),
]
QUANTITIES = ["1", "1", "2", "3", "4", "5", "6", "10", "12", "24", "50", "120", "2.5", "1200"]
PRICE_LEVELS = {"JPY": 150, "INR": 40, "CZK": 20, "PLN": 4}
TYPES = {"invoice": 76, "credit_note": 10, "debit_note": 3, "proforma_invoice": 4, "receipt": 7}


def invent_party(seed: int | str, country: str = "GB") -> Party:
    rng, home = Random(f"party:{seed}"), countries()[country]
    names = wording(home.language, country)["names"]
    first, second = rng.sample(names["families"], 2)
    stem = rng.choice([first, first, f"{first} & {second}", f"{first}-{second}", fill("@@@", rng)])
    name = rng.choice(names["company"]).format(name=stem, trade=rng.choice(names["trades"]))
    domain = re.sub("[^a-z]", "", unicodedata.normalize("NFKD", stem.lower()))
    return Party(
        name=f"{name} {rng.choice(home.legal_forms)}",
        street=rng.choice(names["streets"]).format(rng.randint(1, 180)),
        city=fill(rng.choice(home.cities), rng),
        country=country,
        tax_id=identifiers.tax_id(home, rng),
        bank_account=identifiers.bank_account(home, rng),
        bank_name=rng.choice(names["banks"]),
        phone=fill(home.phone, rng),
        email=f"{rng.choice(['info', 'office', 'billing'])}@{domain}.example",
    )


def invent_paper(
    seed: int,
    supplier: Party | None = None,
    *,
    buyer: Party | None = None,
    document_type: str | None = None,
    language: str | None = None,
    line_count: int | None = None,
) -> Paper:
    rng = Random(f"paper:{seed}")
    supplier = supplier or invent_party(seed)
    home = countries()[supplier.country]
    names = wording(language or home.language, home.code)["names"]
    document_type = document_type or rng.choices(list(TYPES), list(TYPES.values()))[0]
    buyer = buyer or _buyer(rng, home)
    date = FIRST_DAY + datetime.timedelta(rng.randrange(900))
    exported = buyer.country != supplier.country
    currency = rng.choice(["USD", "EUR"]) if exported and rng.random() < 0.4 else home.currency
    paper = Paper(
        document_type=document_type,
        number=_number(rng, names[f"{document_type}_prefix"], date),
        date=date,
        supplier=supplier,
        buyer=buyer,
        currency=currency,
        **_tax_shape(rng, home, countries()[buyer.country]),
    )
    paper = replace(paper, lines=_lines(rng, names, paper, line_count or _line_count(rng)))
    paper = replace(paper, **_references(rng, names, paper), **_adjustments(rng, home, paper))
    return replace(paper, **_payment(rng, home, paper))


def next_in_series(
    paper: Paper, seed: int, *, language: str | None = None, line_count: int | None = None
) -> Paper:
    """The supplier's next paper of the same shape: a later date, a higher number and other lines."""
    rng, home = Random(f"series:{seed}:{paper.number}"), countries()[paper.supplier.country]
    gap = datetime.timedelta(rng.randint(6, 34))

    def later(day: datetime.date | None) -> datetime.date | None:
        return day and day + gap

    def higher(code: str | None) -> str | None:
        # The year in a number stays; the last other run of digits counts up.
        runs = [run for run in re.finditer(r"\d+", code or "") if not re.fullmatch(r"202\d", run[0])]
        if not code or not runs:
            return code and f"{code}-1"
        run = runs[-1]
        return f"{code[: run.start()]}{int(run[0]) + rng.randint(1, 40):0{len(run[0])}}{code[run.end() :]}"

    names = wording(language or home.language, home.code)["names"]
    following = replace(
        paper,
        number=higher(paper.number),
        date=paper.date + gap,
        due_date=later(paper.due_date),
        order_number=higher(paper.order_number),
        order_date=later(paper.order_date),
        delivery_date=later(paper.delivery_date),
        shipment_reference=higher(paper.shipment_reference),
        period=paper.period and (paper.period[0] + gap, paper.period[1] + gap),
        payment_reference=paper.payment_reference and identifiers.payment_reference(home, rng),
        lines=_lines(rng, names, paper, line_count or rng.randint(1, len(paper.lines) + 2)),
    )
    return replace(
        following,
        discount=paper.discount and _share(following, Decimal(5)),
        prepaid=paper.prepaid and _share(following, Decimal(30)),
    )


def _buyer(rng: Random, home: Country) -> Party:
    country = rng.choice(list(countries())) if rng.random() < 0.18 else home.code
    buyer = invent_party(f"buyer:{rng.random()}", country)
    shows_tax_id = country != home.code or rng.random() < (0.25 if home.code in ("GB", "US", "DE") else 0.8)
    return buyer if shows_tax_id else replace(buyer, tax_id=None)


def _number(rng: Random, prefixes: list[str], date: datetime.date) -> str:
    return fill(rng.choice(NUMBERS), rng).format(prefix=rng.choice(prefixes), year=date.year)


def _tax_shape(rng: Random, home: Country, destination: Country) -> dict[str, Any]:
    if destination is not home:
        return {"tax_rate": None, "reverse_charge": home.eu and destination.eu}
    if rng.random() < (0.4 if home.code == "US" else 0.05):
        return {"tax_rate": None}
    rate = rng.choice(home.tax_rates) if home.code in ("US", "IN") else home.tax_rates[0]
    return {"tax_rate": Decimal(rate), "prices_include_tax": home.code != "US" and rng.random() < 0.1}


def _line_count(rng: Random) -> int:
    return rng.randint(*rng.choices([(1, 1), (2, 6), (7, 14), (20, 60)], [20, 60, 13, 7])[0])


def _lines(rng: Random, names: Section, paper: Paper, count: int) -> tuple[Line, ...]:
    # Which columns a supplier fills is its habit, and stays the same through a series.
    habit, home = Random(f"habit:{paper.supplier.name}"), countries()[paper.supplier.country]
    services = habit.random() < 0.3
    sku = None if services else habit.choice([None, "@@-####", "1#####", "@@@###", "4##.###"])
    has_units, discounts, details = habit.random() < 0.45, habit.random() < 0.15, habit.random() < 0.35
    mixed_rates = paper.tax_rate is not None and home.code != "US" and habit.random() < 0.25
    unit = minor_unit(paper.currency) / (100 if habit.random() < 0.05 else 1)
    stock = names["services" if services else "goods"]
    offset = rng.randrange(len(stock))

    def line(index: int) -> Line:
        description = stock[(offset + index) % len(stock)]
        if details and rng.random() < 0.6:
            description += rng.choice([", ", "\n"]) + fill(rng.choice(names["details"]), rng)
        quantity = rng.choice(["1", "1", "2", "3.5", "8", "12"] if services else QUANTITIES)
        price = 10 ** rng.uniform(*((1.4, 2.9) if services else (-0.2, 2.3 if len(quantity) < 3 else 1)))
        return Line(
            description,
            Decimal(quantity),
            rounded(Decimal(price * PRICE_LEVELS.get(paper.currency, 1)), unit),
            sku=sku and fill(sku, rng),
            unit=rng.choice(names["service_units" if services else "units"]) if has_units else None,
            discount_percent=Decimal(rng.choice([3, 5, 10, 15]))
            if discounts and rng.random() < 0.6
            else None,
            tax_rate=Decimal(rng.choice(home.tax_rates)) if mixed_rates else None,
        )

    return tuple(map(line, range(count)))


def _references(rng: Random, names: Section, paper: Paper) -> dict[str, Any]:
    month_end = paper.date.replace(day=1) - datetime.timedelta(1)
    depot = (
        replace(invent_party(f"depot:{rng.random()}", paper.buyer.country), tax_id=None)
        if paper.buyer
        else None
    )
    adjusts = paper.document_type in ("credit_note", "debit_note")
    possible = {
        "order_number": (0.45, fill(rng.choice(["PO-1####", "45000#####", "@@1####", "7###"]), rng)),
        "order_date": (0.15, paper.date - datetime.timedelta(rng.randint(5, 40))),
        "delivery_date": (0.3, paper.date - datetime.timedelta(rng.randint(0, 4))),
        "shipment_reference": (0.2, fill(rng.choice(["8#######", "@@-2####", "@@@U1########"]), rng)),
        "account_number": (0.45, fill(rng.choice(["1####", "C-00###", "@@@0##", "7#######"]), rng)),
        "period": (0.1, (month_end.replace(day=1), month_end)),
        "original_number": (0.8 * adjusts, _number(rng, names["invoice_prefix"], paper.date)),
        "ship_to": (0.15, depot),
        "revision_marker": (0.03, rng.choice(names["revisions"])),
        "stamp": (0.04, rng.choice(names["stamps"])),
    }
    return {name: value for name, (share, value) in possible.items() if rng.random() < share}


def _adjustments(rng: Random, home: Country, paper: Paper) -> dict[str, Any]:
    domestic = paper.currency == home.currency and paper.tax_rate is not None
    billed = paper.document_type == "invoice"
    freight = Decimal(rng.choice(["4.90", "12", "25", "68.50"])) * PRICE_LEVELS.get(paper.currency, 1)
    possible = {
        "discount": (0.1, _share(paper, Decimal(rng.choice([2, 5, 10])))),
        "charges": (0.13, rounded(freight, minor_unit(paper.currency))),
        "cash_rounding": (0.5 * domestic, home.cash_rounding),
        "withholding_percent": (0.15 * domestic * billed, home.withholding),
    }
    return {name: value for name, (share, value) in possible.items() if rng.random() < share}


def _payment(rng: Random, home: Country, paper: Paper) -> dict[str, Any]:
    if paper.document_type == "credit_note":
        return {"settlement": None}
    if paper.document_type == "receipt":
        return {"settlement": rng.choice(["paid", "card"])}
    settlement = "transfer"
    if paper.document_type == "invoice":
        settlement = rng.choices(["transfer", "direct_debit", "card", "paid"], [78, 8 * home.iban, 7, 7])[0]
    if settlement in ("card", "paid"):
        return {"settlement": settlement}
    days, billed = rng.choice([14, 14, 15, 30, 30, 30, 45, 60]), paper.document_type == "invoice"
    possible = {
        "due_date": (0.75, paper.date + datetime.timedelta(days)),
        "terms_days": (0.4, days),
        "early_payment_percent": (0.1 * (settlement == "transfer"), Decimal(rng.choice([2, 3]))),
        "payment_reference": (0.25, identifiers.payment_reference(home, rng)),
        "prepaid": (0.08 * billed, _share(paper, Decimal(30))),
        "previous_balance": (0.05 * billed, _share(paper, Decimal(rng.randint(40, 160)))),
    }
    chosen = {name: value for name, (share, value) in possible.items() if rng.random() < share}
    return {"settlement": settlement, **chosen}


def _share(paper: Paper, percent: Decimal) -> Decimal:
    return rounded(add_up(paper).lines * percent / 100, minor_unit(paper.currency))
