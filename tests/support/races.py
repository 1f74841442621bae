import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connection


def together(office, *jobs):
    """Runs each job on a connection of its own, all released at once. Returns their results or exceptions."""
    start = threading.Barrier(len(jobs))

    def run(job):
        try:
            with office.entered():
                start.wait()
                return job()
        except Exception as error:
            return error
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


def meet_before(monkeypatch, module, name, *, parties=2):
    """Makes racers wait for each other just before this function, so that they overlap unless a lock parts them."""
    meeting, original = threading.Barrier(parties), getattr(module, name)

    def waiting(*args, **kwargs):
        with contextlib.suppress(threading.BrokenBarrierError):
            meeting.wait(timeout=1)
        return original(*args, **kwargs)

    monkeypatch.setattr(module, name, waiting)
