"""How long a migration from an older system takes through its commands, and how much memory.

python -m benchmarks.migration [--bills 100000] [--others 200] [--steps migrate again rollback]
"""

import argparse
import csv
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

import psutil

from benchmarks.imports import parties
from benchmarks.throughput import cpu_seconds, postmaster
from tests.support.server import COMMAND, Server, aradus

SUPPLIERS = 2000


def bills(count: int) -> Iterator[list[object]]:
    """Each with two lines; one in ten is open, and one in fifty a credit note."""
    chance = random.Random(3)
    yield ["id", "party", "number", "date", "due", "currency", "total", "tax", "status", "paid_on"]
    for at in range(count):
        day, sign = date(2021, 1, 1) + timedelta(chance.randrange(1800)), "" if at % 50 else "-"
        due, is_paid = day + timedelta(30), chance.random() > 0.1
        amounts = [f"{sign}{(at + 100) * cents / 100:.2f}" for cents in (12, 2)]
        state = ["paid", due] if is_paid else ["open", ""]
        yield [f"B{at}", f"P{chance.randrange(SUPPLIERS)}", f"INV-{at}", day, due, "EUR", *amounts, *state]


def tables(count: int, others: int) -> dict[str, Iterable[Iterable[object]]]:
    lines = (
        [f"B{at}", what, 1, f"{(at + 100) * cents / 100:.2f}"]
        for at in range(count)
        for what, cents in (("Goods", 7), ("Carriage", 3))
    )
    some = range(others)
    return {
        "parties": ([f"P{at - 1}" if at else "id", *row] for at, row in enumerate(parties(SUPPLIERS))),
        "bills": bills(count),
        "bill_lines": [["bill", "description", "quantity", "amount"], *lines],
        "orders": [["id", "number", "party", "status", "currency"]]
        + [[f"O{at}", f"PO-{at}", f"P{at % SUPPLIERS}", "open", "EUR"] for at in some],
        "order_lines": [["order", "description", "quantity", "price"]]
        + [[f"O{at}", "Goods", "5", "2.50"] for at in some],
        "shipments": [["id", "number", "mode", "shipped", "origin", "delivered"]]
        + [[f"H{at}", f"BL{at}", "sea", "2025-02-01", "Ningbo", "2025-03-20"] for at in some],
        "documents": [["id", "file", "bill"]] + [[f"D{at}", f"{at}.txt", f"B{at}"] for at in some],
    }


def timed(label: str, *arguments: object, home: str) -> None:
    """Memory is the command's peak, and its database process's, which includes the shared buffers."""
    database = postmaster(home)
    wall, used, backend = time.perf_counter(), cpu_seconds([database]), 0
    command = subprocess.Popen(
        [*COMMAND, *map(str, arguments)], env=os.environ | {"ARADUS_HOME": home}, stdout=subprocess.DEVNULL
    )
    while not (ended := os.wait4(command.pid, os.WNOHANG))[0]:
        with suppress(psutil.Error):
            backend = max(backend, *(each.memory_info().rss for each in database.children()))
        time.sleep(1)
    assert ended[1] == 0
    print(
        f"{label:<12}{time.perf_counter() - wall:6.1f} s {sum(ended[2][:2]):6.1f} s CPU "
        f"{ended[2].ru_maxrss >> 10:5} MB; PostgreSQL {cpu_seconds([database]) - used:6.1f} s CPU {backend >> 20:5} MB",
        flush=True,
    )


def measure(root: Path, count: int, others: int, steps: list[str]) -> None:
    home, folder = str(root / "home"), root / "old"
    folder.mkdir()
    for name, rows in tables(count, others).items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows)
    for at in range(others):
        (folder / f"{at}.txt").write_text(f"Paper {at}")
    migrate = ["migrate_legacy", "default", folder]
    commands = {"dry": [*migrate, "--dry-run"], "rollback": ["roll_back_legacy", "default"]}
    print(f"{count:,} bills, {SUPPLIERS:,} parties, and {others:,} each of orders, shipments and documents")
    with Server(ARADUS_HOME=home):
        aradus("maintenance", "on", ARADUS_HOME=home).check_returncode()
        for step in steps:
            timed(step, *commands.get(step, migrate), home=home)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bills", type=int, default=100_000)
    parser.add_argument("--others", type=int, default=200)
    steps = ["migrate", "again", "rollback"]
    parser.add_argument("--steps", nargs="+", choices=["dry", *steps], default=steps)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        measure(Path(root), given.bills, given.others, given.steps)
