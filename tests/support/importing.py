from io import BytesIO

import openpyxl

from aradus.imports import operations
from aradus.imports.tables import Options, Table


def imported(office, kind, content, *, actor=None, **options):
    content, actor = content.encode() if isinstance(content, str) else content, actor or office.admin
    kind = operations.kind_named(kind)
    record = operations.keep(actor=actor, kind=kind, file_name=f"{kind.name}.csv", content=content)
    return operations.run(actor=actor, record=record, table=Table(content, kind.columns, Options(**options)))


def causes(batch):
    return [str(each) for each in batch.problems]


def workbook(**sheets):
    """Each sheet is a list of rows, or a dict of cells by address."""
    book, file = openpyxl.Workbook(), BytesIO()
    book.remove(book.active)
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        if isinstance(content, dict):
            for address, value in content.items():
                sheet[address] = value
        else:
            for row in content:
                sheet.append(row)
    book.save(file)
    return file.getvalue()
