from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from settlement.console import actions
from tests.support.bills import approve, pay, typed_bill


@pytest.fixture
def call(offices):
    """Calls the first organization's API, and gives the answer's body."""
    with offices[0].entered():
        offices[0].supplier = offices[0].know_the_usual_parties()
    client = offices[0].api()

    def send(address, body=None, status=200, method="post", **options):
        sent = client.get if body is None else getattr(client, method)
        answer = sent(f"/v1/{address}", body, content_type="application/json", **options)
        assert answer.status_code == status, answer.text
        return answer.json()

    return send


def test_a_program_types_in_approves_credits_and_pays_a_bill(offices, call):
    due = str(date.today() - timedelta(days=31))
    typed = {"counterparty": str(offices[0].supplier.id), "issued_on": "2026-03-16", "currency": "GBP"}
    invoice = {
        **typed,
        "number": "A-1",
        "total": "120.00",
        "tax": "20",
        "due_on": due,
        "lines": [{"amount": "100"}],
    }
    bill = call("bills", invoice, 201)
    at = f"bills/{bill['id']}"
    assert (bill["extraction_id"], bill["revisions"][0]["recorded_by"]) == (None, "Test token")
    assert call("bills", invoice, 409)["code"] == "duplicate"
    assert call("bills", {**invoice, "number": "A-01"}, 409)["code"] == "near_duplicate"
    assert "add up" in call("bills", {**invoice, "total": "130"}, 400)["detail"]
    assert call(at, {**invoice, "number": "A-9"}, method="put")["revision"] == 2

    assert call("to-pay")["results"] == []
    stale = call("bills/approve", {"bills": [{"id": bill["id"], "revision": 1}]})["results"]
    assert [each["code"] for each in stale] == ["stale"]
    assert call(f"{at}/approve", {"revision": 2})["state"] == "approved"
    assert call(f"{at}/hold", {"reason": "Counting"})["to_pay"] == "0.00"
    call(f"{at}/release", {"reason": "Counted"})

    note = call("bills", {**typed, "number": "C-1", "total": "-20"}, 201)
    call(f"adjustments/{note['id']}/apply", {"bill": bill["id"]})
    assert [(each["bill"], each["total"]) for each in call("adjustments")["results"]] == [
        (bill["id"], "20.00")
    ]
    assert [(each["number"], each["balance"]) for each in call("bills")["results"]] == [("A-9", "100.00")]
    assert call("ageing")["results"][0]["buckets"]["days_31_60"] == "100.00"

    parts = [{"due_on": f"2027-0{month}-01", "amount": "50"} for month in (5, 6)]
    assert call(f"{at}/instalments", {"instalments": parts})["to_pay"] == "50.00"
    payment, key = {"amount": "100", "paid_on": "2026-04-01"}, {"headers": {"Idempotency-Key": "k"}}
    paid = call(f"{at}/payments", payment, 201, **key)
    assert call(f"{at}/payments", payment, 201, **key) == paid
    assert call(f"{at}/payments", payment, 409)["code"] == "overpayment"
    assert call("bills?state=paid")["results"][0]["id"] == bill["id"]
    assert call(f"payments/{paid['id']}/reverse", {"reason": "Bounced"})["amount"] == "-100.00"
    assert call(at)["history"][-1]["sentence"] == "reversed the payment of 100.00 GBP: Bounced"
    assert call("bills?state=payed", status=400)["code"] == "invalid"


def test_another_organizations_bill_is_not_found_and_a_viewer_changes_nothing(offices, call):
    with offices[0].entered():
        bill = typed_bill(offices[0])
        payment = pay(offices[0], bill, "10")
    body = {"reason": "x", "amount": "1", "paid_on": "2026-04-01", "revision": 1, "bill": str(bill.id)}
    body |= {"settlement": "card", "instalments": [], "account": "1", "how": "x"}
    verbs = "approve hold dispute reject void release pin payments instalments settlement prepayment set-off merge"
    addresses = [f"/v1/bills/{bill.id}/{verb}" for verb in (*verbs.split(), "verify-account")]
    addresses += [f"/v1/payments/{payment.id}/reverse", f"/v1/adjustments/{bill.id}/apply"]
    for client, status in ((offices[1].api(), 404), (offices[0].api("viewer"), 403)):
        assert {client.post(each, body, "application/json").status_code for each in addresses} == {status}
    pages = [
        f"/settlement/bill/{bill.id}/{each}/"
        for each in ("correct", *(f"do/{name}" for name in actions.ACTIONS))
    ]
    for client, status in ((offices[0].console(), 200), (offices[1].console(), 404)):
        assert {client.get(each).status_code for each in pages} == {status}


def test_lists_take_as_many_queries_for_many_bills_as_for_few(offices, call):
    api, console = offices[0].api(), offices[0].console()
    visits = [(api, f"/v1/{each}") for each in ("bills", "to-pay", "ageing", "adjustments")]
    visits += [(console, each) for each in ("/settlement/bill/", "/approvals/", "/to-pay/", "/ageing/")]
    visits += [(console, each) for each in ("/to-pay/?export=csv", "/ageing/?export=xlsx")]

    def counts(number):
        with offices[0].entered():
            typed_bill(offices[0], f"A-{number}")
            approve(offices[0], typed_bill(offices[0], f"B-{number}"))
            typed_bill(
                offices[0], f"C-{number}", "5", document_type="credit_note", original_number=f"A-{number}"
            )
        for client, address in visits:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(address).status_code == 200
            yield len(queries)

    assert list(counts(1)) == list(counts(2))
