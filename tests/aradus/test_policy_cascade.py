from datetime import date
from uuid import uuid4

import pytest

from aradus.policies import cascade, operations
from aradus.policies.cascade import Rule, Scope
from aradus.policies.queries import Policies

ALDER, TODAY = uuid4(), date(2026, 6, 1)
SITUATION = Scope("supplier", ALDER, "invoice", "", "api", "total")


@pytest.mark.parametrize(
    ("rules", "winner"),
    [
        pytest.param([], "default", id="no rule leaves the default"),
        pytest.param(
            [(Scope(counterparty_id=ALDER), {}), (Scope(), {})], 0, id="a counterparty beats the tenant"
        ),
        pytest.param(
            [(Scope(field_path="total"), {}), (Scope(counterparty_id=ALDER), {})], 0, id="a field beats all"
        ),
        pytest.param([(Scope(), {}), (Scope(), {})], 1, id="the later version wins"),
        pytest.param([(Scope(counterparty_id=uuid4()), {})], "default", id="another's rule is ignored"),
        pytest.param(
            [(Scope(), {}), (Scope(), {"effective_from": date(2026, 7, 1)})], 0, id="not yet in force"
        ),
        pytest.param(
            [(Scope(), {}), (Scope(), {"effective_until": date(2026, 5, 1)})], 0, id="no longer in force"
        ),
    ],
)
def test_the_narrowest_rule_in_force_wins(rules, winner):
    versions = [Rule(scope, number, {"by": number}, **dates) for number, (scope, dates) in enumerate(rules)]
    assert cascade.resolve({"by": "default"}, cascade.in_force(versions, TODAY), SITUATION) == {"by": winner}


def test_a_snapshot_keeps_the_rules_that_its_run_saw(office):
    def accepts(snapshot):
        return Policies(snapshot).options("autonomy", Scope())["accept_fields"]

    snapshots = [operations.take_snapshot()]
    for definition in ({"accept_fields": False}, {}):
        operations.set_rule(actor=office.admin, policy_type="autonomy", definition=definition)
        snapshots.append(operations.take_snapshot())
    assert [accepts(each) for each in snapshots] == [True, False, True]
