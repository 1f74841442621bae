"""Records from CSV files and workbooks. An app adds a kind of record by registering it in `kinds`."""
