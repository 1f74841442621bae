"""Prints a paper in a layout, noting each value as it goes down, so that the gold is what the page shows."""

from random import Random

from pipeline.reading.synthetic.content import Paper
from pipeline.reading.synthetic.layout import Layout
from pipeline.reading.synthetic.printing.closing import print_closing
from pipeline.reading.synthetic.printing.heading import print_heading
from pipeline.reading.synthetic.printing.sheet import Sheet
from pipeline.reading.synthetic.printing.table import print_table
from pipeline.reading.synthetic.printing.till import print_till_receipt
from pipeline.reading.synthetic.printing.totals import print_totals
from pipeline.reading.synthetic.rendered import Rendered, absent_from

PLAIN = Layout()


def render(paper: Paper, layout: Layout = PLAIN) -> Rendered:
    """A digital PDF. The same paper and layout always give the same bytes."""
    if layout.till:
        sheet = print_till_receipt(paper, layout)
    else:
        sheet = Sheet(paper, layout)
        print_heading(sheet)
        print_table(sheet)
        print_totals(sheet)
        print_closing(sheet)
    if layout.scrambled:
        sheet.canvas.scramble(Random(layout.seed or 0))
    content = sheet.canvas.pdf(cut_at=sheet.y + 16 if layout.till else None)
    return Rendered(content, ".pdf", sheet.gold, absent_from(sheet.gold, sheet.arguable))
