"""The headline figures in one table, with Odoo run side by side. It takes about ten minutes.

python -m benchmarks [--documents 600] [--stored 100000] [--scans 500]
"""

import argparse
import os
import statistics
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import chain

import psutil
from rich import box
from rich.console import Console
from rich.table import Table

from benchmarks import backlog, console, crowd, footprint, odoo
from benchmarks.throughput import SUPPLIERS, Rate, batch, client, introduce, invoice, postmaster, rate, ubl
from tests.support.server import Server

Row = tuple[str, str, str, str]
PAGE_MS = 150


def _shown(found: Rate) -> str:
    return f"{found.a_second:.1f} a second, {found.cpu_ms:.0f} ms of CPU each"


def empty(home: str, documents: int, scans: int) -> Iterator[Row]:
    step = 2 + documents // SUPPLIERS
    pdfs = batch(invoice, documents, 1)
    e_invoices = {
        "6 lines": batch(ubl, documents, step),
        "1 line": batch(partial(ubl, lines=1), documents, 2 * step),
    }
    with odoo.started() as books:
        theirs = {name: odoo.rate(books, files) for name, files in e_invoices.items()}
    with Server(ARADUS_HOME=home) as server:
        api = client(server, home)
        introduce(api, SUPPLIERS)
        digital = rate(server, home, api, pdfs)
        yield "upload to bill, PDF", _shown(digital), "reads no PDF", "10"
        yield "… one alone", f"{digital.alone_ms:.0f} ms", "", "500"
        for name, files in e_invoices.items():
            ours, peer = rate(server, home, api, files), theirs[name]
            times = f"{ours.a_second / peer.a_second:.1f}x Odoo"
            yield f"upload to bill, UBL of {name}", f"{_shown(ours)}; {times}", _shown(peer), "10; 2x"
            yield "… one alone", f"{ours.alone_ms:.0f} ms", f"{peer.alone_ms:.0f} ms", "500"
        idle = footprint.megabytes(psutil.Process(server.process.pid), postmaster(home))
        yield "memory after those, with PostgreSQL", f"{idle:.0f} MB", "", "700"
    ready = statistics.median(footprint.seconds_to_start(home) for _ in range(footprint.STARTS))
    yield "ready to serve", f"{ready:.1f} s", "", "5"
    with Server(ARADUS_HOME=home) as server:
        slowest = backlog.slowest(server, home, scans)
    yield f"an invoice behind another's {scans} scans", f"{slowest:.2f} s at worst", "", "3"


def crowded(home: str, documents: int, stored: int) -> Iterator[Row]:
    with crowd.furnished(home) as (server, api):
        before = rate(server, home, api, batch(invoice, documents, 1))
        yield "upload to bill, PDF, in the demo", _shown(before), "", "10"
        crowd.fill(api, home, stored)
        after = rate(server, home, api, batch(invoice, documents, 2 + documents // SUPPLIERS))
        share = f"{after.a_second / before.a_second:.0%} of that"
        yield f"… grown to {stored:,} documents", f"{_shown(after)}; {share}", "", "80%"
        visitor = console.signed_in(home, api)
        timings = console.pages(visitor, list(console.crawl(visitor)))
    for kind, is_api in (("pages", False), ("API lists", True)):
        timed = [each for each in timings if each.address.startswith("/v1/") == is_api]
        late = [each for each in timed if each.p95 > PAGE_MS]
        middle = statistics.median(each.median for each in timed)
        yield f"… {len(timed)} {kind}", f"median {middle:.0f} ms; {len(late)} over the goal", "", f"{PAGE_MS}"
        for each in late:
            yield f"… … {each.address}", f"median {each.median:.0f} ms, p95 {each.p95:.0f}", "", ""


def main(documents: int, stored: int, scans: int) -> None:
    caption = f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} at the start"
    table = Table("", "Aradus", "Odoo 19", "goal", box=box.MARKDOWN, caption=caption)
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        for row in chain(empty(first, documents, scans), crowded(second, documents, stored)):
            print(*row[:3], sep="; ", file=sys.stderr, flush=True)
            table.add_row(*row)
    Console(width=160).print(table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=600)
    parser.add_argument("--stored", type=int, default=100_000)
    parser.add_argument("--scans", type=int, default=500)
    main(**vars(parser.parse_args()))
