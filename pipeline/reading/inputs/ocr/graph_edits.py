"""Changes that make the published networks faster. They are made in memory, each time a process loads one."""

import numpy as np

from pipeline.reading.inputs.ocr.onnx_format import ModelProto, NodeProto, TensorProto, floats, node, tensor

FEATURE_ROW_HEIGHT = 16
RUNTIME_OPERATORS = "com.microsoft"
MIXER = ["Conv", "Add", "Identity", "Identity", "Div", "Erf", "Add", "Mul", "Mul", "Conv", "Add"]
"""Two 1x1 convolutions with a GELU between them. Three quarters of the recogniser's time goes here."""
WEIGHT_STEPS = 63
"""Seven bits: on processors without VNNI, products of eight-bit weights overflow."""


def take_grey(model: ModelProto) -> None:
    """One channel in place of three equal ones: the first layer's weights for them are added up."""
    first = next(each for each in model.graph.node if each.op_type == "Conv")
    kernel = _weights(model, first)
    kernel.CopyFrom(tensor(kernel.name, floats(kernel).sum(axis=1, keepdims=True)))
    model.graph.input[0].type.tensor_type.shape.dim[1].dim_value = 1
    del model.graph.value_info[:]


def keep_classes(model: ModelProto, classes: list[int]) -> None:
    """Cut the recogniser's last layer down to `classes`."""
    width = model.graph.output[0].type.tensor_type.shape.dim[2]
    for weights in model.graph.initializer:
        if weights.dims[-1:] == [width.dim_value]:
            kept = floats(weights)[..., classes]
            weights.CopyFrom(tensor(weights.name, kept))
    width.dim_value = len(classes)
    del model.graph.value_info[:]


def lower_lines(model: ModelProto, height: int) -> None:
    """Make the recogniser take lines `height` pixels tall. Only its pooling over rows depends on that."""
    model.graph.input[0].type.tensor_type.shape.dim[2].dim_value = height
    pooling = next(each for each in model.graph.node if each.op_type == "AveragePool")
    for attribute in pooling.attribute:
        if attribute.name in ("kernel_shape", "strides"):
            attribute.ints[0] = height // FEATURE_ROW_HEIGHT
    del model.graph.value_info[:]


def quantise_mixers(model: ModelProto, min_channels: int) -> None:
    """Run the wide channel mixers as matrix products in 8-bit integers, scaled afresh for each input."""
    graph = model.graph
    nodes, kinds = list(graph.node), [each.op_type for each in graph.node]
    starts = [index for index in range(len(nodes)) if kinds[index : index + len(MIXER)] == MIXER]
    for start in reversed(starts):
        mixer = nodes[start : start + len(MIXER)]
        if _weights(model, mixer[0]).dims[1] < min_channels:
            continue
        name = mixer[-1].output[0]
        nodes[start : start + len(MIXER)] = [
            node("Transpose", [mixer[0].input[0]], f"{name}.in", perm=[0, 2, 3, 1]),
            _integer_product(model, mixer[:2], f"{name}.in", f"{name}.wide"),
            node("FastGelu", [f"{name}.wide"], f"{name}.active", domain=RUNTIME_OPERATORS),
            _integer_product(model, mixer[-2:], f"{name}.active", f"{name}.out"),
            node("Transpose", [f"{name}.out"], name, perm=[0, 3, 1, 2]),
        ]
    del graph.node[:], graph.value_info[:]
    graph.node.extend(nodes)
    used = {name for each in nodes for name in each.input}
    for index in reversed(range(len(graph.initializer))):
        if graph.initializer[index].name not in used:
            del graph.initializer[index]
    model.opset_import.add(domain=RUNTIME_OPERATORS, version=1)


def _integer_product(model: ModelProto, layer: list[NodeProto], source: str, name: str) -> NodeProto:
    """`layer` is a 1x1 convolution and the addition of its bias."""
    kernel, bias = (floats(_weights(model, each)) for each in layer)
    weights = kernel[:, :, 0, 0].T
    scales = np.maximum(np.abs(weights).max(axis=0), 1e-12) / WEIGHT_STEPS
    constants = {
        f"{name}.weights": np.round(weights / scales).astype(np.int8),
        f"{name}.scales": scales,
        f"{name}.bias": bias.ravel(),
    }
    model.graph.initializer.extend(tensor(key, array) for key, array in constants.items())
    steps, scale, offset = constants
    return node("DynamicQuantizeMatMul", [source, steps, scale, "", offset], name, domain=RUNTIME_OPERATORS)


def _weights(model: ModelProto, layer: NodeProto) -> TensorProto:
    return next(each for each in model.graph.initializer if each.name == layer.input[1])
