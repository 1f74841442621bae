"""What Aradus adds to a Django-Q cluster."""

import multiprocessing
from queue import SimpleQueue

import pytest
from django_q.conf import Conf
from django_q.models import OrmQ
from django_q.signals import post_execute_in_worker
from django_q.signing import SignedPackage
from django_q.worker import worker

from aradus.outbox.models import Queue
from aradus.runtime import clusters


def results_of(*named_functions):
    """Django-Q's own loop, until the tasks or the worker come to an end."""
    workers, tasks, results = clusters.Workers(Queue.SLOW, 1), SimpleQueue(), SimpleQueue()
    for name, function in named_functions:
        tasks.put({"name": name, "func": function, "args": (), "kwargs": {}})
    tasks.put("STOP")
    post_execute_in_worker.connect(workers._on_finish)
    worker(tasks, results, multiprocessing.Value("f", -1), None)
    post_execute_in_worker.disconnect(workers._on_finish)
    return [results.get()["result"] for _ in range(results.qsize())]


@pytest.fixture(autouse=True)
def without_a_limit(database, monkeypatch):
    monkeypatch.setattr(Conf, "MAX_RSS", None)


def test_a_clusters_chores_are_not_offered_to_other_machines():
    before, broker = OrmQ.objects.count(), clusters.Broker(Queue.FAST)
    chores = [SignedPackage.loads(broker.dequeue()[0][1])["func"] for _ in clusters.UPKEEP]
    assert chores == list(clusters.UPKEEP)
    assert OrmQ.objects.count() == before


def test_a_task_that_fails_outside_its_job_leaves_django_q_only_the_stack():
    def leak():
        raise ValueError("Alder owes 552.00")

    (result,) = results_of(("job", leak))
    assert result.endswith("in leak\nValueError")
    assert "Alder" not in result


@pytest.mark.parametrize(
    ("heavy_bytes", "rested_after", "done"),
    [
        pytest.param(1, 0, 3, id="heavy and rested"),
        pytest.param(1, 60, 4, id="just had a job"),
        pytest.param(10**12, 0, 4, id="light"),
    ],
)
def test_a_worker_that_has_grown_makes_way_once_it_is_idle(monkeypatch, heavy_bytes, rested_after, done):
    monkeypatch.setattr(clusters, "HEAVY_BYTES", heavy_bytes)
    monkeypatch.setattr(clusters, "RESTED_AFTER", rested_after)
    chore = (clusters.CHORE, clusters.ping)
    assert len(results_of(chore, ("job", clusters.ping), chore, chore)) == done
