"""An importer's suppliers, each with its own habits, and what the importer's books know of them."""

from dataclasses import dataclass, replace
from random import Random
from typing import Any

from identity import spelling
from pipeline.reading.synthetic import Layout, Line, Paper, Party, invent_paper, invent_party
from pipeline.reading.synthetic.countries import countries
from pipeline.reading.synthetic.identifiers import fill

Row = dict[str, Any]
HOMES = ("GB", "DE", "NL", "FR")
OVERSEAS = {"US": "Los Angeles", "IN": "Nhava Sheva", "JP": "Kobe", "AU": "Melbourne", "BH": "Bahrain"}
DOMESTIC, UNLISTED, LISTED_WITH_TAX_ID, LISTED_WITH_ACCOUNT = 0.45, 0.04, 0.85, 0.9


@dataclass(eq=False)
class Supplier:
    kind: str
    """`goods`, `expenses`, `recurring` or `forwarder`."""
    invoices: int
    layout: Layout
    usual: Paper
    """An invoice from before the month, which shows what this supplier prints."""
    catalogue: tuple[Line, ...]

    @property
    def party(self) -> Party:
        return self.usual.supplier


def invent_importer(rng: Random) -> Party:
    return invent_party(rng.getrandbits(40), rng.choice(HOMES))


def invent_suppliers(rng: Random, importer: Party, count: int, invoices: int) -> list[Supplier]:
    """Each sends an invoice at least. The rest follow a power law: a few send one a day, many one a month."""
    weights = [(rank + count / 80) ** -1.3 for rank in range(count)]
    drawn = rng.choices(range(count), weights, k=invoices - count)
    forwarders, names, suppliers = max(1, count // 130), {spelling.name_key(importer.name)}, []
    for rank in range(count):
        sent, is_forwarder = 1 + drawn.count(rank), rank >= count - forwarders
        kinds = {"goods": 5, "expenses": 4, "recurring": 2 * (1 < sent <= 8)}
        kind = "forwarder" if is_forwarder else rng.choices(list(kinds), list(kinds.values()))[0]
        abroad = rng.choices(list(countries()), [each.weight for each in countries().values()])[0]
        country = importer.country if is_forwarder or rng.random() < DOMESTIC else abroad
        while spelling.name_key((party := invent_party(rng.getrandbits(40), country)).name) in names:
            continue
        names.add(spelling.name_key(party.name))
        suppliers.append(_supplier(rng, party, importer, kind, sent))
    return suppliers


def _supplier(rng: Random, party: Party, importer: Party, kind: str, invoices: int) -> Supplier:
    seed, home = rng.getrandbits(40), countries()[party.country]
    writes_english = kind == "forwarder" or (party.country != importer.country and rng.random() < 0.3)
    language = "en" if writes_english else home.language
    prints_our_tax_id = party.country != importer.country and home.eu and countries()[importer.country].eu
    buyer = importer if prints_our_tax_id or rng.random() < 0.4 else replace(importer, tax_id=None)
    usual = invent_paper(seed, party, buyer=buyer, document_type="invoice", language=language)
    year = str(usual.date.year)
    usual = replace(usual, number=usual.number.replace(year, "2026"), revision_marker=None, stamp=None)
    stock = invent_paper(seed, party, buyer=buyer, document_type="invoice", language=language, line_count=60)
    layout = Layout.from_seed(seed, party.country, language=language)
    return Supplier(kind, invoices, layout, usual, stock.lines[: max(6, len(usual.lines))])


def party_rows(rng: Random, importer: Party, suppliers: list[Supplier]) -> list[Row]:
    """As books are kept: a few suppliers are missing, some lack a tax id or an account, some are in capitals."""
    rows = [{"name": importer.name, "role": "own", "tax_id": importer.tax_id, "iban": importer.bank_account}]
    for each in suppliers:
        party = each.party
        # An order cannot be placed with a supplier that the books lack.
        if each.kind == "goods" or rng.random() > 2 * UNLISTED:
            rows.append(
                {
                    "name": party.name.upper() if rng.random() < 0.2 else party.name,
                    "role": "forwarder" if each.kind == "forwarder" else "supplier",
                    "tax_id": party.tax_id if rng.random() < LISTED_WITH_TAX_ID else "",
                    "iban": party.bank_account if rng.random() < LISTED_WITH_ACCOUNT else "",
                }
            )
    return rows


def product_rows(rng: Random, suppliers: list[Supplier]) -> list[Row]:
    """Under the importer's own codes, which no supplier prints."""
    names = {line.description for each in suppliers if each.kind == "goods" for line in each.catalogue}
    prefix = fill("@@", rng)
    return [{"name": name, "sku": f"{prefix}.{at:05}"} for at, name in enumerate(sorted(names))]
