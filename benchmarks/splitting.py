"""A 100-page digital file of 50 invoices: read by the library alone, and from upload to results on `aradus serve`.

python -m benchmarks.splitting
"""

import tempfile
import time
from dataclasses import replace
from datetime import timedelta

import psutil

from benchmarks.throughput import client, cpu_seconds, drained, introduce, postmaster, results, send
from pipeline.reading import reader
from pipeline.reading.inputs import open_file
from pipeline.reading.synthetic import Layout, Line, Paper, invent_party, render
from tests.support.bundles import joined
from tests.support.server import Server, eventually

INVOICES, SUPPLIERS = 50, 5


def two_pages(serial: int) -> bytes:
    lines = [Line(f"Carton, size {size}", 10 + serial, f"{size}.40") for size in range(1, 36)]
    paper = Paper(
        supplier=invent_party(serial % SUPPLIERS, "GB"), number=f"INV-{serial * 37 + 50_000}", lines=lines
    )
    return render(replace(paper, date=paper.date + timedelta(days=serial)), Layout()).content


def alone(content: bytes) -> None:
    start, cpu = time.monotonic(), time.process_time()
    readings = reader.read(open_file(content))
    seconds, cpu = time.monotonic() - start, time.process_time() - cpu
    assert [each.pages for each in readings] == [(2 * n + 1, 2 * n + 2) for n in range(INVOICES)]
    print(f"the reader alone: {seconds:.1f} s, {cpu:.1f} s of CPU")


def served(content: bytes, home: str) -> None:
    with Server(ARADUS_HOME=home) as server:
        api = client(server, home)
        processes = [psutil.Process(server.process.pid), postmaster(home)]
        introduce(api, SUPPLIERS)
        start, cpu = time.monotonic(), cpu_seconds(processes)
        send(api, content)
        eventually(lambda: drained(api), seconds=600)
        seconds, cpu = time.monotonic() - start, cpu_seconds(processes) - cpu
        bills = len(results(api, "/v1/bills")) - SUPPLIERS
    print(f"from upload to {bills} bills: {seconds:.1f} s, {cpu:.1f} s of CPU in web, workers and PostgreSQL")


if __name__ == "__main__":
    bundle = joined(*map(two_pages, range(INVOICES)))
    alone(bundle)
    with tempfile.TemporaryDirectory() as folder:
        served(bundle, folder)
