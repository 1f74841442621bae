"""How long console pages and API lists take over HTTP, among many recorded documents.

Every one has an unpaid bill, half of them approved, and another document in twenty waits for review.

python -m benchmarks.console [--documents 100000] [--home FOLDER]

With --home the filled database is kept there, and used again by the next run.
"""

import argparse
import re
import statistics
import tempfile
import time
from pathlib import Path

import httpx
import psycopg
from uuid6 import uuid7

from aradus.runtime.home import Home
from benchmarks import crowd
from benchmarks.throughput import drained, introduce, invoice, results, send
from pipeline.reading.synthetic import Layout, Paper, render
from tests.support.server import Server, aradus, eventually

REPEATS = 20
VARIANTS = [
    "/pipeline/workitem/?tab=Done",
    "/pipeline/workitem/?reason=field&party=alder",
    "/settlement/bill/?state__exact=approved",
    "/settlement/bill/?open=late&o=6",
    "/search/?q=carton",
    "/search/?q=INV-10037",
    "/v1/extractions?limit=20",
    "/v1/tasks?status=open",
    "/v1/bills",
]


def fill(api: httpx.Client, home: str, documents: int) -> None:
    introduce(api, suppliers=1)
    address = str(Home(Path(home).resolve()).socket_folder)
    with psycopg.connect(host=address, user="postgres", dbname="aradus", autocommit=True) as superuser:
        for content, share in (
            (invoice(0, 1), 0.5),
            (invoice(0, 9), 0.5),
            (render(Paper(misprint="total"), Layout()).content, 0.05),
        ):
            time.sleep(2)  # Lets the work that follows the last document finish.
            start = str(uuid7())
            send(api, content)
            eventually(lambda: drained(api))
            if content == invoice(0, 1):
                bill = api.get("/v1/bills?limit=1").json()["results"][0]
                api.post(f"/v1/bills/{bill['id']}/approve", json={}).raise_for_status()
            time.sleep(2)
            crowd.multiply(superuser, between=(start, str(uuid7())), copies=round(documents * share))
        superuser.execute("VACUUM ANALYZE")


def addresses(client: httpx.Client) -> list[str]:
    """Every page in the menu, a review screen, a bill, and some lists that are known to be harder."""
    sidebar = re.search(r'id="nav-sidebar-apps".*?</nav>', client.get("/").text, re.DOTALL)[0]
    bill = client.get("/v1/bills?limit=1").json()["results"][0]["id"]
    review = client.get("/v1/extractions?status=needs_review&limit=1").json()["results"][0]["review_url"]
    return [
        *re.findall(r'href="(/[^"]*)"', sidebar),
        httpx.URL(review).path,
        f"/settlement/bill/{bill}/",
        *VARIANTS,
    ]


def measure(home: str, documents: int) -> None:
    with Server(ARADUS_HOME=home) as server:
        token = aradus("create_token", "default", ARADUS_HOME=home).stdout.split()[-1]
        headers = {"Authorization": f"Bearer {token}"}
        client = httpx.Client(base_url=server.url, headers=headers, timeout=60, follow_redirects=True)
        client.get(re.search(r"\S+/sign-in/\S+", server.banner)[0])
        if not results(client, "/v1/parties"):
            fill(client, home, documents)
        print(f"{'median':>8}{'p95':>8}  ms")
        for address in addresses(client):
            times = [
                1000 * client.get(address).raise_for_status().elapsed.total_seconds()
                for _ in range(3 + REPEATS)
            ]
            warm = sorted(times[3:])
            print(f"{statistics.median(warm):8.0f}{warm[-2]:8.0f}  {address}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--home")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(options.home or scratch, options.documents)
