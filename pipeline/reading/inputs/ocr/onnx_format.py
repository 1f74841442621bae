"""The ONNX format. Importing its package takes as long as reading a page, so only the schema is loaded."""

from __future__ import annotations

import importlib.util
import runpy
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from onnx import ModelProto, NodeProto, TensorProto


def installed_file(package: str, name: str) -> Path:
    """A file of an installed package, found without importing it."""
    found = importlib.util.find_spec(package)
    if found is None:
        raise ModuleNotFoundError(f"OCR needs the {package} package.")
    return Path(str(found.origin)).parent / name


if not TYPE_CHECKING:
    _schema = runpy.run_path(str(installed_file("onnx", "onnx_ml_pb2.py")))
    ModelProto, NodeProto, TensorProto = (
        _schema[name] for name in ("ModelProto", "NodeProto", "TensorProto")
    )

DATA_TYPES = {"float32": TensorProto.FLOAT, "int8": TensorProto.INT8}


def load(path: Path) -> ModelProto:
    return ModelProto.FromString(path.read_bytes())


def floats(tensor: TensorProto) -> np.ndarray:
    return np.frombuffer(tensor.raw_data, np.float32).reshape(tensor.dims)


def tensor(name: str, array: np.ndarray) -> TensorProto:
    return TensorProto(
        name=name, dims=array.shape, data_type=DATA_TYPES[array.dtype.name], raw_data=array.tobytes()
    )


def node(operator: str, inputs: list[str], output: str, domain: str = "", **integers: list[int]) -> NodeProto:
    made = NodeProto(op_type=operator, input=inputs, output=[output], domain=domain)
    for name, values in integers.items():
        attribute = made.attribute.add(name=name, ints=values)
        attribute.type = attribute.INTS
    return made
