"""The review screen in Chromium: the wait for the next document, and a 5,000-line invoice of 200 pages.

python -m benchmarks.review [--documents 20] [--home FOLDER]

Give it the home that `benchmarks.console` filled, to measure among 100,000 documents.
"""

import argparse
import re
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import date

import httpx
import pymupdf
from playwright.sync_api import Page, sync_playwright

from benchmarks.throughput import client, drained, send
from pipeline.reading.synthetic import Layout, Line, Paper, render
from tests.support.server import Server, eventually

# From the last Enter until the next document's picture has been painted.
TO_NEXT = """() => new Promise((resolve) => {
    const start = performance.now();
    document.addEventListener("review:arrived", async () => {
        await document.querySelector(".sheet img").decode();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    }, { once: true });
    document.getElementById("submit").click();
})"""


def pdf(**paper: object) -> bytes:
    return render(Paper(misprint="total", **paper), Layout()).content


def long_invoice(lines: int = 5000, pages: int = 200) -> bytes:
    rows = [Line(f"Carton, size {number}", 1 + number % 9, "2.40") for number in range(lines)]
    file = pymupdf.open(stream=pdf(number="LONG-1", lines=rows))
    while file.page_count < pages:
        file.new_page().insert_text((60, 80), "Goods remain ours until they are paid for.\n" * 40)
    return file.tobytes()


def tell(what: str, times: list[float]) -> None:
    worst = sorted(times)[round(0.95 * (len(times) - 1))]
    print(f"{statistics.median(times):8.0f}{worst:8.0f}  {what}", flush=True)


def timed(action: Callable[[], object], repeats: int = 1) -> list[float]:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(1000 * (time.perf_counter() - start))
    return times


def show(page: Page, item: str) -> None:
    page.goto(f"/pipeline/workitem/{item}/")
    page.wait_for_selector("[data-stop] :focus")


def submit(page: Page) -> None:
    with page.expect_navigation(timeout=120_000):
        page.click("#submit")


def usual(page: Page, api: httpx.Client, documents: int) -> None:
    # With a due date they come before whatever else waits in the inbox.
    papers = (
        pdf(number=f"R-{1001 + 37 * n}", charges=1 + n, due_date=date(2026, 4, 1))
        for n in range(documents + 3)
    )
    items = [send(api, each) for each in papers]
    eventually(lambda: drained(api))
    show(page, items[0])
    tell("the server's answer", timed(lambda: page.request.get(page.url), 20))
    times = []
    for _ in range(documents + 2):
        page.wait_for_selector("[data-stop] :focus")
        page.wait_for_timeout(1000)  # A clerk looks at the page.
        times.append(page.evaluate(TO_NEXT))
    tell("submit to next document", times[2:])


def long(page: Page, api: httpx.Client) -> None:
    item = send(api, long_invoice())
    eventually(lambda: drained(api), seconds=300)
    show(page, item)
    tell("long: the server's answer", timed(lambda: page.request.get(page.url), 5))
    tell("long: open until it has the focus", timed(lambda: show(page, item), 3))
    page.locator("[data-shows='line_items.3.description']").focus()
    tell("long: a key in a cell", timed(lambda: page.keyboard.press("1"), 5))
    page.locator("[data-shows='line_items.3.quantity']").fill("7")
    tell("long: last key to rechecked sums", timed(lambda: page.wait_for_selector("tr.wrong")))
    page.keyboard.press("Alt+z")
    tell("long: submit", timed(lambda: submit(page)))


def measure(home: str, documents: int) -> None:
    with Server(ARADUS_HOME=home) as server, sync_playwright() as playwright:
        api = client(server, home)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=server.url, viewport={"width": 1366, "height": 768})
        page.goto(re.search(r"\S+/sign-in/\S+", server.banner)[0])
        print(f"{'median':>8}{'p95':>8}  ms")
        usual(page, api, documents)
        long(page, api)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=20)
    parser.add_argument("--home")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(options.home or scratch, options.documents)
