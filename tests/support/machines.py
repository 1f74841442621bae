"""Two web processes and two clusters, each with a home of its own, that share only PostgreSQL and a bucket."""

import json
import secrets
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from urllib.parse import quote

import boto3
import httpx
import psycopg

from aradus.runtime import roles
from aradus.runtime.postgres import PrivatePostgres
from tests.support.server import Server, aradus

QUEUES = ("fast", "slow", "outside")
ROLES = {"web 1": ("web",), "web 2": ("web",), "workers 1": QUEUES, "workers 2": QUEUES}
ACCESS_KEY, SECRET_KEY, REGION, BUCKET = "test", "test-secret", "us-east-1", "papers"
ONE_FOR_EACH = {
    "files": "intake_artifact",
    "work items": "pipeline_workitem WHERE delivery_id IS NOT NULL",  # A spot check has an item too.
    "readings": "pipeline_stageexecution WHERE stage = 'read'",
    "documents": "pipeline_document",
    "bills": "settlement_bill",
    "revisions": "settlement_revision",
}


def make_bucket(endpoint):
    keys = {"aws_access_key_id": ACCESS_KEY, "aws_secret_access_key": SECRET_KEY}
    return boto3.resource("s3", endpoint_url=endpoint, region_name=REGION, **keys).create_bucket(
        Bucket=BUCKET
    )


class Machines:
    def __init__(self, folder, database_home, bucket):
        self.folder, self.bucket, self.servers = folder, bucket, {}
        with PrivatePostgres(database_home).connect() as superuser:
            roles.prepare(superuser, "shared")
        address = f"{quote(str(database_home.socket_folder), safe='')}/shared"
        self.shared = {
            "DATABASE_URL": f"postgresql://shared_runtime@{address}",
            "DATABASE_OWNER_URL": f"postgresql://shared_owner@{address}",
            "ARADUS_SECRET_KEY": secrets.token_urlsafe(50),
            "ARADUS_METRICS_TOKEN": secrets.token_urlsafe(),
            "ARADUS_LOG_LEVEL": "info",
            "ARADUS_S3_BUCKET": BUCKET,
            "ARADUS_S3_ENDPOINT": bucket.meta.client.meta.endpoint_url,
            "AWS_ACCESS_KEY_ID": ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
            "AWS_DEFAULT_REGION": REGION,
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def environment(self, name):
        (temporary := self.folder / name / "tmp").mkdir(parents=True, exist_ok=True)
        return self.shared | {"ARADUS_HOME": str(temporary.parent), "TMPDIR": str(temporary)}

    def command(self, *arguments, **changes):
        return aradus(*arguments, **self.environment("support") | changes)

    @contextmanager
    def running(self, workers):
        """They start together on an empty database. Gives a client for each web process."""

        def start(name):
            with open(self.folder / f"{name}.log", "w") as log:
                arguments = ["--workers", str(workers), "--role", *ROLES[name]]
                self.servers[name] = stack.enter_context(
                    Server(*arguments, stderr=log, **self.environment(name))
                )

        with ExitStack() as stack:
            with ThreadPoolExecutor(len(ROLES)) as threads:
                list(threads.map(start, ROLES))
            self.token = self.command("create_token", "default").stdout.split()[-1]
            headers = {"Authorization": f"Bearer {self.token}"}
            yield [
                stack.enter_context(httpx.Client(base_url=server.url, headers=headers, timeout=60))
                for server in self.servers.values()
                if server.url
            ]

    def log(self, name):
        return [json.loads(line) for line in (self.folder / f"{name}.log").read_text().splitlines()]

    def count(self, rows):
        with psycopg.connect(self.shared["DATABASE_OWNER_URL"]) as owner:
            return owner.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]

    def faults(self, documents):
        """Whatever shows that a document was not processed exactly once, or that a machine had trouble."""
        counts = {name: self.count(rows) for name, rows in ONE_FOR_EACH.items()}
        counts["originals in the bucket"] = sum(
            "/originals/" in each.key for each in self.bucket.objects.all()
        )
        found = [f"{count} {name}" for name, count in counts.items() if count != documents]
        if again := self.count("aradus_dispatch WHERE attempts > 1 OR status = 'given_up'"):
            found.append(f"{again} jobs took more than one attempt")
        lines = [line for name in ROLES for line in self.log(name)]
        runs = Counter(line["dispatch"] for line in lines if "dispatch" in line)
        found += [f"job {dispatch} ran {times} times" for dispatch, times in runs.items() if times > 1]
        found += [str(line) for line in lines if line["level"] != "INFO"]
        homes = [self.folder / name for name in ROLES]
        return found + [f"{each} was kept" for home in homes for each in home.rglob("*") if each.is_file()]
