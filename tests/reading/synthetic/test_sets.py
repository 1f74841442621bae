import os
import subprocess
import sys
from decimal import Decimal
from importlib import import_module

import pytest
from django.core.management import CommandError, call_command
from stdnum import iban

from pipeline.management.commands.generate_invoices import Command
from pipeline.reading.evaluation.labels import load_cases
from pipeline.reading.schemas import INVOICE_TYPES
from pipeline.reading.synthetic import Paper, Recipe, generate, invent_party, to_ubl
from pipeline.reading.synthetic.countries import countries, languages
from pipeline.reading.synthetic.wording import wording


@pytest.fixture(scope="module")
def cases():
    return list(generate(200, seed=12))


def test_one_seed_gives_the_same_bytes_in_every_process(tmp_path):
    for hash_seed in "12":
        options = ["--count", "12", "--seed", "5", "--xml", "0.2", "--scans", "0.1"]
        command = [sys.executable, "manage.py", "generate_invoices", tmp_path / hash_seed, *options]
        subprocess.run(command, check=True, env={**os.environ, "PYTHONHASHSEED": hash_seed})
    first, second = ({path.name: path.read_bytes() for path in (tmp_path / name).iterdir()} for name in "12")
    assert len(first) == 24
    assert first == second


def test_a_set_covers_every_language_and_type(cases):
    assert {case.layout.language for case in cases} == {"en", "de", "fr", "es", "it", "nl", "pt", "pl", "cs"}
    assert {case.paper.document_type for case in cases} == set(INVOICE_TYPES)
    assert len({case.layout for case in cases}) == len(cases)


def test_the_gold_adds_up(cases):
    for case in cases:
        gold = case.rendered.gold
        rest = sum(Decimal(gold.get(name, 0)) for name in ("tax", "rounding"))
        subtotal = gold.get("subtotal", gold["total"])
        net = Decimal(subtotal[0] if isinstance(subtotal, list) else subtotal)
        lines = sum(Decimal(row["amount"]) for row in gold["line_items"])
        billed = lines - Decimal(gold.get("discount", 0)) + Decimal(gold.get("charges", 0))
        assert net + rest == Decimal(gold["total"]), case.name
        assert billed == net + (Decimal(gold["tax"]) if case.paper.prices_include_tax else 0), case.name


@pytest.mark.parametrize("home", countries().values(), ids=countries())
def test_invented_identifiers_pass_their_checks(home):
    party = invent_party(3, home.code)
    assert iban.is_valid(party.bank_account) == home.iban
    if home.tax_id_check:
        assert import_module(f"stdnum.{home.tax_id_check}").is_valid(party.tax_id.removeprefix("T"))


@pytest.mark.parametrize("language", languages())
def test_every_language_has_every_word(language):
    english, other = wording("en", "GB"), wording(language, "GB")
    missing = {key for section in english for key in english[section] if key not in other[section]}
    assert missing <= {"hsn_column", "cgst", "sgst"}


def test_a_series_keeps_its_supplier_and_layout_and_moves_on():
    series = list(generate(5, seed=1, recipe=Recipe(series=4, document_type="invoice")))
    assert len({(case.paper.supplier, case.layout) for case in series[:4]}) == 1
    assert series[4].paper.supplier != series[0].paper.supplier
    assert len({case.paper.number for case in series}) == len({case.paper.lines for case in series}) == 5
    assert series[0].paper.date < series[1].paper.date < series[2].paper.date


def test_a_receipt_cannot_be_ubl():
    with pytest.raises(ValueError, match="no type for a receipt"):
        to_ubl(Paper(document_type="receipt"))


def test_the_command_writes_cases_that_evaluation_loads(tmp_path):
    call_command(
        Command(), tmp_path / "new", "--count=3", "--language=pl", "--lines=70", "--type=credit_note"
    )
    cases = load_cases(tmp_path / "new")
    assert [(case.groups["language"], len(case.gold["line_items"])) for case in cases] == [("pl", 70)] * 3
    assert {case.gold["document_type"] for case in cases} == {"credit_note"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--count=0"], "0 is not between 1 and"),
        (["--scans=30"], "30 is not between 0 and 1"),
        (["--scans=0.8", "--xml=0.8"], "add up to more than 1"),
        (["--country=in", "--language=de"], "written in English"),
    ],
)
def test_the_command_says_what_is_wrong_with_its_options(tmp_path, options, message):
    with pytest.raises(CommandError, match=message):
        call_command(Command(), tmp_path, *options)
    assert list(tmp_path.iterdir()) == []
