"""A small older system, as a folder."""

from io import StringIO

from django.core.management import call_command

from pipeline.reading.synthetic.content import BUYER, SUPPLIER
from tests.support.commands import command
from tests.support.office import no_tenant

PARTIES = f"""id,name,tax_id,role,iban
US,{BUYER.name},{BUYER.tax_id},own,
S1,{SUPPLIER.name},{SUPPLIER.tax_id},supplier,{SUPPLIER.bank_account}
"""
BILLS = "id,party,number,date,currency,total,status\n"
EVERYTHING = {
    "orders": "id,number,party,status,date,currency\nO1,PO-4711,S1,open,2026-03-02,GBP\n",
    "order_lines": 'order,description,quantity,price\nO1,"Pallet wrap, clear",20,12.50\n'
    "O1,Double wall cartons,150,1.40\n",
    "shipments": "id,number,mode,shipped,origin,destination,containers,eta,departed\n"
    "H1,MAEU123456789,sea,2026-02-01,Ningbo,Felixstowe,CSQU3054383,2026-03-10,2026-02-02\n",
    "bills": "id,party,number,date,currency,total,tax,status,order\n"
    "B1,S1,INV-900,2026-03-05,GBP,300.00,50.00,paid,PO-4711\nB2,S1,INV-901,2026-03-06,GBP,80.00,,open,\n",
    "bill_lines": 'bill,description,quantity,price,amount\nB1,"Pallet wrap, clear",20,12.50,250.00\n',
    "documents": "id,file,type,bill,shipment\nD1,files\\scan.pdf,invoice,B1,\nD2,files/bl.doc,Bill of lading,,H1\n",
    "totals": "records,currency,count,total,outstanding\npayables,GBP,2,380.00,80.00\norders,GBP,1,460,\n",
}


def maintenance(office, state, *options):
    output = StringIO()
    with no_tenant():
        call_command("maintenance", state, office.organization.slug, *options, stdout=output)
    return output.getvalue()


def migrate(office, folder, *options, **tables):
    """Writes the tables into the folder, with the usual parties unless given, and returns what is printed."""
    for name, content in ({"parties": PARTIES} | tables).items():
        (folder / f"{name}.csv").write_text(content)
    maintenance(office, "on")
    return command("migrate_legacy", office, folder, *options)
