"""Sets a soak up, runs it and reports. Django's settings are loaded by now, with the soak's own home."""

# ruff: noqa: T201

import os
import time
from collections import Counter
from contextlib import ExitStack
from itertools import chain, islice
from random import Random

from django.conf import settings

from aradus.outbox.models import Dispatch
from aradus.runtime import database
from pipeline.model_calls.models import ModelCall
from tests.soak import checks, storage
from tests.soak.installation import Installation
from tests.soak.post import MIX, Post
from tests.soak.storm import Storm
from tests.soak.tenant import SETTINGS, Tenant
from tests.support.database import migrated


def soak(*, documents, seed, batch, long_outage, s3):
    """Whether everything held."""
    random, start = Random(seed), time.monotonic()
    with ExitStack() as stack:
        switch = stack.enter_context(storage.bucket() if s3 else storage.disk())
        migrated(settings.HOME.path)
        stack.enter_context(database.running())
        tenants = [Tenant(stack, Post(random, 2 + documents // 100), **each) for each in SETTINGS]
        sendings = _post(random, tenants, documents)
        log = stack.enter_context((settings.HOME.path / "serve.log").open("a"))
        installation = stack.enter_context(Installation(Random(seed), log))
        for tenant in tenants:
            tenant.reach(installation.url)
        storm = Storm(random, installation, switch, tenants)
        storm.run(sendings, batch=batch, long_outage=long_outage)
        print(f"Seed {seed}: {time.monotonic() - start:.0f} s, at a load average of {os.getloadavg()[1]:.0f}")
        _report(storm, sendings)
        return _judge(tenants, installation.server)


def _post(random, tenants, documents):
    """An invoice for each tenant, then every kind once, then the mix."""
    kinds = chain(["invoice"] * len(tenants), MIX, random.choices(list(MIX), list(MIX.values()), k=documents))
    turns = zip(tenants * documents, islice(kinds, documents), strict=False)
    return [(tenant, tenant.post.add(kind)) for tenant, kind in turns]


def _report(storm, sendings):
    counts = {
        "sent": Counter(sending.kind for _, sending in sendings),
        "killed": storm.installation.killed,
        "storage": Counter({"outages": len(storm.outages), "seconds": round(sum(storm.outages))}),
        **{name: Counter() for name in ("failures", "answers", "outcome", "model calls", "jobs by attempts")},
    }
    for tenant in storm.tenants:
        for name, flaky in tenant.flaky.items():
            counts["failures"].update({f"{name} {when} its work": times for when, times in flaky.met.items()})
        counts["answers"].update(tenant.answers)
        entries = [*tenant.books.documents(), *tenant.books.documents("credit_note")]
        counts["outcome"].update(
            {
                "bills and notes": len(tenant.post.totals),
                "ERP entries": len(entries),
                "billed calls": len(tenant.model.requests),
                "jobs retried by command": tenant.retried,
            }
        )
        with tenant.office.entered():
            counts["model calls"].update(ModelCall.objects.values_list("status", flat=True))
            counts["jobs by attempts"].update(Dispatch.objects.values_list("attempts", flat=True))
    for title, counted in counts.items():
        print(f"{title:18}{', '.join(f'{name}: {times}' for name, times in counted.most_common())}")


def _judge(tenants, server):
    found = {
        check: [f"{each}: {line}" for each in tenants for line in checks.findings(check, each)]
        for check in checks.CHECKS
    }
    found[checks.nothing_is_stuck] += [] if server.healthy() else ["/healthz reports a part as down"]
    for check, lines in found.items():
        _say(check.__name__.replace("_", " "), lines)
    if any(found.values()):
        return False
    blind = [check.__name__ for check in checks.CHECKS if not checks.notices_damage(check, tenants[0])]
    _say("each check notices the damage that is then done to test it", blind)
    return not blind


def _say(claim, findings):
    print(f"{'FAILED' if findings else 'ok':8}{claim}", *findings[:10], sep="\n          ")
