from dataclasses import replace
from datetime import timedelta

from pipeline.reading.synthetic import Layout, Line, Paper, render
from pipeline.reading.synthetic.content import SUPPLIER
from tests.support import series

ODD = Layout(made_up_labels=True)


def invoice(serial, layout=ODD, **changes):
    """The content and the printed values of Alder Packaging's invoice number 1000 + serial."""
    paper = Paper(number=f"INV-{1000 + serial}", order_number=f"PO-{7000 + serial}")
    lines = [Line("Pallet wrap", 20 + serial, "12.50"), Line("Cartons", 150, "1.40")]
    rendered = render(
        replace(paper, date=paper.date + timedelta(20 * serial), lines=lines, **changes), layout
    )
    return rendered.content, rendered.expected


def reviewed(office, serial, layout=ODD):
    content, expected = invoice(serial, layout)
    return series.review(office, office.take_in(content), expected)


def plain(office, serial):
    """Takes in an invoice that the reader is sure of."""
    return office.take_in(
        invoice(serial, Layout(), supplier=replace(SUPPLIER, email="bills@alderpackaging.example"))[0]
    )
