"""Upload to bill over HTTP, for known suppliers, on a real `aradus serve` with its default durability.

python -m benchmarks.throughput [--documents 300] [--suppliers 20]
"""

import argparse
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import httpx
import psutil

from pipeline.reading.synthetic import Layout, Line, Paper, invent_party, render
from tests.support.server import Server, aradus, eventually

ALONE = 10


def invoice(supplier: int, serial: int) -> bytes:
    lines = [Line(f"Carton, size {size}", 10 + serial, f"{size}.40") for size in range(1, 7)]
    paper = Paper(supplier=invent_party(supplier, "GB"), number=f"INV-{serial * 37 + 10_000}", lines=lines)
    return render(replace(paper, date=paper.date + timedelta(days=serial)), Layout()).content


def send(api: httpx.Client, content: bytes) -> str:
    return api.post("/v1/extractions", files={"file": content}).raise_for_status().json()["extraction_id"]


def results(api: httpx.Client, path: str) -> list[dict]:
    found = []
    while path:
        page = api.get(path).json()
        found, path = found + page["results"], page["next"]
    return found


def drained(api: httpx.Client) -> bool:
    return not api.get("/v1/extractions?status=queued&limit=1").json()["results"]


def introduce(api: httpx.Client, suppliers: int) -> None:
    for supplier in range(suppliers):
        send(api, invoice(supplier, 0))
    eventually(lambda: drained(api))
    while tasks := results(api, "/v1/tasks?status=open"):
        for task in tasks:
            api.post(f"/v1/tasks/{task['id']}/resolve", json={"action": "accept"})


def cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(
        sum(each.cpu_times()[:4]) for root in processes for each in [root, *root.children(recursive=True)]
    )


def latency(api: httpx.Client, content: bytes) -> float:
    start, address = time.monotonic(), f"/v1/extractions/{send(api, content)}"
    while api.get(address).json()["status"] == "queued":
        time.sleep(0.01)
    return time.monotonic() - start


def measure(home: str, documents: int, suppliers: int) -> None:
    files = [invoice(n % suppliers, 1 + n // suppliers) for n in range(documents + ALONE)]
    with Server(ARADUS_HOME=home) as server:
        token = aradus("create_token", "default", ARADUS_HOME=home).stdout.split()[-1]
        api = httpx.Client(base_url=server.url, headers={"Authorization": f"Bearer {token}"}, timeout=60)
        with open(f"{home}/postgres/data/postmaster.pid") as file:
            processes = [psutil.Process(server.process.pid), psutil.Process(int(file.readline()))]
        introduce(api, suppliers)

        alone = statistics.median(latency(api, content) for content in files[:ALONE])
        start, cpu = time.monotonic(), cpu_seconds(processes)
        with ThreadPoolExecutor(2) as clients:
            list(clients.map(lambda content: send(api, content), files[ALONE:]))
        eventually(lambda: drained(api), seconds=600)
        seconds, cpu = time.monotonic() - start, cpu_seconds(processes) - cpu
        bills = len(results(api, "/v1/bills")) - suppliers - ALONE

    print(f"{bills} bills from {documents} documents in {seconds:.1f} s: {bills / seconds:.1f} a second")
    print(f"{1000 * cpu / documents:.0f} ms of CPU a document, in web, workers and PostgreSQL together")
    print(f"one document on an idle system: {1000 * alone:.0f} ms (median of {ALONE})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=300)
    parser.add_argument("--suppliers", type=int, default=20)
    with tempfile.TemporaryDirectory() as folder:
        measure(folder, **vars(parser.parse_args()))
