"""How long the bill list and the reports take over HTTP with many bills, none of them paid.

python -m benchmarks.bills [--bills 100000] [--home FOLDER]

With --home the filled database is kept there, and used again by the next run.
"""

import argparse
import re
import statistics
import tempfile
from pathlib import Path

import httpx
import psycopg
from uuid6 import uuid7

from aradus.runtime.home import Home
from benchmarks import crowd
from benchmarks.throughput import introduce, results
from tests.support.server import Server, aradus

REPEATS = 15
ADDRESSES = [
    "/settlement/bill/",
    "/settlement/bill/?state__exact=approved",
    "/settlement/bill/?open=late&o=6",
    "/settlement/bill/?q=B-2-777",
    "/ageing/",
    "/to-pay/",
    "/approvals/",
    "/v1/bills",
    "/v1/ageing",
]


def fill(api: httpx.Client, home: str, bills: int) -> None:
    """Four typed-in bills in as many currencies, two of them approved, are each copied over a year of dates."""
    introduce(api, suppliers=1)
    supplier = results(api, "/v1/bills")[0]["supplier"]["id"]
    start = str(uuid7())
    for number, currency in enumerate(("GBP", "EUR", "USD", "JPY")):
        typed = {"counterparty": supplier, "number": f"B-{number}", "currency": currency, "total": "552"}
        typed |= {"issued_on": "2026-03-16", "due_on": "2026-04-15"}
        bill = api.post("/v1/bills", json=typed).raise_for_status().json()
        if number % 2:
            api.post(f"/v1/bills/{bill['id']}/approve", json={}).raise_for_status()
    address = str(Home(Path(home).resolve()).socket_folder)
    with psycopg.connect(host=address, user="postgres", dbname="aradus", autocommit=True) as superuser:
        crowd.multiply(superuser, between=(start, str(uuid7())), copies=bills // 4)
        superuser.execute("VACUUM ANALYZE")


def measure(home: str, bills: int) -> None:
    with Server(ARADUS_HOME=home) as server:
        token = aradus("create_token", "default", ARADUS_HOME=home).stdout.split()[-1]
        headers = {"Authorization": f"Bearer {token}"}
        client = httpx.Client(base_url=server.url, headers=headers, timeout=60, follow_redirects=True)
        client.get(re.search(r"\S+/sign-in/\S+", server.banner)[0])
        if not results(client, "/v1/parties"):
            fill(client, home, bills)
        print(f"{'median':>8}{'best':>8}  ms")
        for address in ADDRESSES:
            times = [
                1000 * client.get(address).raise_for_status().elapsed.total_seconds() for _ in range(REPEATS)
            ]
            print(f"{statistics.median(times):8.0f}{min(times):8.0f}  {address}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bills", type=int, default=100_000)
    parser.add_argument("--home")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(options.home or scratch, options.bills)
