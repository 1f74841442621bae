"""Where a bill is booked: a ledger account, tax code and cost centre for each line."""
