"""Invents a company, with a tax id and an account that pass their checks."""

import re
import unicodedata
from random import Random

from pipeline.reading.synthetic import identifiers
from pipeline.reading.synthetic.content import Party
from pipeline.reading.synthetic.countries import countries
from pipeline.reading.synthetic.identifiers import fill
from pipeline.reading.synthetic.wording import wording


def invent_party(seed: int | str, country: str = "GB") -> Party:
    rng, home = Random(f"party:{seed}"), countries()[country]
    names = wording(home.language, country)["names"]
    first, second = rng.sample(names["families"], 2)
    stem = rng.choice([first, first, f"{first} & {second}", f"{first}-{second}", fill("@@@", rng)])
    name = rng.choice(names["company"]).format(name=stem, trade=rng.choice(names["trades"]))
    domain = re.sub("[^a-z]", "", unicodedata.normalize("NFKD", stem.lower()))
    return Party(
        name=name if " " in name and rng.random() < 0.12 else f"{name} {rng.choice(home.legal_forms)}",
        street=rng.choice(names["streets"]).format(rng.randint(1, 180)),
        city=fill(rng.choice(home.cities), rng),
        country=country,
        tax_id=identifiers.tax_id(home, rng),
        bank_account=identifiers.bank_account(home, rng),
        bank_name=rng.choice(names["banks"]),
        phone=fill(home.phone, rng),
        email=f"{rng.choice(['info', 'office', 'billing'])}@{domain}.example",
    )
