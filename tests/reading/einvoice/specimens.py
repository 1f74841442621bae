"""One invoice, written in each syntax and printed on a page."""

import pymupdf

from pipeline.reading import reader
from pipeline.reading.inputs import open_file

UBL = """<?xml version="1.0" encoding="UTF-8"?>
<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"
  xmlns:a="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
  xmlns:b="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
<b:ID>RE-5120</b:ID><b:IssueDate>2026-03-17</b:IssueDate><b:DueDate>2026-04-16</b:DueDate>
<b:InvoiceTypeCode>380</b:InvoiceTypeCode><b:DocumentCurrencyCode>EUR</b:DocumentCurrencyCode>
<a:InvoicePeriod><b:StartDate>2026-02-01</b:StartDate><b:EndDate>2026-02-28</b:EndDate></a:InvoicePeriod>
<a:OrderReference><b:ID>PO-881</b:ID></a:OrderReference>
<a:DespatchDocumentReference><b:ID>LS-4402</b:ID></a:DespatchDocumentReference>
<a:AccountingSupplierParty><a:Party><a:PartyName><b:Name>Möller</b:Name></a:PartyName>
  <a:PartyTaxScheme><b:CompanyID>21/815/08150</b:CompanyID><a:TaxScheme><b:ID>FC</b:ID></a:TaxScheme>
  </a:PartyTaxScheme>
  <a:PartyTaxScheme><b:CompanyID>DE 136695976</b:CompanyID><a:TaxScheme><b:ID>VAT</b:ID></a:TaxScheme>
  </a:PartyTaxScheme>
  <a:PartyLegalEntity><b:RegistrationName>Möller Folien GmbH</b:RegistrationName></a:PartyLegalEntity>
</a:Party></a:AccountingSupplierParty>
<a:AccountingCustomerParty><a:Party><a:PartyIdentification><b:ID>K-7731</b:ID></a:PartyIdentification>
  <a:PartyTaxScheme><b:CompanyID>NL004495445B01</b:CompanyID></a:PartyTaxScheme>
  <a:PartyLegalEntity><b:RegistrationName>Havenhandel BV</b:RegistrationName></a:PartyLegalEntity>
</a:Party></a:AccountingCustomerParty>
<a:PaymentMeans><b:PaymentMeansCode>58</b:PaymentMeansCode><b:PaymentID>RF18539007547034</b:PaymentID>
  <a:PayeeFinancialAccount><b:ID>DE89 3704 0044 0532 0130 00</b:ID></a:PayeeFinancialAccount></a:PaymentMeans>
<a:PaymentTerms><b:Note>30 days net</b:Note></a:PaymentTerms>
<a:TaxTotal><b:TaxAmount currencyID="SEK">2100</b:TaxAmount></a:TaxTotal>
<a:TaxTotal><b:TaxAmount currencyID="EUR">190</b:TaxAmount>
  <a:TaxSubtotal><b:TaxableAmount>1000</b:TaxableAmount><b:TaxAmount>190</b:TaxAmount>
  <a:TaxCategory><b:ID>S</b:ID><b:Percent>19</b:Percent></a:TaxCategory></a:TaxSubtotal></a:TaxTotal>
<a:LegalMonetaryTotal><b:TaxExclusiveAmount>1000</b:TaxExclusiveAmount>
  <b:TaxInclusiveAmount>1190</b:TaxInclusiveAmount><b:AllowanceTotalAmount>25</b:AllowanceTotalAmount>
  <b:ChargeTotalAmount>45</b:ChargeTotalAmount><b:PrepaidAmount>200</b:PrepaidAmount>
  <b:PayableAmount>990</b:PayableAmount></a:LegalMonetaryTotal>
<a:InvoiceLine><b:InvoicedQuantity unitCode="MTR">4000</b:InvoicedQuantity>
  <b:LineExtensionAmount>980</b:LineExtensionAmount>
  <a:AllowanceCharge><b:ChargeIndicator>false</b:ChargeIndicator><b:Amount>20</b:Amount></a:AllowanceCharge>
  <a:Item><b:Name>Stretch film</b:Name><a:SellersItemIdentification><b:ID>SF-20</b:ID>
  </a:SellersItemIdentification><a:ClassifiedTaxCategory><b:Percent>19</b:Percent></a:ClassifiedTaxCategory>
  </a:Item><a:Price><b:PriceAmount>25</b:PriceAmount><b:BaseQuantity>100</b:BaseQuantity></a:Price>
</a:InvoiceLine>
</Invoice>"""

