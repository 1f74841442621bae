import os
import signal
import time

from pipeline.reading import batch, reader
from tests.reading.einvoice.specimens import UBL


def job(path):
    if path == "kills":
        os.kill(os.getpid(), signal.SIGKILL)
    time.sleep(0.2 if path == "slow" else 0)
    return [{"file": path, "status": "done"}]


def test_results_come_in_the_order_given():
    paths = ["slow", "a", "b", "a"]
    assert [each["file"] for each in batch.run(job, paths, workers=2)] == paths


def test_a_file_that_kills_its_worker_fails_alone():
    results = list(batch.run(job, ["slow", "kills", "a", "kills", "b"], workers=2))
    assert [each["status"] for each in results] == ["done", "failed", "done", "failed", "done"]
    assert (results[1]["file"], results[1]["error_code"]) == ("kills", "crashed")


def test_an_error_in_the_reader_is_that_files_failure(tmp_path, monkeypatch):
    (path := tmp_path / "invoice.xml").write_text(UBL, "utf-8")
    monkeypatch.setattr(reader, "read", lambda file: 1 / 0)
    (result,) = batch.read_path(str(path))
    assert (result["status"], result["error_code"]) == ("failed", "crashed")
