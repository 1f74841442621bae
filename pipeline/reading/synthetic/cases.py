"""Seeded sets of labelled cases, in the form that `aradus evaluate` reads."""

import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from pipeline.reading.synthetic.content import Paper
from pipeline.reading.synthetic.countries import countries
from pipeline.reading.synthetic.inventing.papers import invent_paper, next_in_series, over_the_counter
from pipeline.reading.synthetic.inventing.parties import invent_party
from pipeline.reading.synthetic.layout import Layout
from pipeline.reading.synthetic.printing import render
from pipeline.reading.synthetic.rendered import Rendered
from pipeline.reading.synthetic.scanning import Noise, scan
from pipeline.reading.synthetic.ubl import to_ubl


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe:
    """What a set is made of. What is left at None varies; a share runs from 0 to 1."""

    language: str | None = None
    country: str | None = None
    document_type: str | None = None
    line_count: int | None = None
    series: int = 1
    """How many papers in a row come from one supplier, in one layout."""
    made_up_labels: bool = False
    scans: float = 0
    photos: float = 0
    xml: float = 0
    wrong_sums: float = 0

    def __post_init__(self) -> None:
        if round(self.scans + self.photos + self.xml, 9) > 1:
            raise ValueError("The shares of scans, photos and XML add up to more than 1.")
        if self.country == "IN" and self.language not in (None, "en"):
            raise ValueError("Indian GST invoices are written in English.")


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    source_type: str
    paper: Paper
    layout: Layout
    rendered: Rendered

    @property
    def file_name(self) -> str:
        return self.name + self.rendered.suffix

    def write(self, folder: Path) -> None:
        label = {
            "file": self.file_name,
            "document_type": self.paper.document_type,
            "source_type": self.source_type,
            "layout": f"generated-{self.layout.seed}",
            "language": self.layout.language,
            "labels": "generated",
            "gold": {name: value for name, value in self.rendered.gold.items() if name != "document_type"},
            "absent": self.rendered.absent,
        }
        (folder / self.file_name).write_bytes(self.rendered.content)
        (folder / f"{self.name}.json").write_text(json.dumps(label, ensure_ascii=False, indent=1), "utf-8")


VARIED = Recipe()


def generate(count: int, seed: int = 0, recipe: Recipe = VARIED) -> Iterator[Case]:
    """A longer set from the same seed begins with the shorter one."""
    for index, (paper, layout) in enumerate(itertools.islice(_papers(seed, recipe), count)):
        rng = Random(f"case:{seed}:{index}")
        if rng.random() < recipe.wrong_sums:
            paper = replace(paper, misprint=rng.choice(["subtotal", "total"]))
        source_type, rendered = _deliver(rng, recipe, paper, layout)
        yield Case(f"{seed}-{index:05}", source_type, paper, layout, rendered)


def _papers(seed: int, recipe: Recipe) -> Iterator[tuple[Paper, Layout]]:
    for issuer in itertools.count():
        rng = Random(f"issuer:{seed}:{issuer}")
        paper, layout = _first_paper(rng, recipe)
        yield paper, layout
        for _ in range(recipe.series - 1):
            paper = next_in_series(paper, seed, language=layout.language, line_count=recipe.line_count)
            yield over_the_counter(paper, layout.language) if layout.till else paper, layout


def _first_paper(rng: Random, recipe: Recipe) -> tuple[Paper, Layout]:
    homes = [home for home in countries().values() if recipe.language in (None, home.language)]
    country = recipe.country or rng.choices(homes, [home.weight for home in homes])[0].code
    # Exporters everywhere write in English, with their own numbers and dates.
    language = recipe.language or ("en" if rng.random() < 0.08 else countries()[country].language)
    seed = rng.getrandbits(40)
    paper = invent_paper(
        seed,
        invent_party(seed, country),
        document_type=recipe.document_type,
        language=language,
        line_count=recipe.line_count,
    )
    till = paper.document_type == "receipt" and len(paper.lines) <= 60 and rng.random() < 0.65
    layout = Layout.from_seed(seed, country, language=language)
    layout = replace(layout, made_up_labels=recipe.made_up_labels, till=till)
    return over_the_counter(paper, layout.language) if till else paper, layout


def _deliver(rng: Random, recipe: Recipe, paper: Paper, layout: Layout) -> tuple[str, Rendered]:
    draw, seed = rng.random(), rng.getrandbits(40)
    if draw < recipe.scans:
        return "scan", scan(render(paper, layout), Noise.from_seed(seed))
    if draw < recipe.scans + recipe.photos:
        return "photo", scan(render(paper, layout), Noise.from_seed(seed, photo=True), as_image=True)
    if draw < recipe.scans + recipe.photos + recipe.xml and paper.document_type != "receipt":
        return "xml", to_ubl(paper)
    return "digital", render(paper, layout)
