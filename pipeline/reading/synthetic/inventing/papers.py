"""Invents a paper from a seed, and the papers that follow it."""

import datetime
import re
from dataclasses import replace
from decimal import Decimal
from random import Random
from typing import Any

from pipeline.reading.synthetic import identifiers
from pipeline.reading.synthetic.content import Paper, Party
from pipeline.reading.synthetic.countries import Country, countries
from pipeline.reading.synthetic.identifiers import fill
from pipeline.reading.synthetic.inventing.lines import PRICE_LEVELS, invent_lines, invent_purchases
from pipeline.reading.synthetic.inventing.parties import invent_party
from pipeline.reading.synthetic.sums import add_up, minor_unit, rounded
from pipeline.reading.synthetic.wording import Section, wording

FIRST_DAY = datetime.date(2024, 1, 8)
NUMBERS = [
    *("{prefix}-####", "{prefix}-{year}-0###", "{year}-0####", "{year}/1###", "{prefix}{year}0###", "1#####"),
    *("9#########", "{prefix}/1##/{year}", "@@-1#####", "000####", "@#@#@@##-000#", "{year}1###", "1##"),
]
TYPES = {"invoice": 76, "credit_note": 10, "debit_note": 3, "proforma_invoice": 4, "receipt": 7}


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
    foreign = rng.random() < (0.4 if exported else 0.04)
    # A bare $ from Australia would not say which dollar it is.
    currency = rng.choice(["EUR"] if home.currency == "AUD" else ["USD", "EUR"]) if foreign else home.currency
    paper = Paper(
        document_type=document_type,
        number=_number(rng, names[f"{document_type}_prefix"], date),
        date=date,
        supplier=supplier,
        buyer=buyer,
        currency=currency,
        **_tax_shape(rng, home, countries()[buyer.country]),
    )
    paper = replace(paper, lines=invent_lines(rng, names, paper, line_count or _line_count(rng)))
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
        lines=invent_lines(rng, names, paper, line_count or rng.randint(1, len(paper.lines) + 2)),
    )
    return replace(
        following,
        discount=paper.discount and _share(following, Decimal(5)),
        prepaid=paper.prepaid and _share(following, Decimal(30)),
    )


def over_the_counter(paper: Paper, language: str) -> Paper:
    """The sale as a shop would ring it up: no buyer, a few goods, and tax in the prices."""
    rng, home = Random(f"counter:{paper.number}"), countries()[paper.supplier.country]
    return Paper(
        document_type="receipt",
        number=paper.number,
        date=paper.date,
        supplier=paper.supplier,
        buyer=None,
        currency=home.currency,
        lines=invent_purchases(rng, wording(language, home.code)["names"], home.currency, len(paper.lines)),
        tax_rate=Decimal(home.tax_rates[0]),
        prices_include_tax=home.code != "US",
        settlement=paper.settlement,
    )


def _buyer(rng: Random, home: Country) -> Party:
    country = rng.choice(list(countries())) if rng.random() < 0.18 else home.code
    buyer = invent_party(f"buyer:{rng.random()}", country)
    if country == home.code:
        shows_tax_id = rng.random() < (0.25 if home.code in ("GB", "US", "DE") else 0.8)
    else:
        shows_tax_id = home.eu and countries()[country].eu
    if rng.random() < 0.2:
        families = wording(home.language, home.code)["names"]["families"]
        buyer = replace(buyer, contact=f"{fill('@.', rng)} {rng.choice(families)}")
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
    exchange_rate = Decimal(rng.randint(8000, 11999) * PRICE_LEVELS.get(home.currency, 1)).scaleb(-4)
    possible = {
        "discount": (0.1, _share(paper, Decimal(rng.choice([2, 5, 10])))),
        "charges": (0.13, rounded(freight, minor_unit(paper.currency))),
        "home_currency": (0.8 * (paper.currency != home.currency), (home.currency, exchange_rate)),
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
