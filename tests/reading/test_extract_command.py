import json
import os
import subprocess
import sys

import jsonschema
import pymupdf
import pytest

from pipeline.reading import schemas
from tests.reading.einvoice.specimens import UBL, hybrid


@pytest.fixture
def extract(tmp_path, monkeypatch):
    monkeypatch.delenv("DJANGO_SETTINGS_MODULE", raising=False)

    def run(*arguments, files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content)
        command = [sys.executable, "-c", "from aradus.cli import main; main()", "extract", *arguments]
        settings = {"ARADUS_HOME": str(tmp_path / "home"), "DATABASE_URL": "unusable", "COLUMNS": "120"}
        return subprocess.run(
            command, cwd=tmp_path, env=os.environ | settings, capture_output=True, text=True
        )

    return run


def results_of(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_files_are_read_with_no_database(extract, tmp_path):
    run = extract("--json", "a.pdf", "b.xml", files={"a.pdf": hybrid(), "b.xml": UBL.encode()})
    read = [(each["file"], each["status"], each["data"]["total"]) for each in results_of(run)]
    assert (run.returncode, read) == (0, [("a.pdf", "done", "1190.00"), ("b.xml", "done", "1190.00")])
    assert not (tmp_path / "home").exists()


def test_a_file_that_fails_gives_its_cause_and_the_rest_go_on(extract):
    files = {"empty.pdf": b"", "cut.pdf": hybrid()[:900], "good.xml": UBL.encode()}
    run = extract("--json", "--workers", "1", "missing.pdf", ".", *files, files=files)
    codes = [each.get("error_code") for each in results_of(run)]
    assert (run.returncode, codes) == (1, ["not_found", "not_a_file", "empty", "damaged", None])
    assert "4 of 5 files" in run.stderr


def test_the_older_schema_is_given_on_request(extract):
    (result,) = results_of(
        extract("--json", "--schema", "invoice_v3", "a.xml", files={"a.xml": UBL.encode()})
    )
    assert result["schema_id"] == "invoice_v3"
    jsonschema.validate(result["data"], schemas.load("invoice_v3"))


def test_a_password_opens_a_locked_pdf(extract):
    locked = pymupdf.open(stream=hybrid()).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open")
    (result,) = results_of(extract("--json", "--password", "open", "a.pdf", files={"a.pdf": locked}))
    assert result["data"]["order_number"] == "PO-881"


def test_the_table_shows_values_lines_and_reasons(extract):
    table = extract("a.xml", files={"a.xml": UBL.replace(">990<", ">900<").encode()}).stdout
    for shown in ("needs review", "Möller Folien GmbH", "Stretch film", "amount due says 900"):
        assert shown in table


def test_markup_and_terminal_escapes_stay_text(extract):
    name = "\x1b[2Jinvoice.xml"
    table = extract(name, files={name: UBL.replace("Stretch film", "[red]film[/x] :tada:").encode()}).stdout
    assert "[red]film[/x] :tada:" in table
    assert "\x1b" not in table


def test_no_workers_is_refused(extract):
    run = extract("--workers", "0", "a.xml", files={})
    assert run.returncode == 2
    assert "1 or more" in run.stderr
