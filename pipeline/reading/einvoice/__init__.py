"""E-invoices: UBL and CII XML, alone or inside a PDF. They are read exactly, never guessed at."""
