"""Sound inputs of each kind, for the targets to spoil."""

import csv
import io
import re
import zipfile
from datetime import date, datetime, time, timedelta

from pipeline.reading.synthetic import Paper
from pipeline.reading.synthetic.ubl import to_ubl
from tests.reading.einvoice.specimens import CII, UBL
from tests.support import fuzzing, mail
from tests.support.importing import workbook
from tests.support.order_papers import order_ubl

WAYBILL = """<Waybill xmlns="urn:oasis:names:specification:ubl:schema:xsd:Waybill-2">
<ID>BLUE26004417</ID><IssueDate>2026-03-04</IssueDate><OrderReference><ID>PO-7001</ID></OrderReference>
<ConsignorParty><PartyName><Name>Alder Packaging Ltd</Name></PartyName></ConsignorParty>
<Shipment><GrossWeightMeasure unitCode="KGM">1860.5</GrossWeightMeasure>
<TotalTransportHandlingUnitQuantity>120</TotalTransportHandlingUnitQuantity>
<TransportEquipment><ID>CSQU3054383</ID></TransportEquipment>
<LoadingPortLocation><Name>Ningbo</Name></LoadingPortLocation>
<MaritimeTransport><VesselName>NORTHERN HERON</VesselName></MaritimeTransport></Shipment></Waybill>"""
XML = [UBL.encode(), CII.encode(), WAYBILL.encode(), order_ubl(), to_ubl(Paper()).content]

PAGES = [
    """^Alder Packaging Ltd
    VAT no: GB980780684    ap@alder.test

    ^Invoice
    Bill to:                   Invoice number:   INV-1001
    Marlow Trading Ltd         Invoice date:     4 March 2026
    4 Dock Street              Due date:         03/04/2026
                               Terms:            2/10 net 30

    Item    Description       Quantity    Unit price    VAT     Amount
    W-1     Pallet wrap       20          14.50         20%     290.00
    C-2     Cartons           200         0.85          20%     170.00

                                          Subtotal              460.00
                                          VAT 20%               92.00
                                          Total GBP             552.00
    IBAN: GB82 WEST 1234 5698 7654 32""",
    """^Bill of lading
    Shipper                            B/L no
    Ningbo Harbour Tools Co., Ltd.     BLUE26004417
    Consignee                          Vessel and voyage
    Northwind Trading Ltd              NORTHERN HERON 042W
    Port of loading                    Port of discharge
    Ningbo                             Felixstowe

    Container no    Packages       Description     Gross weight    Measurement
    CSQU3054383     120 cartons    Claw hammers    1,860.50 KGS    12.400 CBM
    MSKU9070323     30 cartons     Saws            410.00 LBS      3.100 CBM

    Shipped on board: 2026-03-04       Free time: 14 days""",
]

_CODES = "code,name,rate,company,active\n5000,Goods,20,Marlow Trading Ltd,yes\n5010,Freight,7.5,,no"
TABLES = {
    **dict.fromkeys(("ledger_accounts", "tax_codes", "cost_centres"), _CODES),
    "payments": """bill,amount,paid_on,supplier,bill_date,currency,method,reference
INV-1001,100.50,2026-04-01,Alder Packaging Ltd,,GBP,transfer,Run 1
INV-1001,20.00,2026-04-17,,,,,Run 2""",
    "exchange_rates": "date,from,to,rate\n2026-03-04,USD,GBP,0.7912\n2026-03-17,EUR,GBP,0.85",
    "orders": """number,issued_on,seller,buyer,description,sku,quantity,unit,unit_price,per,amount,currency,line
PO-8,2026-03-17,Alder Packaging Ltd,Marlow Trading Ltd,Café wrap,W-1,1200,roll,14.50,1,17400.00,GBP,1
PO-8,2026-03-17,Alder Packaging Ltd,Marlow Trading Ltd,Cartons,00452,200,pcs,85.00,100,,GBP,2""",
    "receipts": """number,issued_on,order_number,seller,description,sku,quantity,unit
GR-1,2026-03-20,PO-7001,Alder Packaging Ltd,Café wrap,W-1,20,roll
GR-1,2026-03-20,PO-7001,Alder Packaging Ltd,Cartons,00452,1200.5,pcs""",
    "parties": """name,country,tax_id,role,address,terms,bank_account,contact,email,phone
Möller Folien GmbH,DE,DE136695976,supplier,Weg 1,Net 30,DE89370400440532013000,Kim,kim@folien.test,040 123
Havenhandel BV,NL,NL004495445B01,customer,,,,,,""",
    "products": """name,sku,unit,barcode,hs_code,pack_unit,pack_size
Café wrap,W-1,roll,4006381333931,391910,box,12
Cartons,00452,pcs,,,pallet,1200.5""",
    "aliases": """alias,means,kind,counterparty,effective_from,effective_until
Älder,Alder Packaging Ltd,party,,2026-01-15,2026-12-31
Alder Pack,Alder Packaging Ltd,party,,,""",
    "statement": """number,date,amount,outstanding,currency,type
INV-1001,2026-03-17,552.00,552.00,GBP,Invoice
CN-7,2026-03-20,-1200.50,0.00,GBP,Credit note""",
    "order document": """PO Number,Order date,Customer,SKU,Description,Quantity,Unit price,Amount,Currency
PO-9,2026-03-04,Müller Stores Ltd,A-1,Glue,1200,1.25,1500.00,EUR
PO-9,2026-03-04,Müller Stores Ltd,00452,Café wrap,3,1000.10,3000.30,EUR""",
}
CELLS = [1e308, 1e-308, -0.0, 10**15, True, date.max, datetime(1900, 1, 1), time(12), timedelta(days=10**6)]


