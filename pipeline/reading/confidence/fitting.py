"""Fits the calibrator: how often values with given signals are right, and where to draw the line."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

from pipeline.reading.confidence import calibrator
from pipeline.reading.confidence.calibrator import Model
from pipeline.reading.confidence.weathering import weathered
from pipeline.reading.evaluation.matching import is_right
from pipeline.reading.interpreter import interpret
from pipeline.reading.page import Page
from pipeline.reading.results import Hints

TARGET_PRECISION = 0.995
LOWEST_THRESHOLD = 0.97
"""However well the cases go, layouts that none of them has will not."""
SET_THRESHOLDS = {"absent": 0.92, "optional": 0.85, "optional absent": 0.85, "line_items": 0.9}
"""These are flagged for a cause, such as a sum that fails, and not for want of confirmation."""
UNWEATHERED = ("optional absent", "line_items")
"""Weathering takes away these values' only sign, or their own words."""
WARNING_SIGNS = frozenset(
    {
        "doubted",
        "ocr",
        "ocr doubt",
        "runs on",
        "larger amount",
        "stray",
        "unsupported",
        "no other party",
        "unused figures",
    }
)
"""These may only lower a confidence, and every other signal may only raise it."""


class Case(NamedTuple):
    pages: list[Page]
    gold: dict[str, Any]
    """By field; None for one that is surely not printed."""
    variants: int
    """How many weathered copies are read too."""


class Outcome(NamedTuple):
    signals: dict[str, float]
    right: bool


def outcomes(cases: Iterable[Case], seed: int) -> dict[str, list[Outcome]]:
    by_model: dict[str, list[Outcome]] = defaultdict(list)
    random = Random(seed)
    for case in cases:
        names = case.gold.get("vendor_name") or ""
        issuer = " ".join(names) if isinstance(names, list) else names
        for pages in (case.pages, *(weathered(case.pages, issuer, random) for _ in range(case.variants))):
            for model, outcome in _judged(pages, case.gold, clean=pages is case.pages):
                by_model[model].append(outcome)
    return by_model


def fit(name: str, outcomes: list[Outcome]) -> Model:
    from sklearn.linear_model import LogisticRegression

    # One error and one success without signals keep a model whose cases are all right from claiming certainty.
    cases = [*outcomes, Outcome({}, False), Outcome({}, True)]
    rows = [calibrator.features(each.signals) for each in cases]
    signals = sorted({signal for row in rows for signal, value in row.items() if value})
    while True:
        matrix = [[0.0, *(row.get(signal, 0.0) for signal in signals)] for row in rows]
        fitted = LogisticRegression(C=2.0, max_iter=1000).fit(matrix, [each.right for each in cases])
        weights = dict(zip(signals, fitted.coef_[0][1:].round(3).tolist(), strict=True))
        sensible = [each for each in signals if (weights[each] < 0) == (each in WARNING_SIGNS)]
        if sensible == signals:
            break
        signals = sensible
    model = Model(intercept=round(float(fitted.intercept_[0]), 3), weights=weights, threshold=1.0)
    model["threshold"] = SET_THRESHOLDS.get(name) or _threshold(model, outcomes)
    return model


def _judged(pages: list[Page], gold: dict[str, Any], clean: bool) -> Iterator[tuple[str, Outcome]]:
    for name, field in interpret(pages, Hints()).fields.items():
        model = calibrator.model_name(name, field.value is None)
        # Labels that never say what is absent would show only the absences that are wrong.
        is_fair = field.value is not None or None in gold.values()
        if name in gold and is_fair and (clean or model not in UNWEATHERED):
            yield model, Outcome(field.signals, is_right(name, field.value, gold[name]))


def _threshold(model: Model, outcomes: list[Outcome]) -> float:
    """The lowest confidence above which the values that break no rule reach the target precision."""
    undoubted = (each for each in outcomes if not each.signals["doubted"])
    ranked = sorted(
        ((calibrator.confidence(model, each.signals), each.right) for each in undoubted), reverse=True
    )
    right_so_far = accumulate(right for _, right in ranked)
    precise = [
        confidence
        for count, ((confidence, _), right) in enumerate(zip(ranked, right_so_far, strict=True), 1)
        if right >= TARGET_PRECISION * count and (count == len(ranked) or ranked[count][0] < confidence)
    ]
    return round(max(min([*precise, TARGET_PRECISION]) - 0.0001, LOWEST_THRESHOLD), 4)
