"""How long importing takes through the command, and exporting through the console.

python -m benchmarks.imports [--parties 50000] [--products 100000]
"""

import argparse
import csv
import random
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
from stdnum import iban

from tests.support.server import Server, aradus

SYLLABLES = [one + other for one in "bdfghklmnprstvz" for other in ("a", "e", "i", "o", "u", "ar", "en")]


def words(chance: random.Random, count: int) -> str:
    return " ".join("".join(chance.choices(SYLLABLES, k=3)).title() for _ in range(count))


def parties(count: int) -> Iterator[list[str]]:
    chance = random.Random(1)
    yield ["name", "country", "tax_id", "role", "iban", "email", "terms"]
    for at in range(count):
        account = f"DE{iban.calc_check_digits(f'DE00{at:018}')}{at:018}"
        yield [
            f"{words(chance, 2)} GmbH",
            "DE",
            f"DE{10**8 + at}",
            "supplier",
            account,
            f"ap@p{at}.example",
            "30",
        ]


def products(count: int) -> Iterator[list[str]]:
    chance = random.Random(2)
    yield ["sku", "name", "unit"]
    yield from ([f"{at:07}", words(chance, 3), "piece"] for at in range(count))


@contextmanager
def timed(label: str, server: Server) -> Iterator[None]:
    """CPU time counts the command, the server and PostgreSQL; on a busy machine it is the fairer figure."""

    def cpu() -> float:
        processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
        return sum(sum(each.cpu_times()[:4]) for each in processes)

    def memory() -> int:
        family = psutil.Process(server.process.pid).children(recursive=True)
        return sum(each.memory_info().rss for each in family if "postgres" not in each.name()) >> 20

    wall, used, held = time.perf_counter(), cpu(), memory()
    yield
    print(f"{label:<44}{time.perf_counter() - wall:6.1f} s {cpu() - used:6.1f} s CPU {memory() - held:+5} MB")


def measure(folder: Path, counts: dict[str, int]) -> None:
    home = str(folder / "home")
    with Server(ARADUS_HOME=home) as server:
        client = httpx.Client(base_url=server.url, timeout=600, follow_redirects=True)
        client.get(re.search(r"\S+/sign-in/\S+", server.banner)[0])
        for kind, model, rows in (("parties", "party", parties), ("products", "product", products)):
            if not (count := counts[kind]):
                continue
            with (file := folder / f"{kind}.csv").open("w", newline="") as opened:
                csv.writer(opened).writerows(rows(count))
            for label, flags in (("dry run", ["--dry-run"]), ("import", []), ("import again", [])):
                with timed(f"{count:,} {kind}: {label}", server):
                    done = aradus("import_records", "default", kind, file, *flags, ARADUS_HOME=home)
                assert done.returncode == 0, done.stderr[:1000]
            for suffix in ("csv", "xlsx"):
                with timed(f"{count:,} {kind}: export to {suffix}", server):
                    client.get(f"/identity/{model}/export.{suffix}").raise_for_status()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parties", type=int, default=50_000)
    parser.add_argument("--products", type=int, default=100_000)
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder), vars(parser.parse_args()))