def table(random, text):
    """As CSV or as a workbook, whose cells, markup or bytes are spoiled."""
    rows = fuzzing.spoiled_rows(random, csv.reader(text.splitlines()))
    if random.random() < 0.6:
        csv.writer(file := io.StringIO(), delimiter=random.choice(",;\t")).writerows(rows)
        content = file.getvalue().encode(random.choice(["utf-8", "utf-8", "utf-16"]), "surrogatepass")
    else:
        rows = [[re.sub("[\0\ud800-\udfff]", "", cell) for cell in row] for row in rows]
        rows[-1][random.randrange(len(rows[-1]))] = random.choice(CELLS)
        content = workbook(Sheet=rows)
        if random.random() < 0.5:
            content = _with_spoiled_markup(random, content)
    return fuzzing.spoiled_bytes(random, content) if random.random() < 0.15 else content


def _with_spoiled_markup(random, content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = random.choice(["xl/worksheets/sheet1.xml"] * 3 + ["xl/styles.xml", "xl/workbook.xml"])
    text = fuzzing.spoiled_text(random, parts[name].decode(), r'\d+(?=["<])')
    return mail.archive(*(parts | {name: text.encode(errors="replace")}).items())


def message(random):
    """Mail with every kind of parcel in it, of which one parcel's bytes or the headers are spoiled."""
    paper = (random.choice(["a.xml", "Größe.xml"]), WAYBILL.encode())
    name, make = random.choice([("a.zip", mail.archive), ("a.msg", mail.msg), ("winmail.dat", mail.winmail)])
    parcel = make(paper) if random.random() < 0.4 else fuzzing.spoiled_bytes(random, make(paper))
    forwarded = ("a.eml", mail.letter(paper, subject="Fwd: Grüße"), "message/rfc822")
    files = random.choice([[(name, parcel)], [forwarded], []])
    markup = random.choice(["", "<table><tr><td>Invoice 7</td><td width=9>Total 12.00 EUR</td></table>"])
    text = mail.letter(*files, markup=markup).decode("latin-1")
    text = re.sub(
        r"={15}\d+==", lambda found: f"part{text.index(found[0])}", text
    )  # They differ at each run.
    words = r'(?<=[:;,] )[^\r;]+|(?<==")[^"]+|(?<==\?)[\w-]+|(?<=[>=])\w+(?=[ <>])'
    return fuzzing.spoiled_text(random, text, words).encode(
        errors=random.choice(["surrogatepass", "replace"])
    )


def bodies(ids):
    """Calls that the API takes, for an office with these records."""
    party, bill, day = str(ids["party"]), f"bills/{ids['bill']}", "2026-03-04"
    line = {"description": "Wrap", "quantity": "2", "unit_price": "5.00", "amount": "10.00"}
    paper = {"counterparty": party, "number": "N-9", "issued_on": day, "currency": "GBP", "lines": [line]}
    quote = {"forwarder": party, "number": "Q-9", "currency": "GBP", "valid_until": day, "transit_days": "30"}
    cargo = {"containers": "2", "weight_kg": "900", "volume_m3": "3"}
    box = {"container_numbers": ["CSQU3054383"], "gross_weight_kg": "900", "shipped_on": day}
    corrections = {"total": "10.00", "due_date": day, "line_items": [line]}
    return [
        (
            "orders",
            paper | {"tax": "2.00", "discount": "1.00", "lines": [line | {"price_base_quantity": "1"}]},
        ),
        ("goods-receipts", paper | {"refers_to": "PO-4711"}),
        ("bills", paper | {"total": "10.00", "tax": "0", "due_on": day, "payment_terms": "Net 30"}),
        (f"{bill}/payments", {"amount": "5.00", "paid_on": day, "reference": "R", "allow_overpayment": True}),
        (f"{bill}/instalments", {"instalments": [{"due_on": day, "amount": "551.00"}]}),
        (f"extractions/{ids['workitem']}/review", {"reviewer": "Kim", "corrections": corrections}),
        ("freight-quotes", quote | {"charges": [line | {"basis": "container"}]}),
        (
            "freight-requests",
            cargo | {"origin": "Ningbo", "destination": "Hull", "currency": "GBP", "ready_on": day},
        ),
        ("exchange-rates", {"day": day, "base": "EUR", "currency": "GBP", "rate": "0.85"}),
        ("shipments", box | {"mode": "sea", "bl_number": "BL-9", "order_numbers": ["PO-4711"]}),
        (f"shipments/{ids['shipment']}/tracking", {"fact": "departed", "value": day}),
        ("aliases", {"kind": "party", "text": "Älder", "means": party, "effective_until": day}),
        ("products", {"name": "Tape", "unit": "roll", "packs": {"box": "12"}, "barcodes": ["4006381333931"]}),
    ]
