"""What one review teaches, through the real pipeline on a private database, and what learning costs.

python -m benchmarks.learning [--suppliers 50] [--length 6] [--seed 11] [--known-labels] [--scans 0]
    [--photos 0] [--only-flagged]
python -m benchmarks.learning --cases FOLDER [--part tune]
python -m benchmarks.learning --speed
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

import django

HOME = tempfile.TemporaryDirectory(prefix="aradus-learning-")
os.environ.pop("DATABASE_URL", None)
os.environ.update(ARADUS_HOME=HOME.name, DJANGO_SETTINGS_MODULE="aradus.settings")
django.setup()


from aradus.records.models import BusinessObject  # noqa: E402
from aradus.runtime import database  # noqa: E402
from identity.models import Party  # noqa: E402
from pipeline.learning import teaching, templates  # noqa: E402
from pipeline.learning.models import Layout, LayoutKey  # noqa: E402
from pipeline.learning.tallies import Share  # noqa: E402
from pipeline.reading import reader, schemas  # noqa: E402
from pipeline.reading.evaluation.labels import load_cases  # noqa: E402
from pipeline.reading.inputs import open_file  # noqa: E402
from tests.support import series  # noqa: E402
from tests.support.office import Office  # noqa: E402

TEMPLATES = 5000


def labelled_series(folder: Path, part: str | None) -> list[list[tuple]]:
    """Printed invoices that share a layout and a supplier."""
    groups = defaultdict(list)
    for case in load_cases(folder):
        printed = case.groups["source_type"] not in ("xml", "hybrid")
        if part in (None, case.part) and printed and case.gold.get("document_type") in schemas.INVOICE_TYPES:
            key = case.groups["layout"], str(case.gold.get("vendor_name")), case.gold["document_type"]
            groups[key].append((case.path.read_bytes(), case.gold))
    return [files for files in groups.values() if len(files) > 1]


def unaided(content: bytes, gold: dict) -> tuple[list[str], list[str]]:
    fields = reader.read(open_file(content))[0].fields
    accepted = {name: each.value for name, each in fields.items() if not each.flagged}
    return list(fields.keys() - accepted.keys()), list(series.corrections(accepted, gold))


def measure(all_series: Iterable[list[tuple]], *, only_flagged: bool) -> None:
    taught = Office()
    results = {"the reader alone": [], "after one review": []}
    for number, files in enumerate(all_series):
        results["the reader alone"] += [unaided(content, gold) for content, gold in files[1:]]
        with taught.entered():
            judged = series.follow(taught, files, only_flagged=only_flagged)
        results["after one review"] += judged
        for at, (flagged, wrong) in enumerate(judged, 1):
            if flagged or wrong:
                print(f"series {number}, document {at}: flagged {flagged}, wrong {wrong}", file=sys.stderr)
    for name, judged in results.items():
        clear, wrong = sum(not flagged for flagged, _ in judged), sum(bool(wrong) for _, wrong in judged)
        print(
            f"{name}: {clear} of {len(judged)} need no field review ({clear / len(judged):.1%});"
            f" {wrong} have a value accepted wrong"
        )


def median_ms(jobs: Iterable[Callable[[], object]], clock: Callable[[], float] = time.perf_counter) -> str:
    times = []
    for job in jobs:
        start = clock()
        job()
        times.append(clock() - start)
    return f"{statistics.median(times) * 1000:.1f} ms"


def crowd() -> None:
    """Thousands of other suppliers with a template each, and two years' tallies of 100,000 documents."""
    first, share = Layout.objects.first(), Share()
    objects = BusinessObject.objects.bulk_create(
        BusinessObject(object_type="identity.party") for _ in range(TEMPLATES)
    )
    parties = Party.objects.bulk_create(
        Party(id=each.id, name=f"Supplier {n}", name_key=str(n)) for n, each in enumerate(objects)
    )
    layouts = Layout.objects.bulk_create(
        Layout(counterparty=each, policy=first.policy, example=first.example) for each in parties
    )
    LayoutKey.objects.bulk_create(
        LayoutKey(layout=each, key=f"{n}{each.id}") for each in layouts for n in range(2)
    )
    for number, (party, layout) in enumerate(zip(parties, layouts, strict=True)):
        share.add("counterparty", str(party.id), documents=20, reviews=2, seconds=number + 1)
        share.add("week", f"{2025 + number % 2}-{number % 12 + 1:02}-{number % 28 + 1:02}", documents=20)
        share.add("remembered", f"invoice/{layout.id}", "total", checked=2)
        if number % 100 == 99:
            share.save()
            share = Share()


def speed() -> None:
    office = Office()
    with office.entered():
        later = []
        for (content, gold), *rest in series.generated(8, 3, seed=7):
            series.review(office, office.take_in(content), gold)
            later += [content for content, _ in rest]
        crowd()
        plain = teaching.own_hints()
        for name, hints in {
            "no templates": plain,
            f"an unknown supplier among {TEMPLATES:,} templates": replace(
                plain, recall=lambda keys: templates.recall(keys) and []
            ),
            f"its template among {TEMPLATES:,}": replace(plain, recall=templates.recall),
        }.items():
            jobs = (lambda each=each, hints=hints: reader.read(open_file(each), hints) for each in later * 3)
            print(f"reading with {name}: {median_ms(jobs, time.process_time)} of CPU")
        keys = set(islice(LayoutKey.objects.values_list("key", flat=True), 1)) | set(map(str, range(150)))
        print(f"looking a template up: {median_ms([lambda: templates.recall(keys)] * 30)}")
    client = office.console()
    client.defaults["SERVER_NAME"] = "localhost"
    for address in ("/pipeline/tally/", "/pipeline/layout/"):
        assert client.get(address).status_code == 200
        print(f"{address}: {median_ms([lambda address=address: client.get(address)] * 20)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suppliers", type=int, default=50)
    parser.add_argument("--length", type=int, default=6)
    parser.add_argument("--seed", type=int, default=11)
    parser.add_argument("--known-labels", action="store_true")
    parser.add_argument("--scans", type=float, default=0)
    parser.add_argument("--photos", type=float, default=0)
    parser.add_argument("--only-flagged", action="store_true", help="the reviewer looks at nothing else")
    parser.add_argument("--cases", type=Path)
    parser.add_argument("--part", choices=["tune", "check"])
    parser.add_argument("--speed", action="store_true")
    options = parser.parse_args()
    with database.running():
        if options.speed:
            speed()
        elif options.cases:
            measure(labelled_series(options.cases, options.part), only_flagged=options.only_flagged)
        else:
            recipe = {
                "made_up_labels": not options.known_labels,
                "scans": options.scans,
                "photos": options.photos,
            }
            generated = series.generated(options.suppliers, options.length, options.seed, **recipe)
            measure(generated, only_flagged=options.only_flagged)


if __name__ == "__main__":
    main()
