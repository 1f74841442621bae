import subprocess
import sys

from tests.support.database import ROOT


def test_nothing_is_lost_or_done_twice_under_every_kind_of_fault():
    arguments = ["--documents=18", "--batch=2", "--long-outage=0", "--seed=2"]
    run = subprocess.run(
        [sys.executable, "-m", "tests.soak", *arguments],
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    for struck in ("worker", "web server", "PostgreSQL", "supervisor", "outages", "its work"):
        assert f"{struck}: " in run.stdout
