"""The options by which a command is told how its tables are written."""

from typing import Any

from django.core.management.base import CommandParser

from aradus.imports import forms
from aradus.imports.tables import Options


def add(parser: CommandParser) -> None:
    add = parser.add_argument
    add("--decimal-mark", choices=dict(forms.NUMBERS), default="", metavar="MARK", help="“.” or “,”")
    add("--dates", choices=dict(forms.DATES), default="", help="where no date of a table shows it")
    add("--encoding", choices=dict(forms.ENCODINGS), default="", help="of a CSV file that is not Unicode")


def options(given: dict[str, Any], **more: Any) -> Options:
    conventions = {"number": given["decimal_mark"], "date": given["dates"]}
    return Options(encoding=given["encoding"], conventions=conventions, **more)
