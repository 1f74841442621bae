"""How long every console page, API list and export takes over HTTP, in the demo and among many documents.

python -m benchmarks.console [--documents 100000] [--home FOLDER]

With --home the filled database is kept there, and used again by the next run.
"""

import argparse
import html
import re
import statistics
import tempfile
from collections.abc import Iterator
from typing import NamedTuple

import httpx

from benchmarks import crowd
from tests.support.server import aradus

QUICKLY, REPEATS, SLOWEST = 2, 20, 15
LINK = re.compile(r'(?:href|hx-get)="([/?][^"#]*)')
ID = re.compile(r"[0-9a-f]{8}-[0-9a-f-]{27}|(?<=/)\d+(?=/)")
NOT_A_PAGE = re.compile(r"^/static/|^/accounts/|/original|/evidence|/download|\.(png|webp|zip)|/pages/")
EXPORT = re.compile(r"\.(csv|xlsx)\b|export=")
TYPED = [
    "/pipeline/workitem/?reason=field&party=alder",
    "/search/?q=carton",
    "/search/?q=INV-10037",
    "/settlement/bill/?q=alder",
    "/identity/party/?q=alder",
    "/v1/tasks?status=open",
    "/v1/extractions?status=needs_review",
]


class Timing(NamedTuple):
    p95: float
    median: float
    address: str


def signed_in(home: str, api: httpx.Client) -> httpx.Client:
    api.get(aradus("login_link", "default", "--port", api.base_url.port, ARADUS_HOME=home).stdout.split()[-1])
    api.follow_redirects, api.timeout = True, httpx.Timeout(600)
    return api


def crawl(client: httpx.Client) -> Iterator[str]:
    """One address of each shape that a link leads to, and each list of the API."""
    described = client.get("/v1/openapi.json").json()["paths"]
    waiting = [
        "/",
        *TYPED,
        *(path for path, calls in described.items() if "get" in calls and "{" not in path),
    ]
    seen = set(map(_shape, waiting))
    for address in waiting:
        if EXPORT.search(address):
            yield address
            continue
        answer = client.get(address)
        if answer.status_code == 500:
            raise SystemExit(f"{address} answered {answer.status_code}.")
        if answer.is_success:
            yield address
        # Filters are taken one at a time: their combinations have no end.
        for link in LINK.findall(answer.text) if "?" not in address or "/search/" in address else ():
            target = answer.url.join(html.unescape(link)).raw_path.decode()
            if not NOT_A_PAGE.search(target) and _shape(target) not in seen:
                seen.add(_shape(target))
                waiting.append(target)


def _shape(address: str) -> str:
    return re.sub(r"=[\d-]{4,}|(?<=[?&]p)=\d+|(?<=_filters)=.*", "=", ID.sub("{}", address))


def timed(client: httpx.Client, address: str, repeats: int) -> Timing:
    times = sorted(
        1000 * client.get(address).raise_for_status().elapsed.total_seconds() for _ in range(repeats)
    )
    return Timing(times[round(0.95 * (repeats - 1))], statistics.median(times), address)


def pages(client: httpx.Client, addresses: list[str]) -> list[Timing]:
    """The slowest first. All are timed a little, and then the slowest properly."""
    rough = [timed(client, each, QUICKLY) for each in addresses if not EXPORT.search(each)]
    rough.sort(key=lambda each: -each.median)
    return [
        *sorted((timed(client, each.address, REPEATS) for each in rough[:SLOWEST]), reverse=True),
        *rough[SLOWEST:],
    ]


def report(client: httpx.Client, documents: int) -> None:
    addresses = list(crawl(client))
    print(f"{documents:,} documents\n{'median':>8}{'p95':>8}  ms")
    exports = (timed(client, each, 1) for each in addresses if EXPORT.search(each))
    for each in (*pages(client, addresses), *exports):
        print(f"{each.median:8.0f}{each.p95:8.0f}  {each.address}", flush=True)


def measure(home: str, documents: int) -> None:
    with crowd.furnished(home) as (_, api):
        client = signed_in(home, api)
        if crowd.size(home) < documents // 2:
            report(client, crowd.size(home))
            crowd.fill(api, home, documents)
        report(client, crowd.size(home))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--home")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(options.home or scratch, options.documents)
