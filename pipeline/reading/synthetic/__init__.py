"""Made-up invoices with known values, for tests, fitting, benchmarks and demonstrations.

A `Paper` is what a document says and a `Layout` is how it looks. `render` prints one in the other, and
`generate` invents both from a seed.
"""

from pipeline.reading.synthetic.cases import Case, Recipe, generate
from pipeline.reading.synthetic.content import Line, Paper, Party
from pipeline.reading.synthetic.inventing.papers import invent_paper, next_in_series
from pipeline.reading.synthetic.inventing.parties import invent_party
from pipeline.reading.synthetic.layout import Layout
from pipeline.reading.synthetic.printing import render
from pipeline.reading.synthetic.rendered import Rendered
from pipeline.reading.synthetic.scanning import Noise, scan
from pipeline.reading.synthetic.ubl import to_ubl

__all__ = [
    "Case",
    "Layout",
    "Line",
    "Noise",
    "Paper",
    "Party",
    "Recipe",
    "Rendered",
    "generate",
    "invent_paper",
    "invent_party",
    "next_in_series",
    "render",
    "scan",
    "to_ubl",
]