CII = """<?xml version="1.0" encoding="UTF-8"?>
<r:CrossIndustryInvoice xmlns:r="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100"
  xmlns="urn:un:unece:uncefact:data:standard:ReusableAggregateBusinessInformationEntity:100"
  xmlns:u="urn:un:unece:uncefact:data:standard:UnqualifiedDataType:100">
<r:ExchangedDocument><ID>RE-5120</ID><TypeCode>380</TypeCode>
  <IssueDateTime><u:DateTimeString format="102">20260317</u:DateTimeString></IssueDateTime>
</r:ExchangedDocument>
<r:SupplyChainTradeTransaction>
<IncludedSupplyChainTradeLineItem>
  <SpecifiedTradeProduct><SellerAssignedID>SF-20</SellerAssignedID><Name>Stretch film</Name>
  </SpecifiedTradeProduct>
  <SpecifiedLineTradeAgreement><NetPriceProductTradePrice><ChargeAmount>25</ChargeAmount>
    <BasisQuantity>100</BasisQuantity></NetPriceProductTradePrice></SpecifiedLineTradeAgreement>
  <SpecifiedLineTradeDelivery><BilledQuantity unitCode="MTR">4000</BilledQuantity>
  </SpecifiedLineTradeDelivery>
  <SpecifiedLineTradeSettlement>
    <ApplicableTradeTax><RateApplicablePercent>19</RateApplicablePercent></ApplicableTradeTax>
    <SpecifiedTradeAllowanceCharge><ChargeIndicator><u:Indicator>false</u:Indicator></ChargeIndicator>
    <ActualAmount>20</ActualAmount></SpecifiedTradeAllowanceCharge>
    <SpecifiedTradeSettlementLineMonetarySummation><LineTotalAmount>980</LineTotalAmount>
    </SpecifiedTradeSettlementLineMonetarySummation></SpecifiedLineTradeSettlement>
</IncludedSupplyChainTradeLineItem>
<ApplicableHeaderTradeAgreement>
  <SellerTradeParty><Name>Möller Folien GmbH</Name>
    <SpecifiedTaxRegistration><ID schemeID="FC">21/815/08150</ID></SpecifiedTaxRegistration>
    <SpecifiedTaxRegistration><ID schemeID="VA">DE136695976</ID></SpecifiedTaxRegistration></SellerTradeParty>
  <BuyerTradeParty><ID>K-7731</ID><Name>Havenhandel BV</Name>
    <SpecifiedTaxRegistration><ID schemeID="VA">NL004495445B01</ID></SpecifiedTaxRegistration>
  </BuyerTradeParty>
  <BuyerOrderReferencedDocument><IssuerAssignedID>PO-881</IssuerAssignedID></BuyerOrderReferencedDocument>
</ApplicableHeaderTradeAgreement>
<ApplicableHeaderTradeDelivery><DespatchAdviceReferencedDocument><IssuerAssignedID>LS-4402</IssuerAssignedID>
  </DespatchAdviceReferencedDocument></ApplicableHeaderTradeDelivery>
<ApplicableHeaderTradeSettlement><PaymentReference>RF18539007547034</PaymentReference>
  <InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
  <SpecifiedTradeSettlementPaymentMeans><TypeCode>58</TypeCode><PayeePartyCreditorFinancialAccount>
    <IBANID>DE89370400440532013000</IBANID></PayeePartyCreditorFinancialAccount>
  </SpecifiedTradeSettlementPaymentMeans>
  <ApplicableTradeTax><CalculatedAmount>190</CalculatedAmount><BasisAmount>1000</BasisAmount>
    <CategoryCode>S</CategoryCode><RateApplicablePercent>19</RateApplicablePercent></ApplicableTradeTax>
  <BillingSpecifiedPeriod><StartDateTime><u:DateTimeString>20260201</u:DateTimeString></StartDateTime>
    <EndDateTime><u:DateTimeString>20260228</u:DateTimeString></EndDateTime></BillingSpecifiedPeriod>
  <SpecifiedTradePaymentTerms><Description>30 days net</Description>
    <DueDateDateTime><u:DateTimeString>20260416</u:DateTimeString></DueDateDateTime>
  </SpecifiedTradePaymentTerms>
  <SpecifiedTradeSettlementHeaderMonetarySummation><ChargeTotalAmount>45</ChargeTotalAmount>
    <AllowanceTotalAmount>25</AllowanceTotalAmount><TaxBasisTotalAmount>1000</TaxBasisTotalAmount>
    <TaxTotalAmount currencyID="SEK">2100</TaxTotalAmount>
    <TaxTotalAmount currencyID="EUR">190</TaxTotalAmount>
    <GrandTotalAmount>1190</GrandTotalAmount><TotalPrepaidAmount>200</TotalPrepaidAmount>
    <DuePayableAmount>990</DuePayableAmount></SpecifiedTradeSettlementHeaderMonetarySummation>
</ApplicableHeaderTradeSettlement>
</r:SupplyChainTradeTransaction></r:CrossIndustryInvoice>"""

PRINTED = """Möller Folien GmbH
VAT ID: DE136695976

Invoice
Invoice number: RE-5120
Invoice date: 17.03.2026
Due date: 16.04.2026

Description|Quantity|Unit price|Amount
Stretch film|4000|0.25|980.00

||Discount|25.00
||Freight|45.00
||Subtotal|1,000.00
||VAT 19%|190.00
||Total EUR|1,190.00
||Already paid|200.00
||Amount due|990.00

IBAN: DE89 3704 0044 0532 0130 00"""


def replaced(text, replacements):
    for old, new in replacements.items():
        assert old in text
        text = text.replace(old, new)
    return text


def hybrid(xml=CII, printed=PRINTED, name="factur-x.xml"):
    page = pymupdf.open().new_page()
    for row, line in enumerate(printed.splitlines()):
        for column, cell in enumerate(line.split("|")):
            page.insert_text((60 + 125 * column, 80 + 18 * row), cell)
    page.parent.embfile_add("terms.pdf", b"%PDF-1.4 terms")
    page.parent.embfile_add(name, xml.encode())
    return page.parent.tobytes(deflate=True)


def read(content):
    (reading,) = reader.read(open_file(content.encode() if isinstance(content, str) else content))
    return reading


def data_of(reading):
    return {name: field.value for name, field in reading.fields.items()}


def flags_of(reading):
    return {name: " ".join(field.reasons) for name, field in reading.fields.items() if field.flagged}
