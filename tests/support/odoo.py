"""A bookkeeper's hands on the real Odoo. They share no code with the connector."""

import base64
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from types import SimpleNamespace

import httpx
import psycopg

from aradus.runtime.home import Home
from pipeline.reading.synthetic.content import BUYER
from tests.support import odoo_server

TYPES = {"bill": "in_invoice", "credit_note": "in_refund", "sales_invoice": "out_invoice"}
USED = (
    "account_payment_register account_partial_reconcile account_payment account_move purchase_order "
    "sale_order res_partner_bank account_fiscal_position product_supplierinfo product_product product_template"
)


@contextmanager
def started(**options):
    with odoo_server.running(**options) as running:
        odoo = Odoo(running)
        odoo.open_the_books()
        yield odoo


class Odoo:
    def __init__(self, running):
        self.running, self.transport = running, "json2"
        headers = {"Authorization": f"bearer {running.key}", "X-Odoo-Database": running.database}
        self.client = httpx.Client(base_url=f"{running.url}/json/2/", headers=headers, timeout=900)

    def call(self, model, method, **named):
        answer = self.client.post(f"{model}/{method}", json=named)
        assert answer.is_success, answer.json()["message"]
        return answer.json()

    def make(self, model, **values):
        return self.call(model, "create", vals_list=[values])[0]

    def write(self, model, record, **values):
        self.call(model, "write", ids=[int(record)], vals=values)

    def rows(self, model, fields="id", **equal):
        domain = [(name, "=", value) for name, value in equal.items()]
        return self.call(model, "search_read", domain=domain, fields=fields.split(), order="id")

    def id_of(self, model, **equal):
        return self.rows(model, **equal)[0]["id"]

    def sql(self, statement):
        host = str(Home(odoo_server.FOLDER / "home").socket_folder)
        with psycopg.connect(host=host, user="odoo", dbname=self.running.database) as connection:
            connection.execute(statement)

    def open_the_books(self):
        pound = self.id_of("res.currency", name="GBP", active=False)
        self.write("res.currency", pound, active=True)
        self.write("res.company", 1, name=BUYER.name, currency_id=pound)
        for tax in self.rows("account.tax", amount=15):
            self.write("account.tax", tax["id"], amount=20, name="20%")
        for code, name in (("5000", "Materials"), ("6100", "Packaging")):
            self.make("account.account", code=code, name=name, account_type="expense")
        self.last_partner = self.make("res.partner", name="Last", active=False)
        self.last_tax = self.rows("account.tax")[-1]["id"]

    def wipe(self):
        self.transport = "json2"
        self.sql("; ".join(f"DELETE FROM {table}" for table in USED.split()))
        self.sql(f"DELETE FROM res_partner WHERE id > {self.last_partner}")
        self.sql(f"DELETE FROM account_tax WHERE id > {self.last_tax}")
        self.write("res.company", 1, tax_calculation_rounding_method="round_globally")

    def connect(self, office):
        from tests.support.standins import connect  # The rest serves a benchmark that loads no Django.

        url, database, key = self.running
        login = {"transport": self.transport, "login": "admin"}
        return connect(office, "odoo", address=url, database=database, key=key, **login)

    def add_supplier(self, name, tax_id=""):
        return str(self.make("res.partner", name=name, vat=tax_id, is_company=True, supplier_rank=1))

    def add_suppliers(self, count):
        """By SQL, since Odoo itself takes minutes for thousands."""
        self.sql(
            "INSERT INTO res_partner (name, complete_name, vat, active, is_company, partner_share, supplier_rank, "
            "customer_rank, type, autopost_bills, write_date) "
            "SELECT name, name, 'DE' || 100000000 + n, true, true, true, 1, 0, 'contact', 'ask', "
            "now() at time zone 'UTC' - interval '1 day' "
            f"FROM generate_series(1, {count}) n, concat(initcap(left(md5(n::text), 9)), ' Trading ', n) name; "
            "UPDATE res_partner SET commercial_partner_id = id WHERE commercial_partner_id IS NULL"
        )

    def rename_supplier(self, supplier, name):
        self.write("res.partner", supplier, name=name)

    def suppliers(self):
        return [
            each["name"] for each in self.rows("res.partner", "name supplier_rank") if each["supplier_rank"]
        ]

    def add_product(self, name, sku):
        return str(self.make("product.product", name=name, default_code=sku, purchase_method="purchase"))

    def add_order(self, supplier, product, quantity, price):
        line = {"product_id": int(product), "product_qty": float(quantity), "price_unit": float(price)}
        order = self.make("purchase.order", partner_id=int(supplier), order_line=[(0, 0, line)])
        self.call("purchase.order", "button_confirm", ids=[order])
        return self.rows("purchase.order", "name", id=order)[0]["name"]

    def receive(self, number, quantity):
        line = self.id_of("purchase.order.line", order_id=self.id_of("purchase.order", name=number))
        self.write("purchase.order.line", line, qty_received=float(quantity))

    def key_bill(self, supplier, number, net, day):
        tax = self.id_of("account.tax", amount=20, type_tax_use="purchase")
        line = {"name": "Keyed by hand", "price_unit": float(net), "tax_ids": [(6, 0, [tax])]}
        line["account_id"] = self.id_of("account.account", code="6100")
        heading = {"partner_id": int(supplier), "ref": number, "invoice_date": str(day)}
        return str(
            self.make("account.move", move_type="in_invoice", invoice_line_ids=[(0, 0, line)], **heading)
        )

    def edit(self, bill, due_on=None, price=None):
        values = {"invoice_date_due": str(due_on)} if due_on else {}
        if price:
            line = self.id_of("account.move.line", move_id=int(bill), display_type="product")
            values["invoice_line_ids"] = [(1, line, {"price_unit": float(price)})]
        self.write("account.move", bill, **values)

    def post(self, bill):
        self.call("account.move", "action_post", ids=[int(bill)])

    def pay(self, bill, **values):
        context = {"active_model": "account.move", "active_ids": [int(bill)]}
        wizard = self.call("account.payment.register", "create", vals_list=[values], context=context)
        self.call("account.payment.register", "action_create_payments", ids=wizard, context=context)

    def delete(self, bill):
        self.call("account.move", "unlink", ids=[int(bill)])

    def documents(self, kind="bill"):
        fields = "ref state amount_total invoice_date_due partner_bank_id narration payment_state"
        return [self._document(each) for each in self.rows("account.move", fields, move_type=TYPES[kind])]

    def _document(self, row):
        fields = "price_subtotal account_id tax_ids quantity purchase_line_id"
        lines = self.rows("account.move.line", fields, move_id=row["id"], display_type="product")
        files = self.rows("ir.attachment", "datas", res_model="account.move", res_id=row["id"])
        return SimpleNamespace(
            id=str(row["id"]),
            number=row["ref"],
            state=row["state"],
            total=Decimal(f"{row['amount_total']:.2f}"),
            due_on=date.fromisoformat(row["invoice_date_due"]),
            amounts=[Decimal(f"{each['price_subtotal']:.2f}") for each in lines],
            accounts=[
                self.rows("account.account", "code", id=each["account_id"][0])[0]["code"] for each in lines
            ],
            files=[base64.b64decode(each["datas"]) for each in files],
            row=row,
            lines=lines,
        )
