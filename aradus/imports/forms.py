from collections.abc import Iterator, Sequence
from typing import Any

from django import forms

from aradus.imports.tables import Options, Table

FOUND = ("", "As the file shows")
NUMBERS = [(".", "1,234.50"), (",", "1.234,50")]
DATES = [("day-first", "Day first: 31/01/2026"), ("month-first", "Month first: 01/31/2026")]
ENCODINGS = [
    ("cp1252", "Western European"),
    ("cp1250", "Central European"),
    ("cp1251", "Cyrillic"),
    ("cp1253", "Greek"),
    ("cp1254", "Turkish"),
    ("cp1256", "Arabic"),
    ("cp1257", "Baltic"),
    ("cp932", "Japanese"),
    ("gb18030", "Chinese"),
    ("mac_roman", "Old Macintosh"),
]
MAPPED = "column-"


class OptionsForm(forms.Form):
    """What a person may say about a file. Its sheets and headers are known only once it has been read."""

    sheet = forms.CharField(required=False, strip=False, widget=forms.Select)
    header_row = forms.IntegerField(required=False, min_value=1)
    number = forms.ChoiceField(label="Numbers", required=False, choices=[FOUND, *NUMBERS])
    date = forms.ChoiceField(label="Dates", required=False, choices=[FOUND, *DATES])
    encoding = forms.ChoiceField(label="Alphabet", required=False, choices=[FOUND, *ENCODINGS])

    mapping: Sequence[dict[str, Any]] = ()

    def options(self) -> Options:
        self.is_valid()
        given: dict[str, Any] = {**dict.fromkeys(self.fields, ""), **self.cleaned_data}
        return Options(
            sheet=given["sheet"],
            header_row=given["header_row"] or None,
            encoding=given["encoding"],
            mapping={key.removeprefix(MAPPED): self.data[key] for key in self.data if key.startswith(MAPPED)},
            conventions={name: given[name] for name in ("number", "date")},
        )

    def fit_to(self, table: Table) -> None:
        """Leaves only the choices that bear on this file."""
        self.mapping = list(_mapping(table))
        self.fields["sheet"].widget.choices = [FOUND, *((name, name) for name in table.sheets)]
        self.fields["header_row"].widget.attrs["placeholder"] = table.header.number
        notations = [column.parse for column in table.columns]
        unneeded = [name for name in ("number", "date") if name not in notations]
        for name in (*unneeded, "encoding" if table.sheets else "sheet"):
            del self.fields[name]


def _mapping(table: Table) -> Iterator[dict[str, Any]]:
    for column in table.columns:
        header = table.mapping.get(column.name, "")
        yield {
            "column": column,
            "field": MAPPED + column.name,
            "header": header,
            "headers": list(table.headers),
            "example": header and table.example(header),
        }
