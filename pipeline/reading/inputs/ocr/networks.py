"""The PP-OCR networks that rapidocr's wheel carries, on onnxruntime. Nothing is downloaded."""

import os
from functools import cache
from typing import NamedTuple

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read once, when onnxruntime is imported.

import numpy as np
import onnxruntime

from pipeline.reading.inputs.ocr import graph_edits, onnx_format
from pipeline.reading.inputs.ocr.onnx_format import ModelProto

LAST_LATIN = "\u024f"


class Network:
    def __init__(self, model: ModelProto) -> None:
        graph_edits.take_grey(model)
        options = onnxruntime.SessionOptions()
        # Pages are spread over processes. Threads within one cost more CPU than they save.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, grey: np.ndarray) -> np.ndarray:
        levels = grey.astype(np.float32) / 127.5 - 1
        return self._session.run(None, {"x": levels[None, None]})[0][0]


class Recogniser(NamedTuple):
    network: Network
    alphabet: list[str]
    """By class. The first is the blank between characters."""
    height: int
    stretch: float
    """How much wider than its true shape a line is drawn."""


@cache
def detector() -> Network:
    model = _load("PP-OCRv6_det_small.onnx")
    graph_edits.quantise_mixers(model, min_channels=96)
    return Network(model)


@cache
def careful_recogniser() -> Recogniser:
    """The network at full precision and height, with its whole alphabet."""
    model = _load("PP-OCRv6_rec_small.onnx")
    return Recogniser(Network(model), _alphabet(model), height=48, stretch=1.0)


@cache
def quick_recogniser() -> Recogniser:
    """The same network in integers, on lower lines and for Latin script alone."""
    model = _load("PP-OCRv6_rec_small.onnx")
    alphabet = _alphabet(model)
    latin = [
        index for index, each in enumerate(alphabet) if each <= LAST_LATIN or "\u2010" <= each <= "\u2122"
    ]
    graph_edits.keep_classes(model, latin)
    graph_edits.lower_lines(model, 32)
    graph_edits.quantise_mixers(model, min_channels=96)
    return Recogniser(Network(model), [alphabet[index] for index in latin], height=32, stretch=1.1)


def _load(name: str) -> ModelProto:
    return onnx_format.load(onnx_format.installed_file("rapidocr", f"models/{name}"))


def _alphabet(model: ModelProto) -> list[str]:
    characters = next(each.value for each in model.metadata_props if each.key == "character")
    return ["", *characters.rstrip("\n").split("\n"), " "]
