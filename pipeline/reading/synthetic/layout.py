"""How an issuer's papers look. The default is plain; a seed gives one of very many others."""

from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal, Self

from pipeline.reading.synthetic.countries import Country, countries
from pipeline.reading.synthetic.notation import Notation
from pipeline.reading.synthetic.wording import habitual, made_up, wording

Colour = tuple[float, float, float]
A4, LETTER = (595.0, 842.0), (612.0, 792.0)
ACCENTS: list[Colour] = [
    (0.1, 0.1, 0.1),
    (0.1, 0.22, 0.42),
    (0.05, 0.38, 0.36),
    (0.55, 0.12, 0.14),
    (0.27, 0.3, 0.35),
    (0.13, 0.4, 0.68),
    (0.33, 0.2, 0.48),
]
COLUMN_ORDERS = [
    "position sku description hsn quantity unit unit_price discount tax_rate tax amount",
    "position sku description hsn quantity unit unit_price discount tax_rate tax amount",
    "position description sku hsn unit quantity unit_price discount tax_rate tax amount",
    "position quantity unit sku description hsn unit_price discount tax_rate tax amount",
    "position sku quantity unit description hsn tax_rate unit_price discount tax amount",
    "position sku description hsn unit_price quantity unit discount tax_rate tax amount",
    "position sku description hsn quantity unit unit_price discount amount tax_rate tax",
]


@dataclass(frozen=True, slots=True, kw_only=True)
class Layout:
    seed: int | None = None
    """Picks the issuer's wording. None takes the commonest."""
    language: str = "en"
    notation: Notation = field(default_factory=Notation)
    made_up_labels: bool = False
    """Every label and column heading is a word that no vocabulary knows. The title stays real."""
    till: bool = False
    """A narrow till roll, which has room only for the supplier, number, date, lines, tax and total."""

    page: tuple[float, float] = A4
    margin: float = 50
    font: Literal["sans", "serif", "mono"] = "sans"
    size: float = 9.5
    accent: Colour = ACCENTS[1]
    colons: bool = True
    capitals: bool = False

    issuer: Literal["left", "right", "centre", "band", "block", "sender_line", "footer"] = "left"
    logo: bool = False
    title_on_top: bool = True
    number_in_title: bool = False
    buyer_label: bool = True
    buyer_on_right: bool = False
    facts: Literal["beside", "inline", "above", "grid", "strip"] = "beside"
    facts_shuffled: bool = False
    due_date_in_sentence: bool = False
    date_in: Literal["facts", "title", "dateline"] = "facts"
    """A dateline is the town and the day, as at the head of a letter."""
    greeting: bool = False
    total_on_top: bool = False

    column_order: str = COLUMN_ORDERS[0]
    optional_columns: frozenset[str] = frozenset()
    rules: Literal["header", "rows", "grid", "band", "stripes", "none"] = "header"
    currency_in: Literal["total", "sums", "everywhere", "statement"] = "total"
    quantity_decimals: int = 0
    unit_with_quantity: bool = False
    amounts_only: bool = False
    """Leaves out the quantity and the price when every line is one of its kind."""
    carry_forward: bool = False
    negative_credit: bool = False

    sums: Literal["stack", "wide", "strip"] = "stack"
    tax_table: bool = False
    footer: bool = False
    """Holds the supplier's tax id and bank, which otherwise stand in the letterhead and under the sums."""
    small_print: bool = False
    terms_page: bool = False
    scrambled: bool = False
    """The file holds its text in another order than the one it is read in."""
    qr_code: bool = False
    """An EPC code on a euro bill, or the Swiss payment part on a Swiss one."""

    @classmethod
    def from_seed(cls, seed: int, country: str = "GB", *, language: str | None = None) -> Self:
        rng, home = Random(f"layout:{seed}"), countries()[country]

        def chance(share: float) -> bool:
            return rng.random() < share

        def pick(**weights: int) -> Any:
            return rng.choices(list(weights), list(weights.values()))[0]

        language = language or home.language
        font = pick(sans=7, serif=2, mono=1)
        window_envelopes = language in ("de", "nl")
        issuer = pick(left=3, right=2, centre=1, band=1, block=2, footer=1, sender_line=3 * window_envelopes)
        optional = {"position": 0.4, "tax_rate": 0.3, "tax": 0.12}
        return cls(
            seed=seed,
            language=language,
            notation=_notation(rng, home),
            page=LETTER if country == "US" else A4,
            margin=rng.randint(34, 58),
            font=font,
            size=rng.choice([7.5, 8] if font == "mono" else [8, 8.5, 9, 9.5, 10]),
            accent=rng.choice(ACCENTS),
            colons=chance(0.55),
            capitals=chance(0.2),
            issuer=issuer,
            logo=chance(0.5) or issuer in ("sender_line", "footer"),
            title_on_top=chance(0.5),
            number_in_title=chance(0.25),
            buyer_label=chance(0.8 if language == "en" else 0.45) or issuer == "block",
            buyer_on_right=chance(0.6 if language in ("fr", "it", "es", "pt") else 0.1),
            facts=pick(beside=3, inline=2, above=1, grid=1, strip=1),
            facts_shuffled=chance(0.3),
            due_date_in_sentence=chance(0.2),
            greeting=chance(0.3),
            column_order=rng.choice(COLUMN_ORDERS),
            optional_columns=frozenset(name for name, share in optional.items() if chance(share)),
            rules=rng.choice(["header", "rows", "grid", "band", "stripes", "none"]),
            currency_in=pick(total=1, sums=2, everywhere=2, statement=1),
            quantity_decimals=rng.choice([0, 0, 0, 0, 2, 2, 3]),
            carry_forward=chance(0.5),
            negative_credit=chance(0.5),
            sums=pick(stack=6, wide=1, strip=1),
            tax_table=chance(0.7 if language in ("pl", "cs", "pt", "it") else 0.15),
            footer=chance(0.55) or issuer in ("sender_line", "footer"),
            small_print=chance(0.4),
            qr_code=chance(0.7 if country == "CH" else 0.15),
            date_in=pick(facts=85, title=7, dateline=8 * (language != "en")),
            total_on_top=chance(0.15),
            unit_with_quantity=chance(0.25),
            amounts_only=chance(0.7),
            terms_page=chance(0.04),
            scrambled=chance(0.25),
        )

    def label(self, key: str, country: str) -> str:
        if self.made_up_labels:
            return made_up(self.seed, key)
        return habitual(wording(self.language, country)["labels"][key], self.seed, key)

    def phrase(self, key: str, country: str) -> str:
        return habitual(wording(self.language, country)["phrases"][key], self.seed, key)


def _notation(rng: Random, home: Country) -> Notation:
    numbers = rng.choice(home.numbers)
    english = home.language == "en"
    return Notation(
        numbers=numbers,
        dates=rng.choice(home.dates),
        currency=rng.choice(["symbol", "symbol", "code"]),
        currency_first=rng.random() < (0.9 if numbers[-3] == "." or home.language in ("nl", "it") else 0.1),
        negative=rng.choice(["-{}", "-{}", "({})"] if english else ["-{}", "-{}", "-{}", "{}-"]),
    )
