"""How soon `aradus serve` is ready, and what it takes when idle and as documents go through it. Linux only.

python -m benchmarks.footprint [--documents 600] [--steps 10]

Memory is PSS, which counts a shared page once among all who share it.
"""

import argparse
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import psutil

from benchmarks.throughput import (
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
from pipeline.reading.synthetic import Layout, render, scan
from tests.support.server import Server, eventually

STARTS = 3
IDLE_SECONDS = 20
SCANS = 4


def megabytes(*roots: psutil.Process) -> float:
    total = 0
    for process in [each for root in roots for each in (root, *root.children(recursive=True))]:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 1e6


def memory(server: Server, home: str) -> str:
    supervisor = psutil.Process(server.process.pid)
    # The web server is the child that the supervisor starts first.
    web = megabytes(min(supervisor.children(), key=lambda each: (each.create_time(), each.pid)))
    workers, database = megabytes(supervisor) - web, megabytes(postmaster(home))
    return (
        f"{web + workers + database:4.0f} MB: web {web:.0f}, workers {workers:.0f}, PostgreSQL {database:.0f}"
    )


def seconds_to_start(home: str) -> float:
    """From the command, with PostgreSQL stopped, to the first 200 from /healthz."""
    start = time.monotonic()
    with Server(ARADUS_HOME=home) as server:
        eventually(server.healthy)
        return time.monotonic() - start


def idle(server: Server, home: str, when: str) -> None:
    processes = [psutil.Process(server.process.pid), postmaster(home)]
    before = cpu_seconds(processes)
    time.sleep(IDLE_SECONDS)
    share = (cpu_seconds(processes) - before) / IDLE_SECONDS
    print(f"idle {when:22}{memory(server, home)}; {share:.1%} of one core", flush=True)


def measure(home: str, documents: int, steps: int) -> None:
    with Server(ARADUS_HOME=home) as server:
        api = client(server, home)
        introduce(api, SUPPLIERS)
    ready = statistics.median(seconds_to_start(home) for _ in range(STARTS))
    print(f"ready in {ready:.1f} s (median of {STARTS})")
    with Server(ARADUS_HOME=home) as server, ThreadPoolExecutor(2) as clients:
        api.base_url = server.url
        idle(server, home, "after starting")
        for start in range(0, documents, step := max(documents // steps, 1)):
            numbers = range(start, min(start + step, documents))
            list(
                clients.map(partial(send, api), [invoice(n % SUPPLIERS, 1 + n // SUPPLIERS) for n in numbers])
            )
            eventually(lambda: drained(api), seconds=3600)
            print(f"{numbers.stop:6} documents{'':11}{memory(server, home)}", flush=True)
        idle(server, home, "after those")
        for supplier in range(SCANS):
            send(api, scan(render(paper(supplier, -1), Layout())).content)
        eventually(lambda: drained(api), seconds=600)
        print(f"{SCANS:6} scans{'':15}{memory(server, home)}", flush=True)
        time.sleep(60)  # After which a worker gives back what OCR took.
        idle(server, home, "after the scans")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=600)
    parser.add_argument("--steps", type=int, default=10)
    with tempfile.TemporaryDirectory() as folder:
        measure(folder, **vars(parser.parse_args()))
