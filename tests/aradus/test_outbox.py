from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone
from django_q.models import OrmQ

from aradus import locks
from aradus.outbox import events, worker
from aradus.outbox.broker import InTurns, lane
from aradus.outbox.events import Subscriber
from aradus.outbox.models import Dispatch, Event, Queue
from aradus.registry import Registry
from tests.support.office import no_tenant
from tests.support.races import together


@pytest.fixture
def subscribe(monkeypatch, office):
    monkeypatch.setattr(events, "subscribers", Registry())
    return lambda handle, name="listener", **options: events.subscribers.register(
        Subscriber(name, "rang", handle, **options)
    )


def ring(times=1):
    with transaction.atomic():
        for number in range(times):
            events.emit("rang", number=number)


def sweep_later():
    past = timezone.now() - timedelta(hours=1)
    Dispatch.objects.update(next_attempt_at=past)
    with no_tenant():
        worker.sweep()


def fail(payload):
    raise OSError("the disk is full")


def test_an_event_and_its_task_vanish_with_a_failed_change(subscribe):
    subscribe(fail)
    tasks = OrmQ.objects.count()
    with transaction.atomic():
        events.emit("rang")
        assert OrmQ.objects.count() == tasks + 1
        transaction.set_rollback(True)
    assert (Event.objects.count(), Dispatch.objects.count(), OrmQ.objects.count()) == (0, 0, tasks)


def test_one_subscribers_failure_does_not_repeat_anothers_work(office, subscribe):
    heard = []
    subscribe(fail, "failing")
    subscribe(heard.append)
    ring()
    for _ in range(2):
        office.work(failures=True)
        sweep_later()
    assert heard == [{"number": 0}]


def test_a_failing_dispatch_is_given_up_shown_and_can_be_retried(office, subscribe):
    handlers, given_up = [fail], []
    subscribe(lambda payload: handlers[-1](payload), on_give_up=lambda _, cause: given_up.append(cause))
    ring()
    for _ in worker.BACK_OFF:
        office.work(failures=True)
        sweep_later()
    assert given_up == ["OSError: the disk is full"]
    console, address = office.console(), f"/aradus/dispatch/{Dispatch.objects.get().id}/"
    assert b"the disk is full" in console.get("/aradus/dispatch/").content
    assert b"Try again" in console.get(address).content

    handlers.append(bool)
    console.post(f"{address}retry/")
    office.work()
    assert Dispatch.objects.get().status == "done"


def test_attempts_that_kill_the_worker_are_counted(office, subscribe):
    def die(payload):
        raise SystemExit

    subscribe(die)
    ring()
    for _ in worker.BACK_OFF:
        with pytest.raises(SystemExit):
            office.work()
        sweep_later()
    office.work(failures=True)
    assert Dispatch.objects.values_list("status", "cause").get() == ("given_up", worker.KILLED)


def test_the_sweep_finds_a_task_that_was_lost(office, subscribe):
    subscribe(bool)
    ring()
    OrmQ.objects.all().delete()
    long_ago = timezone.now() - 2 * worker.LOST_AFTER
    Dispatch.objects.update(queued_at=long_ago)
    sweep_later()
    assert Dispatch.objects.get().queued_at > long_ago
    assert OrmQ.objects.exists()


def test_organizations_take_turns_and_each_is_served_in_order(database):
    OrmQ.objects.all().delete()
    for queue, task in [*(("fast", each) for each in ("a1", "a2", "a3", "b1", "c1", "c2")), ("slow", "a4")]:
        OrmQ.objects.create(key=lane(queue, task[0]), payload=task, lock=timezone.now())
    OrmQ.objects.filter(payload="a1").update(payload="a1")  # It now lies last on disk.
    broker = InTurns("fast")
    taken = [payload for [(_, payload)] in iter(broker.dequeue, None)]
    assert taken == ["a1", "b1", "c1", "a2", "c2", "a3"]


def test_the_sweep_leaves_work_that_is_under_way(office, subscribe):
    subscribe(bool)
    ring()
    Dispatch.objects.update(queued_at=None, attempts=1)
    with locks.attempt("dispatch", Dispatch.objects.get().id):
        together(office, sweep_later)
    assert office.queued() == []
    sweep_later()
    assert len(office.queued()) == 1


def test_a_backlog_of_slow_work_enters_the_queue_a_few_at_a_time(office, subscribe):
    waiting = []
    subscribe(lambda _: waiting.append(Dispatch.objects.filter(status="pending").count()), queue=Queue.SLOW)
    ring(times=10)
    office.work()
    assert len(waiting) == 10
    assert max(waiting) == events.SLOW_AT_ONCE


@pytest.mark.parametrize(("queue", "kept"), [(Queue.FAST, 1), (Queue.SLOW, 0)])
def test_only_a_quick_job_keeps_the_plans_that_it_repeats(subscribe, office, queue, kept):
    def ask(name):
        with connection.cursor() as cursor:
            for number in range(9):
                cursor.execute(f"SELECT %s::int AS {name}", [number])

    subscribe(lambda payload: ask(f"on_{queue.value}"), queue=queue)
    ring()
    office.work()
    ask(f"on_{queue.value}_afterwards")
    with connection.cursor() as cursor:
        cursor.execute("SELECT FROM pg_prepared_statements WHERE statement ~ %s", [f"AS on_{queue.value}"])
        assert cursor.rowcount == kept


def test_a_job_may_ask_about_more_values_than_postgresql_binds(subscribe, office):
    counts = []
    subscribe(lambda payload: counts.append(Event.objects.filter(topic__in=topics).count()))
    topics = ["rang", "100% 'odd' %s $1", *map(str, range(66_000))]
    ring()
    office.work()
    assert counts == [1]
