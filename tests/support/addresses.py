"""Every address that Aradus answers, filled in with the records of one office."""

import re
from decimal import Decimal
from itertools import product

from django.apps import apps
from django.urls import get_resolver

from aradus.connectors.kinds import connectors
from aradus.outbox.models import Dispatch
from aradus.policies.types import policy_types
from aradus.records.models import BusinessObject
from aradus.records.operations import insert
from aradus.tenancy import members
from identity.operations import accounts, contacts, products, teaching, vessels
from logistics.shipments import operations as shipments
from logistics.shipments.models import ComplianceRecord
from pipeline.catalog import operations as catalog
from pipeline.channels import messages
from pipeline.retention import holds
from settlement.approvals import limits
from settlement.budgets import planning
from settlement.coding import chart
from settlement.console.actions import ACTIONS
from settlement.models import Bill
from tests.support import freight
from tests.support.bills import correct, pay, typed_bill
from tests.support.importing import imported
from tests.support.mail import letter
from tests.support.office import pdf
from tests.support.orders import WRAP, order, receipt
from tests.support.standins import connect

PARAMETER = re.compile(r"([\w-]+)/<uuid:\w+>|<\w+:(\w+)>")


def routes(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(each.pattern).replace(r"^export\.(csv|xlsx)$", "export.csv")
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, route)
        elif "(?P<" not in route:
            yield f"/{route}"


def newest(label, **filters):
    return apps.get_model(label).objects.filter(**filters).latest("id")


def furnish(office, name):
    """One record of each kind, called `name` where it has one. Keyed by the words before its id in an address."""
    by = {"actor": office.admin}
    item = office.accept_all(office.take_in(pdf(), f"{name}.pdf"))
    correct(office, item, payment_terms=name)
    bill = Bill.objects.get()
    party = bill.counterparty
    typed_bill(office, name, document_type="credit_note")
    chart.save_code(**by, kind="account", code="5000", name=name, rate=None)
    budget = planning.save_budget(**by, name=name, currency="GBP")
    limits.set_limit(**by, user=office.membership.user, amount=Decimal(9000), currency="GBP")
    members.invite(**by, email="guest@example.com", role="viewer")
    imported(office, "parties", f"name\n{name}")
    catalog.save_field(**by, type_name="invoice", entered={"title": "Site", "kind": "text", "labels": "Site"})
    messages.store_mail(letter(subject=name), by="Mail")
    office.work()
    office.api()
    Dispatch.objects.filter(id=newest("aradus.Dispatch").id).update(status="given_up", cause=name)
    spare = shipments.type_in(**by, mode="air", bl_number="AW-1")
    layout = apps.get_model("pipeline.Layout").objects.get()
    erp = connect(office, "odoo", name=name, address="http://127.0.0.1", database="d", key="k").integration
    erp_company = erp.companies.create(remote_id="1", name=name, price_places=2, quantity_places=2)
    rows = {
        "integrations": erp,
        "export-batches": apps.get_model("erp.ExportBatch").objects.create(
            number=1, suffix="csv", bills=0, content=name.encode(), **office.admin.signature
        ),
        "companies": erp_company,
        "legacyrow": apps.get_model("erp.Migration")
        .objects.create(paused_at=item.created_at)
        .rows.create(
            table="bills", legacy_id=name, status="open", counts_as="payables", cells=[{"party": name}]
        ),
        "links": erp_company.links.create(kind="supplier", record_id=party.id, remote_id="1"),
        "workitem extractions": item,
        "documents": item.document,
        "tasks": item.tasks.first(),
        "proposals": newest("pipeline.Proposal", subject="total"),
        "decisions": newest("pipeline.Decision", proposal__subject="line_items"),
        "bill bills coding": bill,
        "order orders": order(office, lines=[WRAP | {"description": name}], supplier=party),
        "goods-receipts": receipt(office, name, supplier=party),
        **{f"{kind}s": order(office, name, kind=kind, supplier=party) for kind in ("quote", "request")},
        "adjustments": newest("settlement.Bill"),
        "payments": pay(office, bill, "1", reference=name),
        "party parties": party,
        "contacts": contacts.save_contact(**by, contact=party.contacts.model(party=party), name=name),
        "accounts bank-accounts": accounts.enter_bank_account(
            **by, party=party, number="NL91ABNA0417164300", note=name
        ),
        "product products": products.save_product(**by, name=name),
        "alias aliases": teaching.enter_alias(**by, kind="party", text=f"{name} too", means=str(party.id)),
        "vessel vessels": vessels.save_vessel(**by, imo="9074729", name=name),
        "budget budgets": budget,
        "lines": planning.save_line(**by, budget=budget, description=name, planned=Decimal(5)),
        "code": newest("settlement.Code"),
        "codingrule": chart.save_rule(
            **by, entity=None, contains=name, account="5000", tax_code="", cost_centre=""
        ),
        "approval-limits": newest("settlement.ApprovalLimit"),
        "layout": layout,
        "pause": apps.get_model("pipeline.Pause").objects.create(
            document_type="invoice", field="total", audited=9, wrong=9
        ),
        "shipment shipments": shipments.type_in(**by, mode="sea", bl_number="BL-1", shipper_name=name),
        "compliancerecord": insert(ComplianceRecord(kind="certificate_of_origin", key="1", number=name)),
        "connections": connect(office, "idle", name=name),
        "hold": holds.place(**by, subject=BusinessObject.objects.get(id=spare.id), reason=name),
        "record": bill,
        "message": newest("intake.Message"),
        "attachments": newest("pipeline.Attachment"),
        "modelcall": apps.get_model("pipeline.ModelCall").objects.create(attempt=1, model=name, item=item),
        "import": newest("aradus.Import"),
        "membership": office.member("viewer", name),
        "invitations": newest("aradus.Invitation"),
        "tokens": newest("aradus.ApiToken"),
        "dispatch": newest("aradus.Dispatch", status="given_up"),
        "freightrequest freight-requests": freight.request(office, origin=name),
        "freightquote freight-quotes": (quote := freight.quote(office, name, forwarder=party)),
        "booking bookings": freight.book(office, quote, number=""),
        "exchangerate exchange-rates": freight.rate(office, "0.8"),
    }
    return {word: row.pk for words, row in rows.items() for word in words.split()}


def filled(route, ids):
    """The addresses that a route stands for."""
    names = {
        "policies/search": ["counterparty_id"],
        "policies": [each.name for each in policy_types],
        "settlement": ACTIONS,
    }
    words = {
        "name": next((each for start, each in names.items() if route.startswith(f"/{start}")), ["invoice"]),
        "connector": [each.name for each in connectors],
        "field": ["site"],
        "subject": ["supplier"],
        "kind": ["shipment"],
        "schema_id": ["invoice_v4"],
    }
    choices = [
        [f"{before}/{ids[before]}"] if before else words.get(name, ["1"])
        for before, name in PARAMETER.findall(route)
    ]
    return [PARAMETER.sub("{}", route).format(*values) for values in product(*choices)]
