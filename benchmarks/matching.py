"""How fast a match is among 50,000 parties and 200,000 products, and how often the ranker is right.

ARADUS_HOME=/some/empty/folder python -m benchmarks.matching

It connects as the runtime role. The records stay in that folder, so a second run starts at once.
"""

import os
import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import airportsdata
import django
import psutil

os.environ["DJANGO_SETTINGS_MODULE"] = "aradus.settings"
django.setup()

from django.db import connection, transaction  # noqa: E402
from django.test import Client  # noqa: E402

from aradus.records import operations as records  # noqa: E402
from aradus.runtime import database  # noqa: E402
from aradus.tenancy.context import tenant  # noqa: E402
from aradus.tenancy.models import Membership, Organization, User  # noqa: E402
from identity import index, spelling  # noqa: E402
from identity.models import Identifier, Party, Product  # noqa: E402
from identity.resolution import Mention, Setting, resolve  # noqa: E402
from identity.resolution.lookup import look_up  # noqa: E402
from identity.resolution.products import Line, resolve_lines  # noqa: E402

TRADES = "Trading|Foods|Packaging|Logistics|Steel|Textiles|Marine Supplies|Engineering|Import Export|Plastics"
FORMS = "Ltd|GmbH|LLC|BV|Inc|Pvt Ltd"
PRODUCT_WORDS = (
    "Steel|Brass|Nylon|Zinc|Copper|Rubber|Oak|Glass|Cotton|Alloy",
    "hex|flat|round|heavy|slim|coated|double|spiral|locking|tapered",
    "bolt|washer|hinge|valve|bracket|hose|panel|clamp|bearing|sleeve|spring|gasket|roller|flange|handle",
    "black|white|grey|blue|red|clear",
)


def misspelt(chance: random.Random, name: str) -> str:
    words = name.split()
    at = chance.choice([at for at, word in enumerate(words) if len(word) > 4] or [0])
    word = words[at]
    cut = chance.randrange(len(word))
    words[at] = chance.choice(
        [
            word[:cut] + word[cut + 1 :],
            word[:cut] + chance.choice("aeilnrst") + word[cut + 1 :],
            word[:4] + ".",
        ]
    )
    return " ".join(words)


def names(chance: random.Random) -> tuple[list[str], list[str]]:
    """Company names are built on real place names, so that they resemble each other as real names do."""
    places = sorted({each["city"] for each in airportsdata.load().values()} - {""})

    def one_of(*choices: str) -> str:
        return " ".join(chance.choice(each.split("|")) for each in choices)

    parties = (f"{chance.choice(places)} {one_of(TRADES, FORMS)}" for _ in range(60_000))
    products = (f"{one_of(*PRODUCT_WORDS)} {chance.randrange(5, 205)}mm" for _ in range(220_000))
    return list({spelling.name_key(each): each for each in parties}.values()), list(dict.fromkeys(products))


@transaction.atomic
def seed(party_names: list[str], product_names: list[str]) -> None:
    parties = [Party(name=name, name_key=spelling.name_key(name)) for name in party_names]
    products = [
        Product(name=name, name_key=spelling.product_key(name), sku=f"P{at}", sku_key=f"P{at}")
        for at, name in enumerate(product_names)
    ]
    for rows in (parties, products):
        for start in range(0, len(rows), 5000):
            records.insert_many(rows[start : start + 5000])
            index.add(rows[start : start + 5000])
    Identifier.objects.bulk_create(
        (
            Identifier(party=each, kind="tax_id", value=f"GB{10**8 + at}", key=str(10**8 + at))
            for at, each in enumerate(parties)
        ),
        batch_size=5000,
    )


def cpu() -> float:
    """Of this process and its PostgreSQL backend. On a busy machine it is the fairer figure."""
    backend = psutil.Process(connection.connection.info.backend_pid)
    return time.process_time() + sum(backend.cpu_times()[:2])


def timed(label: str, call: Callable[[Any], Any], inputs: Sequence[Any]) -> list[Any]:
    call(inputs[0])
    results, times, used = [], [], cpu()
    for each in inputs:
        start = time.perf_counter()
        results.append(call(each))
        times.append((time.perf_counter() - start) * 1000)
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(
        f"{label:<34} median {median:6.1f}  95% {slow:6.1f}  CPU {(cpu() - used) * 1000 / len(inputs):6.1f} ms"
    )
    return results


def ranked(kind: str, chance: random.Random, known: list[str], strangers: list[str]) -> None:
    truths = [*chance.sample(known, 300), *strangers[:300]]
    printed = [misspelt(chance, name) for name in truths[:300]] + truths[300:]
    results = timed(f"{kind}, misspelt or unknown", lambda name: look_up(kind, name), printed)
    tally = Counter[str]()
    for at, (truth, found) in enumerate(zip(truths, results, strict=True)):
        shown = [each.record.name for each in found.candidates]
        if found.is_guess:
            tally["misspelt"] += at < 300
            tally["of which listed"] += truth in shown
            tally["proposed"] += found.likely
            tally["of which right"] += found.likely and shown[0] == truth
    print("   ", dict(tally))


def matches(chance: random.Random, parties: list[str], products: list[str]) -> None:
    some = chance.sample(range(50_000), 200)
    timed("party by tax id", lambda at: resolve(Mention(parties[at], f"GB{10**8 + at}")), some)
    timed("party by name", lambda at: resolve(Mention(parties[at].upper())), some)
    ranked("party", chance, parties[:50_000], parties[50_000:])
    lines = [[Line(products[at + row], f"P{at + row}") for row in range(20)] for at in some]
    timed("20 lines by SKU", lambda each: resolve_lines(each, Setting()), lines)
    ranked("product", chance, products[:200_000], products[200_000:])


def pages(membership: Membership) -> None:
    client = Client(SERVER_NAME="localhost")
    client.force_login(membership.user)
    for address in (
        "party/",
        "party/?tab=Suppliers",
        "party/?q=port+trad",
        "product/",
        "product/?q=s",
        "product/?q=steel+hex+bolt+40",
    ):
        responses = timed(address, client.get, [f"/identity/{address}"] * 20)
        assert responses[0].status_code == 200


def main() -> None:
    chance = random.Random(1)
    parties, products = names(chance)
    organization, is_new = Organization.objects.get_or_create(slug="matching", name="Matching")
    user, _ = User.objects.get_or_create(email="matching@example.com")
    membership, _ = Membership.objects.get_or_create(organization=organization, user=user, role="admin")
    connection.ensure_connection()
    with tenant(organization.id):
        if is_new:
            seed(parties[:50_000], products[:200_000])
        matches(chance, parties, products)
    pages(membership)


if __name__ == "__main__":
    with database.running():
        main()
