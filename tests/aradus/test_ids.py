import multiprocessing
import time
from itertools import pairwise

from aradus.tenancy.tables import TenantModel
from pipeline.learning import sampling

new_id = TenantModel._meta.get_field("id").get_default


def burst(count):
    return [new_id() for _ in range(count)]


def test_an_id_sorts_after_those_that_another_process_made_in_a_burst():
    with multiprocessing.get_context("fork").Pool(1) as other:
        earlier = other.apply(burst, [20_000])
    time.sleep(0.002)
    assert earlier == sorted(set(earlier))
    assert earlier[-1] < new_id()


def test_forked_workers_do_not_repeat_each_others_random_part():
    new_id()
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as workers:
        first, second = (workers.apply(burst, [5]) for _ in range(2))
    assert not {each.hex[-8:] for each in first} & {each.hex[-8:] for each in second}


def test_ids_made_in_a_row_are_drawn_for_spot_checks_at_random():
    drawn = [sampling.is_drawn(each, 50) for each in burst(2_000)]
    changes = sum(this != following for this, following in pairwise(drawn))
    assert 800 < changes < 1_200
