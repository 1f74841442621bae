"""What comes from the ERP. Every test runs against each ERP."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.urls import reverse
from django.utils import timezone

from aradus.errors import Conflict
from aradus.tenancy.actors import Actor, ActorType
from commercial import queries as commercial
from erp import running
from erp.models import Command, Integration
from erp.pulling import sweep
from identity import queries as identity
from identity.models import Product
from identity.operations import products
from settlement.coding.queries import Coder, codes_of
from settlement.costing import posting
from settlement.models import Bill
from settlement.recording import merging
from tests.support.bills import approve, fresh, pay, typed_bill
from tests.support.office import pdf
from tests.support.orders import bill_for, receipt

TODAY = timezone.localdate()


def test_connecting_is_all_the_set_up_that_an_invoice_needs(synced, remote):
    item = synced.office.take_in(pdf())
    assert synced.office.questions(item) == []
    assert {"5000", "6100"} <= {each.code for each in codes_of(synced.company.entity_id)}
    remote.rename_supplier(synced.supplier, "Alder Group Ltd")
    synced.sync()
    assert Bill.objects.get().counterparty.name == "Alder Group Ltd"


@pytest.mark.parametrize(("adopts", "status"), [(True, "in_step"), (False, "failed")])
def test_a_product_with_the_same_sku_is_adopted_if_the_contract_says_so(unconnected, remote, adopts, status):
    synced = unconnected.connect(adopt_skus=adopts)
    products.save_product(**synced.by, name="Wrap", sku="PW-1")
    theirs = remote.add_product("Pallet wrap", "PW-1")
    synced.sync()
    assert (synced.company.links.get(kind="product", remote_id=theirs).status, Product.objects.count()) == (
        status,
        1,
    )


def test_the_console_offers_no_payment_that_it_would_refuse(unconnected):
    synced = unconnected.connect(Integration.Mode.DRY_RUN)
    bill, client = synced.approved(), synced.office.console()
    pages = [reverse("admin:settlement_bill_change", args=[bill.id]), reverse("to_pay")]
    assert all("Record a payment" in client.get(each).text for each in pages)
    synced.set_mode(Integration.Mode.LIVE)
    assert not any("Record a payment" in client.get(each).text for each in pages)


def test_a_payment_comes_back_once_and_cannot_be_recorded_here(synced, remote):
    bill = synced.sent()
    with pytest.raises(Conflict, match="keeps the payments"):
        pay(synced.office, bill, "552")
    assert list(posting.unposted(TODAY)) == [bill]
    remote.post(draft := remote.documents()[0].id)
    synced.sync()
    assert (fresh(bill).state, list(posting.unposted(TODAY))) == ("approved", [])
    remote.pay(draft)
    for _ in range(2):
        synced.sync()
    assert (fresh(bill).state, [each.amount for each in bill.payments.all()]) == ("paid", [552])


def test_a_payment_that_was_recorded_before_connecting_is_not_counted_twice(unconnected, remote):
    synced = unconnected.connect("dry_run")
    bill = synced.approved()
    pay(synced.office, bill, "552")
    remote.post(keyed := remote.key_bill(synced.supplier, "INV-1001", Decimal(460), bill.issued_on))
    remote.pay(keyed)
    synced.set_mode("live")
    synced.sync()
    assert (fresh(bill).balance, bill.payments.count(), len(remote.documents())) == (0, 1, 1)


def test_bills_that_were_keyed_there_give_duplicates_and_coding_and_are_never_sent(unconnected, remote):
    for number, age in (("OLD-1", 800), ("K-1", 70), ("K-2", 40)):
        remote.post(
            keyed := remote.key_bill(unconnected.supplier, number, Decimal(age), TODAY - timedelta(age))
        )
        remote.pay(keyed)
    synced = unconnected.connect()
    draft = remote.key_bill(synced.supplier, "K-3", Decimal(100), TODAY)
    synced.sync()
    assert dict(Bill.objects.values_list("number", "state")) == {
        "K-1": "paid",
        "K-2": "paid",
        "K-3": "recorded",
    }
    with pytest.raises(Conflict, match="already recorded"):
        typed_bill(synced.office, "k 2", "48", invoice_date=TODAY)
    coder = Coder(typed_bill(synced.office, "K-4", "12", tax=Decimal(2)))
    assert coder.coding(coder.parts[0]).shares[0].account.code == "6100"
    remote.edit(draft, price=Decimal(200))
    synced.sync()
    assert approve(synced.office, Bill.objects.get(number="K-3")).total == 240
    remote.delete(draft)
    synced.sync()
    assert (Bill.objects.get(number="K-3").state, Command.objects.count(), synced.asked()) == ("void", 0, [])


def test_what_was_imported_or_marked_as_posted_is_never_sent(synced, remote):
    importer = Actor(ActorType.IMPORT, "An import", "admin")
    approve(synced.office, typed_bill(synced.office, "I-1", "120", actor=importer))
    posting.mark_posted(**synced.by, bill=approve(synced.office, typed_bill(synced.office)), posted_on=TODAY)
    synced.sync()
    assert (remote.documents(), Command.objects.count()) == ([], 0)


def test_ours_is_held_when_the_erp_has_it_under_another_number_and_merging_adopts_that(synced, remote):
    bill = synced.approved()
    remote.key_bill(synced.supplier, "1001", Decimal(460), bill.issued_on)
    synced.sync()
    assert (fresh(bill).state, len(remote.documents())) == ("on_hold", 1)
    merging.merge(**synced.by, bill=bill, other=Bill.objects.get(number="1001"))
    synced.sync()
    assert len(remote.documents()) == 1


def test_an_order_and_its_receipts_come_in_and_goods_recorded_on_both_sides_count_once(synced, remote):
    number = remote.add_order(
        synced.supplier, remote.add_product("Pallet wrap", "PW-1"), 20, Decimal("12.50")
    )
    remote.receive(number, 8)
    synced.sync()
    order = commercial.numbered(number).get()
    (line,) = order.lines.all()
    assert (line.product.sku, line.quantity, line.amount, commercial.received([line])) == (
        "PW-1",
        20,
        250,
        {line.id: 8},
    )
    goods = {"description": line.description, "sku": "PW-1", "quantity": "20", "unit_price": "12.50"}
    receipt(synced.office, lines=[goods | {"quantity": "8"}], of=number, issued_on=TODAY)
    synced.office.work()
    assert commercial.received([line]) == {line.id: 8}
    remote.receive(number, 20)
    synced.sync()
    bill = bill_for(synced.office, lines=[goods], order_number=number, tax=Decimal(50), invoice_date=TODAY)
    assert (commercial.received([line]), bill.match) == ({line.id: 20}, "matched")


def test_a_pull_goes_on_where_its_turn_ended_and_a_quiet_sweep_costs_the_same_for_any_number(
    synced, remote, requests, monkeypatch
):
    def cost_of_a_quiet_sweep():
        synced.sync()
        requests.clear()
        synced.sync()
        return len(requests)

    monkeypatch.setattr(sweep, "OVERLAP", timedelta(seconds=-5))
    few = cost_of_a_quiet_sweep()
    remote.add_suppliers(2100)
    type(synced.company).objects.update(marks={})
    with monkeypatch.context() as patch:
        patch.setattr(running, "TURN", 0)
        synced.sync()
    assert identity.parties().filter(is_own=False).count() == 2101
    assert cost_of_a_quiet_sweep() == few
