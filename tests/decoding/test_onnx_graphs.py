import numpy as np
import onnxruntime
import pytest
import torch
from transformers.models.t5.modeling_t5 import T5Attention

from pptod.decoding.onnx_builder import Graph, WeightFile
from pptod.decoding.onnx_t5 import position_buckets


def product(method, values, weight, folder):
    with (folder / "weights.bin").open("wb") as file:
        graph = Graph(WeightFile(file))
        output = method(graph, graph.input("values", np.float32), weight.astype(np.float32))
        graph.save(folder / "graph.onnx", {output: np.float32})
    session = onnxruntime.InferenceSession(folder / "graph.onnx")
    return session.run(None, {"values": values[None].astype(np.float32)})[0][0]


@pytest.mark.parametrize("bidirectional", [False, True])
@pytest.mark.parametrize(("buckets", "reach"), [(32, 128), (8, 20), (64, 256)])
def test_position_buckets_are_those_of_transformers(buckets, reach, bidirectional):
    expected = T5Attention._relative_position_bucket(torch.arange(-300, 301), bidirectional, buckets, reach)
    ours = position_buckets(np.arange(-300, 301), buckets, reach, bidirectional=bidirectional)
    assert ours.tolist() == expected.tolist()


def test_the_largest_inputs_and_weights_do_not_saturate(tmp_path):
    weight = np.array([[1.0] * 64, [-1.0] * 64])
    result = product(Graph.rectified_linear, np.full((1, 64), 3.0), weight, tmp_path)
    assert result[0] == pytest.approx([192, -192], rel=0.01)


@pytest.mark.parametrize("method", [Graph.linear, Graph.rectified_linear])
def test_each_token_keeps_its_precision_beside_a_far_larger_one(method, tmp_path):
    draw = np.random.default_rng(0)
    values, weight = draw.uniform(size=(3, 64)) * [[1e4], [1e-3], [0]], draw.normal(size=(20, 64))
    expected = values @ weight.T
    errors = np.linalg.norm(product(method, values, weight, tmp_path) - expected, axis=1)
    assert (errors <= 0.03 * np.linalg.norm(expected, axis=1)).all()


def test_negative_inputs_are_rectified(tmp_path):
    result = product(Graph.rectified_linear, np.array([[-9.0, 2], [-1, -3]]), np.array([[1.0, 1]]), tmp_path)
    assert result[:, 0] == pytest.approx([2, 0], rel=0.01)


def test_an_outlying_channel_does_not_erase_the_others(tmp_path):
    draw = np.random.default_rng(0)
    values, weight = draw.normal(size=(8, 64)), draw.normal(size=(50, 64))
    values[:, 5], weight[:, 5] = 100, 0
    rotated = np.linalg.norm(product(Graph.linear, values, weight, tmp_path) - values @ weight.T)
    plain = np.linalg.norm((np.rint(values * 1.27) / 1.27 - values) @ weight.T)
    assert rotated < 0.7 * plain
