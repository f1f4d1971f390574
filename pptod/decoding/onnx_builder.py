"""Writes ONNX graphs node by node, with matrix products in 8 bits."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

Value = str
"""The name of a tensor in a graph."""

RUNTIME_DOMAIN = "com.microsoft"
RUNTIME_OPERATORS = {"FastGelu", "MatMulIntegerToFloat", "MultiHeadAttention"}
ROTATED_CHANNELS = 32
PAGE = 4096
TINY = np.float32(1e-20)


@dataclass(frozen=True)
class WeightFile:
    """Large tensors go straight to a file that graphs share and the runtime maps into memory."""

    file: BinaryIO

    def add(self, array: np.ndarray) -> TensorProto:
        offset = self.file.seek(math.ceil(self.file.tell() / PAGE) * PAGE)
        self.file.write(np.ascontiguousarray(array).data)
        tensor = TensorProto(
            name=f"weights_{offset}",
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        for key, value in {"location": Path(self.file.name).name, "offset": offset, "length": array.nbytes}.items():
            tensor.external_data.add(key=key, value=str(value))
        return tensor


class Graph:
    def __init__(self, weights: WeightFile) -> None:
        self.weights = weights
        self._nodes: list[NodeProto] = []
        self._inputs: list[Any] = []
        self._tensors: dict[Value, TensorProto] = {}
        self._names = (f"value_{number}" for number in itertools.count())

    def input(self, name: str, dtype: type) -> Value:
        self._inputs.append(helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), None))
        return name

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> Value:
        """The output of a new node. An input is a value, a stored tensor, a constant, or "" to leave it out."""
        return self.node_with([next(self._names)], operator, *inputs, **attributes)[0]

    def node_with(self, outputs: Sequence[Value], operator: str, *inputs: Any, **attributes: Any) -> Sequence[Value]:
        domain = RUNTIME_DOMAIN if operator in RUNTIME_OPERATORS else None
        names = [self._value(each) for each in inputs]
        self._nodes.append(helper.make_node(operator, names, outputs, domain=domain, **attributes))
        return outputs

    def names(self, count: int) -> list[Value]:
        return list(itertools.islice(self._names, count))

    def linear(self, values: Value, weight: np.ndarray) -> Value:
        """`values @ weight.T`, for values of three dimensions.

        A few of T5's channels are far larger than the rest, and would take all 8 bits. Rotating both
        factors by a Hadamard matrix spreads them over their neighbours and leaves the product as it was.
        """
        rotation = _hadamard(math.gcd(weight.shape[1], ROTATED_CHANNELS))
        blocks = self.node("Reshape", values, [0, 0, -1, len(rotation)])
        rotated = self.node("Reshape", self.node("MatMul", blocks, rotation), [0, 0, -1])
        return self.unrotated_linear(rotated, rotate(weight, weight.shape[1]))

    def unrotated_linear(self, values: Value, weight: np.ndarray) -> Value:
        """`values @ weight.T`, where the caller has folded a rotation into the weights that made the values."""
        return self._product(values, self.node("ReduceMax", self.node("Abs", values), axes=[-1]), 128, weight)

    def rectified_linear(self, values: Value, weight: np.ndarray) -> Value:
        """`relu(values) @ weight.T`. Rounding to unsigned bytes is the ReLU, and needs no bit for a sign."""
        return self._product(values, self.node("Clip", self.node("ReduceMax", values, axes=[-1]), TINY), 0, weight)

    def save(self, path: Path, outputs: Mapping[Value, type]) -> None:
        results = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), None)
            for name, dtype in outputs.items()
        ]
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, results, list(self._tensors.values()))
        operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        path.write_bytes(helper.make_model(graph, opset_imports=operator_sets, ir_version=8).SerializeToString())

    def _product(self, values: Value, peaks: Value, zero_point: int, weight: np.ndarray) -> Value:
        """Each token is scaled by its own peak, so its result does not depend on the rest of the batch.

        A token of zeros is divided by zero, but whatever that rounds to is multiplied by zero again.
        """
        step, zero = np.float32(1 / (255 - zero_point)), np.uint8(zero_point)
        rounded = self.node("QuantizeLinear", self.node("Div", values, peaks), step, zero)
        integers, scales = quantize(weight)
        return self.node("MatMulIntegerToFloat", rounded, self.weights.add(integers.T), peaks, step * scales, zero)

    def _value(self, source: Any) -> Value:
        if isinstance(source, str):
            return source
        if not isinstance(source, TensorProto):
            source = numpy_helper.from_array(np.asarray(source), next(self._names))
        self._tensors[source.name] = source
        return source.name


def quantize(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Signed bytes, and a scale for each row.

    Without VNNI, x86 adds the products of two neighbouring inputs in 16 bits, and saturates. The usual
    guard halves every weight's range. It is enough that neighbours sum to 128 at most: 255 * 128 < 2**15.
    """
    pairs = np.add.reduceat(weight, np.arange(0, weight.shape[1], 2), axis=1)
    peaks = np.maximum(np.abs(weight).max(axis=1), np.abs(pairs).max(axis=1))
    scales = np.maximum(peaks, TINY) / np.float32(127)
    return np.rint(weight / scales[:, None]).astype(np.int8), scales


def rotate(weight: np.ndarray, group: int) -> np.ndarray:
    """Each row times a Hadamard matrix that mixes no channels across a boundary of `group` channels."""
    rotation = _hadamard(math.gcd(group, ROTATED_CHANNELS))
    return (weight.reshape(-1, len(rotation)) @ rotation).reshape(weight.shape)


def _hadamard(size: int) -> np.ndarray:
    matrix = np.ones((1, 1))
    while len(matrix) < size:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return (matrix / math.sqrt(size)).astype(np.float32)
