"""Upload to bill over HTTP, for known suppliers, on a real `aradus serve` with its default durability.

python -m benchmarks.throughput [--documents 300]
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

import httpx
import psutil

from pipeline.reading.synthetic import Layout, Line, Paper, invent_party, render, to_ubl
from tests.support.server import Server, aradus, eventually

ALONE = 10
SUPPLIERS = 20
CLIENTS = 2
PATIENCE = 30


class Rate(NamedTuple):
    a_second: float
    cpu_ms: float
    """For each document, in every process that takes part."""
    alone_ms: float


def paper(supplier: int, serial: int, lines: int = 6) -> Paper:
    rows = [Line(f"Carton, size {size}", 10 + serial, f"{size}.40") for size in range(1, lines + 1)]
    made = Paper(supplier=invent_party(supplier, "GB"), number=f"INV-{serial * 37 + 10_000}", lines=rows)
    return replace(made, date=made.date + timedelta(days=serial))


def invoice(supplier: int, serial: int) -> bytes:
    return render(paper(supplier, serial), Layout()).content


def ubl(supplier: int, serial: int, lines: int = 6) -> bytes:
    return to_ubl(paper(supplier, serial, lines)).content


def batch(make: Callable[[int, int], bytes], documents: int, first_serial: int) -> list[bytes]:
    return [make(n % SUPPLIERS, first_serial + n // SUPPLIERS) for n in range(documents + ALONE)]


def client(server: Server, home: str, organization: str = "default") -> httpx.Client:
    token = aradus("create_token", organization, ARADUS_HOME=home).stdout.split()[-1]
    return httpx.Client(base_url=server.url, headers={"Authorization": f"Bearer {token}"}, timeout=60)


def postmaster(home: str | Path) -> psutil.Process:
    return psutil.Process(int(Path(home, "postgres/data/postmaster.pid").read_text().split()[0]))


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
    sent = {send(api, invoice(supplier, 0)) for supplier in range(suppliers)}
    eventually(lambda: drained(api))
    while tasks := [each for each in results(api, "/v1/tasks?status=open") if each["extraction_id"] in sent]:
        for task in tasks:
            api.post(f"/v1/tasks/{task['id']}/resolve", json={"action": "accept"})


def cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(
        sum(each.cpu_times()[:4]) for root in processes for each in [root, *root.children(recursive=True)]
    )


def latency(api: httpx.Client, content: bytes) -> float:
    start, address = time.monotonic(), f"/v1/extractions/{send(api, content)}"
    while not api.get(address).json()["records"]:
        if time.monotonic() - start > PATIENCE:
            raise SystemExit(f"{address} made no bill in {PATIENCE} s.")
        time.sleep(0.02)
    return time.monotonic() - start


def timed(
    files: list[bytes],
    processes: list[psutil.Process],
    *,
    alone: Callable[[bytes], float],
    upload: Callable[[bytes], object],
    wait: Callable[[], object] = lambda: None,
) -> Rate:
    """The same method for Aradus and for its peer: a few files one by one, then the rest from two clients."""
    one = statistics.median(map(alone, files[:ALONE]))
    start, cpu, rest = time.monotonic(), cpu_seconds(processes), files[ALONE:]
    with ThreadPoolExecutor(CLIENTS) as clients:
        list(clients.map(upload, rest))
    wait()
    seconds, cpu = time.monotonic() - start, cpu_seconds(processes) - cpu
    return Rate(len(rest) / seconds, 1000 * cpu / len(rest), 1000 * one)


def rate(server: Server, home: str, api: httpx.Client, files: list[bytes]) -> Rate:
    newest = api.get("/v1/bills?limit=1").json()["results"][0]["id"]
    processes = [psutil.Process(server.process.pid), postmaster(home)]
    wait = partial(_wait_for_bills, api, newest, len(files))
    return timed(files, processes, alone=partial(latency, api), upload=partial(send, api), wait=wait)


def _wait_for_bills(api: httpx.Client, newest: str, expected: int) -> None:
    """A file leaves the queue once it is read, which is a moment before its bill is written."""
    while not drained(api):
        time.sleep(0.25)
    deadline = time.monotonic() + PATIENCE
    while (made := _bills_after(api, newest)) != expected:
        if time.monotonic() > deadline:
            raise SystemExit(f"{expected} files made {made} bills, so the rate would mean nothing.")


def _bills_after(api: httpx.Client, bill_id: str) -> int:
    ids, path = [], "/v1/bills"
    while bill_id not in ids:
        page = api.get(path).json()
        ids, path = ids + [each["id"] for each in page["results"]], page["next"]
    return ids.index(bill_id)


def measure(home: str, documents: int) -> None:
    with Server(ARADUS_HOME=home) as server:
        api = client(server, home)
        introduce(api, SUPPLIERS)
        for name, make, first_serial in (("PDF", invoice, 1), ("UBL", ubl, 2 + documents // SUPPLIERS)):
            found = rate(server, home, api, batch(make, documents, first_serial))
            print(
                f"{name}: {found.a_second:.1f} bills a second at {found.cpu_ms:.0f} ms of CPU each; "
                f"one alone {found.alone_ms:.0f} ms"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=300)
    with tempfile.TemporaryDirectory() as folder:
        measure(folder, **vars(parser.parse_args()))
