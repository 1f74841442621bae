"""How long a scrape of /metrics takes among many documents. Only the tables that it reads are filled.

python -m benchmarks.metrics [--documents 100000] [--print]

Each document has three jobs and a model call in this month. 6,000 jobs have just ended, and 5,000 wait.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import httpx
import psycopg

from aradus.runtime.home import Home
from benchmarks import crowd
from benchmarks.throughput import client, introduce
from tests.support.server import Server

JOBS = """
INSERT INTO aradus_dispatch (id, organization_id, event_id, subscriber, queue, status, attempts, cause,
    ended_at, seconds)
SELECT gen_random_uuid(), id, gen_random_uuid(), 'Stage ' || n %% 3, 'slow', %s, %s, '', now() - %s::interval, random()
FROM aradus_organization, generate_series(1, %s) n
"""
CALLS = """
INSERT INTO pipeline_modelcall (id, organization_id, created_at, fingerprint, attempt, purpose, model, prompt_version,
    status, fault, generation_id, tokens_in, tokens_cached, tokens_out, cost, answer)
SELECT gen_random_uuid(), id, now() - random() * (now() - date_trunc('month', now(), 'UTC')), n, 1, '', '', '',
    'completed', '', '', 0, 0, 0, 0.002, to_jsonb(repeat(md5(n::text), 30))
FROM aradus_organization, generate_series(1, %s) n
"""


def fill(superuser: psycopg.Connection, documents: int) -> None:
    superuser.execute("SET session_replication_role = replica")
    columns = dict(superuser.execute(crowd.COLUMNS).fetchall())["pipeline_workitem"]
    names = ", ".join(name for name, _ in columns if name != "id")
    superuser.execute(
        f"INSERT INTO pipeline_workitem (id, {names}) "
        f"SELECT gen_random_uuid(), {names} FROM pipeline_workitem, generate_series(1, {documents})"
    )
    for jobs in (("done", 1, "1 day", 3 * documents), ("held", 0, None, 5000)):
        superuser.execute(JOBS, jobs)
    superuser.execute(CALLS, [documents])
    superuser.execute(JOBS, ("done", 1, "0", 6000))
    superuser.execute("VACUUM ANALYZE")


def measure(home: str, documents: int, show: bool) -> None:
    with Server(ARADUS_HOME=home, ARADUS_METRICS_TOKEN="token") as server:
        introduce(client(server, home), suppliers=1)
        address = str(Home(Path(home).resolve()).socket_folder)
        with psycopg.connect(host=address, user="postgres", dbname="aradus", autocommit=True) as superuser:
            fill(superuser, documents)
        with httpx.Client(headers={"Authorization": "Bearer token"}) as prometheus:
            answers = [prometheus.get(f"{server.url}/metrics").raise_for_status() for _ in range(20)]
    seconds = statistics.median(each.elapsed.total_seconds() for each in answers)
    print(f"{answers[-1].text if show else ''}# a scrape takes {1000 * seconds:.0f} ms (median of 20)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--print", dest="show", action="store_true", help="the metrics too, as for promtool")
    with tempfile.TemporaryDirectory() as folder:
        measure(folder, **vars(parser.parse_args()))
