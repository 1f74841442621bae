"""The peer: a real Odoo 19 with two workers, turning uploaded UBL invoices into draft bills."""

import base64
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import psutil

from benchmarks.throughput import SUPPLIERS, Rate, postmaster, timed
from pipeline.reading.synthetic import invent_party
from tests.support import odoo, odoo_server


@contextmanager
def started() -> Iterator[odoo.Odoo]:
    with odoo.started(modules="account_edi_ubl_cii", workers=2) as books:
        for party in (invent_party(n, "GB") for n in range(SUPPLIERS)):
            books.add_supplier(party.name, party.tax_id)
        yield books


def rate(books: odoo.Odoo, files: list[bytes]) -> Rate:
    upload = partial(_upload, books, books.id_of("account.journal", type="purchase"))
    before = _bills(books)
    processes = [*psutil.Process().children(), postmaster(odoo_server.FOLDER / "home")]
    measured = timed(files, processes, alone=upload, upload=upload)
    if (made := _bills(books) - before) != len(files):
        raise SystemExit(f"{len(files)} files made {made} bills in Odoo, so the rate would mean nothing.")
    return measured


def _upload(books: odoo.Odoo, journal: int, content: bytes) -> float:
    """The two calls that Odoo's own Upload button makes. The bill exists when the second answers."""
    start = time.monotonic()
    file = books.make("ir.attachment", name="invoice.xml", datas=base64.b64encode(content).decode())
    books.call("account.journal", "create_document_from_attachment", ids=[journal], attachment_ids=[file])
    return time.monotonic() - start


def _bills(books: odoo.Odoo) -> int:
    read = [("move_type", "=", "in_invoice"), ("amount_total", ">", 0), ("partner_id", "!=", False)]
    return books.call("account.move", "search_count", domain=read)
