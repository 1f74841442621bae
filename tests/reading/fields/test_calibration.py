import json
from random import Random

import pytest
from django.core.management import CommandError, call_command

from pipeline.reading.confidence import calibrator
from pipeline.reading.confidence.fitting import Outcome, fit


def test_a_fitted_confidence_is_the_share_that_turned_out_right():
    random = Random(1)
    shares = {0.0: 0.7, 1.0: 0.999}
    outcomes = [
        Outcome({"closes": closes, "doubted": 0.0}, random.random() < share)
        for closes, share in shares.items()
        for _ in range(3000)
    ]
    model = fit("total", outcomes)
    weak, strong = (calibrator.confidence(model, {"closes": closes}) for closes in shares)
    assert (weak, strong) == pytest.approx(tuple(shares.values()), abs=0.02)
    assert weak < model["threshold"] <= strong


def test_a_warning_sign_can_never_raise_a_confidence():
    outcomes = [Outcome({"stray": float(n % 2), "doubted": 0.0}, n % 2 == 1) for n in range(100)]
    assert fit("total", outcomes)["weights"] == {}


def test_fit_reader_writes_every_model_that_the_reader_uses(tmp_path):
    call_command("fit_reader", count=20, output=tmp_path / "fitted.json")
    assert json.loads((tmp_path / "fitted.json").read_text()).keys() == calibrator.models().keys()


@pytest.mark.parametrize(
    ("arguments", "message"), [(["nowhere"], "no folder nowhere"), (["--count=0"], "Raise --count")]
)
def test_fit_reader_names_what_it_lacks_and_writes_nothing(tmp_path, arguments, message):
    with pytest.raises(CommandError, match=message):
        call_command("fit_reader", *arguments, output=tmp_path / "fitted.json")
    assert list(tmp_path.iterdir()) == []
