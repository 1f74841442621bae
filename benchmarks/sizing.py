"""What one document costs, and what a day of them comes to. docs/performance.md draws the conclusions.

python -m benchmarks.sizing [--documents 300] [--scans 12]
"""

import argparse
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import sleep

import httpx
import psutil

from benchmarks import crowd
from benchmarks.throughput import (
    CLIENTS,
    SUPPLIERS,
    client,
    cpu_seconds,
    drained,
    introduce,
    invoice,
    paper,
    postmaster,
    send,
)
from pipeline.reading.synthetic import Layout, Noise, render, scan
from tests.support.server import Server

USED = """
SELECT pg_database_size('aradus'), pg_current_wal_lsn() - '0/0', pg_snapshot_xmax(pg_current_snapshot())::text
"""
DAYS, SCANNED, WORKING_SECONDS = (50_000, 5_000_000), 0.2, 8 * 3600


def _used(server: Server, home: str) -> dict[str, float]:
    with crowd.as_superuser(home) as superuser:
        size, log, commits = map(float, superuser.execute(USED).fetchone())
    return {
        "CPU s in web and workers": cpu_seconds([psutil.Process(server.process.pid)]),
        "CPU s in PostgreSQL": cpu_seconds([postmaster(home)]),
        "MB of tables and indexes": size / 1e6,
        "MB of write-ahead log": log / 1e6,
        "commits that write": commits,
    }


def each_costs(server: Server, home: str, api: httpx.Client, files: list[bytes]) -> dict[str, float]:
    before = _used(server, home)
    with ThreadPoolExecutor(CLIENTS) as clients:
        list(clients.map(partial(send, api), files))
    while not drained(api):
        sleep(0.5)
    return {name: (after - before[name]) / len(files) for name, after in _used(server, home).items()}


def measure(home: str, documents: int, scans: int) -> None:
    printed = [invoice(n % SUPPLIERS, 1 + n // SUPPLIERS) for n in range(documents)]
    scanned = [scan(render(paper(n % SUPPLIERS, -1 - n), Layout()), Noise()).content for n in range(scans)]
    with Server(ARADUS_HOME=home) as server:
        api = client(server, home)
        introduce(api, SUPPLIERS)
        digital, page = (each_costs(server, home, api, files) for files in (printed, scanned))
    print(f"{'':28}{'digital':>10}{'scan':>10}" + "".join(f"{f'{each:,} a day':>32}" for each in DAYS))
    for name, cost in digital.items():
        # A few scans are too few to show in the database's figures, and leave the same rows.
        mixed = cost + SCANNED * (page[name] - cost) * ("web" in name)
        totals = (f"{mixed * each:,.0f} ({mixed * each / WORKING_SECONDS:,.2f} a second)" for each in DAYS)
        print(f"{name:28}{cost:10.3f}{page[name]:10.3f}" + "".join(f"{each:>32}" for each in totals))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=300)
    parser.add_argument("--scans", type=int, default=12)
    with tempfile.TemporaryDirectory() as folder:
        measure(folder, **vars(parser.parse_args()))
