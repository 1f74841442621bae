"""Times `aradus extract` against invoice2data and OCRmyPDF, side by side. docs/inputs.md gives the method."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

import pymupdf

from pipeline.reading import synthetic

EXTRACT = [str(Path(sys.executable).with_name("aradus")), "extract", "--json"]
SEED = 4100
SCANS = 12

# A child starts out with its parent's peak memory, so each command is started by a parent that is small.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss, file=sys.stderr)
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    output: str


def run(command: list[str]) -> Cost:
    done = subprocess.run(
        [sys.executable, "-c", MEASURE, *command], capture_output=True, text=True, check=True
    )
    wall, cpu, peak = map(float, done.stderr.split())
    return Cost(wall, cpu, peak / (2**20 if sys.platform == "darwin" else 2**10), done.stdout)


def side_by_side(commands: dict[str, list[str]], rounds: int) -> dict[str, Cost]:
    """Medians. The commands take turns, so that other load on the machine falls on all alike."""
    turns = [{name: run(command) for name, command in commands.items()} for _ in range(rounds)]
    costs = {}
    for name in commands:
        walls, cpus, peaks, outputs = zip(*(turn[name] for turn in turns), strict=True)
        cost = costs[name] = Cost(median(walls), median(cpus), max(peaks), outputs[0])
        print(f"  {name:32}{cost.wall:8.2f} s{cost.cpu:8.2f} CPU s{cost.megabytes:7.0f} MB")
    return costs


def digital(folder: Path, options: argparse.Namespace) -> None:
    if not options.known:
        print("Digital batch: skipped. Give --known with PDFs that invoice2data's templates know.")
        return
    print(f"Digital batch: {options.batch} files, copied from {len(options.known)}")
    # invoice2data remembers a path's text, so every copy has its own name.
    files = [
        shutil.copy(options.known[n % len(options.known)], f"{folder}/{n}.pdf") for n in range(options.batch)
    ]
    peer, ours, alone = side_by_side(
        {
            "invoice2data": [str(options.peers / "invoice2data"), "-f", "json", "-o", "-", *files],
            "aradus": [*EXTRACT, *files],
            "aradus --workers 1": [*EXTRACT, "--workers", "1", *files],
        },
        options.rounds,
    ).values()
    if (read := len(json.loads(peer.output))) < options.batch:
        sys.exit(f"invoice2data read only {read} of the files, so the comparison would not be fair.")
    print(f"  {peer.wall / ours.wall:.1f}x by wall time; {peer.wall / alone.wall:.1f}x with one worker")


def scans(folder: Path, options: argparse.Namespace) -> None:
    files = options.scans or list(generated_scans(folder))
    together = pymupdf.open()
    for path in files:
        add_pages(together, path)
    # One file for OCRmyPDF, so that it too starts only once.
    together.save(merged := str(folder / "scans.pdf"))
    print(f"Scans: {len(files)} files, {len(together)} pages")
    commands = {
        "OCRmyPDF": [str(options.peers / "ocrmypdf"), merged, str(folder / "searchable.pdf")],
        "aradus": [*EXTRACT, *map(str, files)],
    }
    peer, ours = side_by_side(commands, options.rounds).values()
    rates = f"{len(together) / ours.cpu:.2f} against {len(together) / peer.cpu:.2f} pages per CPU second"
    print(f"  {peer.cpu / ours.cpu:.1f}x: {rates}")


def generated_scans(folder: Path) -> Iterator[Path]:
    for n, case in enumerate(synthetic.generate(SCANS, SEED, synthetic.Recipe(document_type="invoice"))):
        scanned = synthetic.scan(case.rendered, synthetic.Noise(skew=n % 3 - 1))
        (path := folder / f"scan-{n}.pdf").write_bytes(scanned.content)
        yield path


def add_pages(document: pymupdf.Document, path: Path) -> None:
    if path.suffix == ".pdf":
        document.insert_pdf(pymupdf.open(path))
    else:
        picture = pymupdf.Pixmap(path)
        page = document.new_page(width=picture.width * 72 / 200, height=picture.height * 72 / 200)
        page.insert_image(page.rect, filename=path)


def cold(folder: Path, options: argparse.Namespace) -> None:
    print("One file from a cold start")
    paper = synthetic.invent_paper(SEED, synthetic.invent_party(SEED, "GB"), line_count=8)
    printed = synthetic.render(paper, synthetic.Layout())
    forms = {
        "digital": printed,
        "XML": synthetic.to_ubl(paper),
        "scan": synthetic.scan(printed, synthetic.Noise()),
    }
    for name, rendered in forms.items():
        (folder / name).write_bytes(rendered.content)
    side_by_side({name: [*EXTRACT, str(folder / name)] for name in forms}, options.rounds)


def long(folder: Path, options: argparse.Namespace) -> None:
    print("Long invoices")
    for lines in (1250, 2500, 5000, 10_000):
        paper = synthetic.invent_paper(SEED, synthetic.invent_party(SEED, "GB"), line_count=lines)
        (path := folder / "long.pdf").write_bytes(synthetic.render(paper, synthetic.Layout()).content)
        name = f"{lines:,} lines, {len(pymupdf.open(path))} pages"
        cost = side_by_side({name: [*EXTRACT, str(path)]}, options.rounds)[name]
        if (read := len(json.loads(cost.output)["data"]["line_items"])) != lines:
            print(f"  but {read:,} lines were read")


PARTS: dict[str, Callable[[Path, argparse.Namespace], None]] = {
    part.__name__: part for part in (digital, scans, cold, long)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, required=True, help="the folder with both peers' commands")
    parser.add_argument("--known", type=Path, nargs="+", metavar="PDF", help="files for the digital batch")
    parser.add_argument("--batch", type=int, default=200, help="how many copies of those to read")
    parser.add_argument("--scans", type=Path, nargs="+", metavar="FILE", help="default: generated ones")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    for name in options.only:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](Path(folder), options)


if __name__ == "__main__":
    main()
