"""Two web processes and two clusters on one PostgreSQL and a real S3 server: is each document processed once?

python -m benchmarks.machines [--documents 500] [--weed PATH]

It needs SeaweedFS's `weed`, which conda-forge has as `seaweedfs`. Everything listens on 127.0.0.1 only.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from botocore.exceptions import BotoCoreError, ClientError

from aradus.runtime.home import Home
from aradus.runtime.postgres import PrivatePostgres
from benchmarks.throughput import drained, introduce, invoice, send
from tests.support.machines import ACCESS_KEY, ROLES, SECRET_KEY, Machines, make_bucket
from tests.support.server import eventually

SUPPLIERS = 20
PARTS = ("master", "volume", "filer", "s3")


@contextmanager
def seaweed(program: str, folder: Path) -> Iterator[Any]:
    """Gives a bucket."""
    with ExitStack() as taken:
        ports = {
            f"{part}.port{kind}": taken.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
            for part in PARTS
            for kind in ("", ".grpc")
        }
    keys = [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}]
    folder.mkdir()
    (folder / "s3.json").write_text(
        json.dumps({"identities": [{"name": "aradus", "credentials": keys, "actions": ["Admin"]}]})
    )
    options = ["-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-volume.max=50"]
    options += ["-master.volumeSizeLimitMB=64", "-s3", "-s3.port.iceberg=0", "-s3.config=s3.json"]
    options += [f"-{name}={port}" for name, port in ports.items()]

    def bucket() -> Any:
        with suppress(BotoCoreError, ClientError):
            return make_bucket(f"http://127.0.0.1:{ports['s3.port']}")

    quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([program, "server", *options], cwd=folder, **quiet) as process:
        try:
            yield eventually(bucket, seconds=120)
        finally:
            process.kill()


def check(machines: Machines, documents: int) -> list[str]:
    files = [invoice(n % SUPPLIERS, n // SUPPLIERS) for n in range(SUPPLIERS, documents)]
    with machines.running(workers=2) as clients, ThreadPoolExecutor(2) as threads:
        introduce(clients[0], SUPPLIERS)
        start = time.monotonic()
        # Each file goes to both web processes at about the same time.
        first, second = threads.map(lambda api: [send(api, each) for each in files], clients)
        eventually(lambda: drained(clients[1]), seconds=1200)
        print(
            f"{len(files)} files, after one from each supplier, sent twice: {time.monotonic() - start:.0f} s"
        )
        commands = [("doctor",), ("backup", machines.folder / "backup.zip")]
        ran = [machines.command(*each) for each in commands]
    faults = machines.faults(documents) + [each.stdout + each.stderr for each in ran if each.returncode]
    for name in [name for name in ROLES if "web" not in ROLES[name]]:
        read = sum(line.get("stage") == "Read a file" for line in machines.log(name))
        print(f"{name} read {read} files")
        faults += [] if read else [f"{name} took no part"]
    return faults + ([] if first == second else ["the web processes gave a file different ids"])


def main(documents: int, weed: str) -> None:
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    with tempfile.TemporaryDirectory() as name:
        home = Home((folder := Path(name)) / "database")
        home.path.mkdir()
        with PrivatePostgres(home).joined(), seaweed(weed, folder / "s3") as bucket:
            faults = check(Machines(folder, home, bucket), documents)
    if faults:
        sys.exit("\n".join(faults))
    print(f"{documents} documents were each stored, read and billed once. Doctor and a backup pass.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=500)
    parser.add_argument("--weed", default="weed")
    main(**vars(parser.parse_args()))
