"""A real `aradus serve`, in a process of its own."""

import os
import re
import subprocess
import sys
import time

import httpx

COMMAND = [sys.executable, "-m", "aradus"]


def aradus(*arguments, **environment):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], env=os.environ | environment, capture_output=True, text=True
    )


def eventually(probe, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)
    return found


class Server:
    def __init__(self, *arguments, port=0, stderr=None, **environment):
        command = [*COMMAND, "serve", "--port", str(port), *arguments]
        self.process = subprocess.Popen(
            command, env=os.environ | environment, stdout=subprocess.PIPE, stderr=stderr, text=True
        )
        self.banner = ""
        while "Ctrl-C" not in self.banner:
            line = self.process.stdout.readline()
            assert line, "aradus serve ended before it was ready"
            self.banner += line
        self.url = "".join(re.findall(r"http://127.0.0.1:\d+", self.banner)[:1])

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.communicate(timeout=60)

    def healthy(self):
        try:
            return httpx.get(f"{self.url}/healthz").status_code == 200
        except httpx.TransportError:
            return False
