"""How long one organization's digital invoice takes while another's scans fill the queue.

python -m benchmarks.backlog [--scans 500]
"""

import argparse
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.throughput import ALONE, CLIENTS, client, drained, introduce, invoice, latency, send
from pipeline.reading.synthetic import Layout, Noise, Paper, render, scan
from tests.support.server import Server, aradus


def slowest(server: Server, home: str, scans: int) -> float:
    """In seconds, of invoices sent a second apart, the first as soon as the last scan is acknowledged."""
    for name in ("busy", "quiet"):
        aradus("create_organization", name, ARADUS_HOME=home)
    busy, quiet = client(server, home, "busy"), client(server, home, "quiet")
    introduce(quiet, suppliers=1)
    invoices = [invoice(0, serial) for serial in range(1, ALONE + 1)]
    scanned = scan(render(Paper(), Layout()), Noise()).content
    with ThreadPoolExecutor(CLIENTS) as clients:
        # A comment after its end makes each a new file.
        list(clients.map(partial(send, busy), (scanned + b"\n%% %d" % n for n in range(scans))))
    times = []
    for content in invoices:
        times.append(latency(quiet, content))
        time.sleep(1)
    if drained(busy):
        raise SystemExit("The backlog ended before the last invoice, so the time would mean nothing.")
    return max(times)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scans", type=int, default=500)
    with tempfile.TemporaryDirectory() as folder, Server(ARADUS_HOME=folder) as running:
        print(f"the slowest of {ALONE} took {slowest(running, folder, parser.parse_args().scans):.2f} s")
