import os
import subprocess
import sys

BOTH_KILLED = """
import multiprocessing, os, time
from aradus.runtime.children import Child

def body():
    multiprocessing.get_context("fork").Process(target=time.sleep, args=[60]).start()
    os.kill(os.getpid(), 9)

(child := Child("cluster", body)).start()
while child.alive:
    time.sleep(0.01)
os.kill(os.getpid(), 9)
"""


def test_a_killed_childs_descendants_end_with_the_supervisor():
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "aradus.settings"}
    # It returns only when every process that holds the output has ended.
    run = subprocess.run(
        [sys.executable, "-c", BOTH_KILLED], env=environment, capture_output=True, timeout=45
    )
    assert (run.returncode, run.stderr) == (-9, b"")
