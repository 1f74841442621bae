"""Any list in the console as a CSV file or a workbook."""
