"""The fields of invoices, credit and debit notes, proformas and receipts."""
