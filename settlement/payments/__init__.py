"""What settles a bill: payments, notes, receipts and prepayments."""
