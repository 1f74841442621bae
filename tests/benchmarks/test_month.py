from benchmarks.month import checking, report, running


def test_a_small_month_records_every_bill_right_and_another_truth_would_be_noticed(database, monkeypatch):
    monkeypatch.setattr("benchmarks.month.post.SCANNED", 0)
    office = running.DefaultOffice()
    month = running.run(office, scale=0.008, seed=1)
    assert month.faults == []
    assert {"invoice", "bill of lading", "arrival notice"} <= {each.kind for each in month.letters.values()}
    assert "Wrong bills: 0" in report.lines(month)

    (_, letter), (lost, _), *_ = (each for each in month.letters.items() if each[1].kind == "invoice")
    letter.printed.gold["total"] = "0.01"
    del month.letters[lost]
    with office.entered():
        said = " ".join(each for _, each in checking.faults(month.letters))
    assert "total is" in said
    assert "is no bill at all" in said
