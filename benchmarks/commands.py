"""How long the commands take on a home that `benchmarks.console --home` left, each from a cold start.

python -m benchmarks.commands HOME
"""

import sys
import tempfile
import time

from benchmarks import crowd
from tests.support.server import aradus


def timed(home: str, *command: str) -> None:
    start = time.monotonic()
    run = aradus(*command, ARADUS_HOME=home)
    ending = "".join((run.stderr or run.stdout).splitlines()[-1:]) if run.returncode else ""
    shown = " ".join(each for each in command if each == command[0] or each.startswith("--"))
    print(f"{time.monotonic() - start:7.1f} s  {shown}  {ending}", flush=True)


def main(home: str) -> None:
    with crowd.furnished(home) as (_, api), tempfile.TemporaryDirectory() as folder:
        item = api.get("/v1/extractions?status=done&limit=1").json()["results"][0]["extraction_id"]
        print(f"{crowd.size(home):,} documents")
        for command in (
            ("add_member", "default", "clerk@example.com", "--dry-run"),
            ("trace", "default", item),
            ("evidence_pack", "default", f"{folder}/pack.zip", item),
            ("hold", "default", item, "--reason", "timing", "--dry-run"),
            ("retry", "default", "--dry-run"),
            ("purge", "default", "--dry-run"),
            ("export_bills", "default", folder, "--dry-run"),
            ("export_model_usage",),
            ("drop_orphans", "default", "--dry-run"),
            ("doctor", "--quick"),
            ("export_organization", "default", f"{folder}/export.zip"),
            ("backup", f"{folder}/backup.zip"),
        ):
            timed(home, *command)
        timed(f"{folder}/home", "restore", f"{folder}/backup.zip")


if __name__ == "__main__":
    main(sys.argv[1])
