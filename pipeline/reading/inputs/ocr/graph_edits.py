"""Changes that make the published networks faster. They are made in memory, each time a process loads one."""

import onnx
from onnx import numpy_helper

FEATURE_ROW_HEIGHT = 16


def keep_classes(model: onnx.ModelProto, classes: list[int]) -> None:
    """Cut the recogniser's last layer down to `classes`."""
    width = model.graph.output[0].type.tensor_type.shape.dim[2]
    for weights in model.graph.initializer:
        if weights.dims[-1:] == [width.dim_value]:
            kept = numpy_helper.to_array(weights)[..., classes]
            weights.CopyFrom(numpy_helper.from_array(kept, weights.name))
    width.dim_value = len(classes)
    del model.graph.value_info[:]


def lower_lines(model: onnx.ModelProto, height: int) -> None:
    """Make the recogniser take lines `height` pixels tall. Only its pooling over rows depends on that."""
    model.graph.input[0].type.tensor_type.shape.dim[2].dim_value = height
    pooling = next(node for node in model.graph.node if node.op_type == "AveragePool")
    for attribute in pooling.attribute:
        if attribute.name in ("kernel_shape", "strides"):
            attribute.ints[0] = height // FEATURE_ROW_HEIGHT
    del model.graph.value_info[:]
