"""`aradus generate_invoices`: writes made-up invoices and their labels into a folder."""

from argparse import ArgumentTypeError
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from pipeline.reading.schemas import INVOICE_TYPES
from pipeline.reading.synthetic import Recipe, generate
from pipeline.reading.synthetic.countries import countries, languages

MOST_LINES = 20_000
SHARES = {
    "--scans": "scanned PDFs",
    "--photos": "phone photos",
    "--xml": "UBL e-invoices",
    "--wrong-sums": "papers whose own sums are wrong",
}


def _between(kind: Callable[[str], float], least: int, most: int) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := kind(text)) <= most:
            raise ArgumentTypeError(f"{text} is not between {least} and {most:,}")
        return value

    return number


class Command(BaseCommand):
    help = "Writes made-up invoices with labels that `aradus evaluate` reads. One seed always gives one set."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        add, many = parser.add_argument, _between(int, 1, 1_000_000)
        add("folder", type=Path)
        add("--count", type=many, default=100, help="files to write (default 100)")
        add("--seed", type=int, default=0)
        add("--language", choices=languages())
        add("--country", type=str.upper, choices=sorted(countries()), help="the suppliers' country")
        add("--type", dest="document_type", choices=INVOICE_TYPES)
        add("--lines", dest="line_count", type=_between(int, 1, MOST_LINES), help="lines on every paper")
        add("--series", type=many, default=1, help="papers from each supplier, in one layout")
        add("--made-up-labels", action="store_true", help="label values with words that mean nothing")
        for option, kind in SHARES.items():
            add(option, type=_between(float, 0, 1), default=0, metavar="SHARE", help=f"of {kind}, 0 to 1")

    def handle(self, *args: str, folder: Path, count: int, seed: int, **options: Any) -> None:
        try:
            recipe = Recipe(**{field.name: options[field.name] for field in fields(Recipe)})
        except ValueError as error:
            raise CommandError(error) from error
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for case in generate(count, seed, recipe):
                case.write(folder)
        except OSError as error:
            raise CommandError(f"Cannot write to {folder}: {error.strerror}.") from error
        self.stdout.write(f"Wrote {count:,} labelled {'file' if count == 1 else 'files'} to {folder}.")
