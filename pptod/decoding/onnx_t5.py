"""T5 as ONNX graphs: an encoder of one input, a decoder that advances a batch of rows, and a whole output layer."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from onnx import TensorProto

from pptod.decoding.onnx_builder import Graph, Value, WeightFile, rotate
from pptod.decoding.saved import SavedT5

SHORTLIST = 8


def write_graphs(model: SavedT5, vocabulary: Sequence[int] | None, folder: Path) -> None:
    """Writes `encoder.onnx`, `decoder.onnx`, `head.onnx` and their weights into a new folder."""
    folder.mkdir()
    with (folder / "weights.bin").open("wb") as file:
        weights = WeightFile(file)
        embeddings = weights.add(model["shared"])
        _Encoder(model, weights).write(embeddings, folder / "encoder.onnx")
        head = weights.add(model["lm_head"]) if "lm_head" in model else embeddings
        _Decoder(model, weights).write(embeddings, head, vocabulary, folder / "decoder.onnx")
        _write_head(Graph(weights), model, head, folder / "head.onnx")


def _write_head(graph: Graph, model: SavedT5, exact_head: TensorProto, path: Path) -> None:
    """The log probabilities of some tokens, from one of the decoder's `hidden` states.

    Their own logits are in 32 bits. The other tokens only add to the sum, for which 8 bits do.
    """
    hidden = graph.node("Mul", graph.input("hidden", np.float32), np.float32(model.config.output_scale))
    tokens = graph.input("tokens", np.int64)
    head = model.output_layer()
    mean = head.mean(axis=0)  # shifts all logits alike, and would take up bits
    rough = graph.node("Reshape", graph.linear(graph.node("Reshape", hidden, [1, 1, -1]), head - mean), [-1])
    exact = graph.node("MatMul", graph.node("Sub", graph.node("Gather", exact_head, tokens), mean), hidden)
    logits = graph.node("ScatterElements", rough, tokens, exact)
    graph.save(path, {graph.node("Gather", graph.node("LogSoftmax", logits), tokens): np.float32})


def position_buckets(offsets: np.ndarray, buckets: int, max_distance: int, *, bidirectional: bool) -> np.ndarray:
    """The row of T5's bias table for each key position minus query position: exact when near, logarithmic when far."""
    if bidirectional:
        half = buckets // 2
        return half * (offsets > 0) + position_buckets(-np.abs(offsets), half, max_distance, bidirectional=False)
    distances, exact = np.maximum(-offsets, 0), buckets // 2
    share = np.log(np.maximum(distances, exact) / exact) / math.log(max_distance / exact)
    # The margin keeps a distance that lies exactly on a boundary from being rounded to just below it.
    far = exact + (share * (buckets - exact) + 1e-9).astype(np.int64)
    return np.where(distances < exact, distances, np.minimum(far, buckets - 1))


class _Stack(Graph):
    """What the encoder and the decoder share. Hidden states are (rows, tokens, model size)."""

    def __init__(self, model: SavedT5, weights: WeightFile) -> None:
        super().__init__(weights)
        self.model = model
        self.config = model.config

    def norm(self, hidden: Value, name: str) -> Value:
        epsilon = self.config.layer_norm_epsilon
        return self.node("SimplifiedLayerNormalization", hidden, self.model[name], axis=-1, epsilon=epsilon)

    def matrix(self, name: str) -> np.ndarray:
        """Attention only averages a head's values, so their rotation is folded into the matrices around it."""
        if name.endswith("Attention.v"):
            return rotate(self.model[name].T, self.config.d_kv).T
        return rotate(self.model[name], self.config.d_kv) if name.endswith("Attention.o") else self.model[name]

    def project(self, hidden: Value, layer: str, *names: str) -> Value:
        """Norms the hidden states and applies several of a layer's matrices in one product."""
        weight = np.concatenate([self.matrix(f"{layer}.{name}") for name in names])
        return self.linear(self.norm(hidden, f"{layer}.layer_norm"), weight)

    def queries_keys_values(self, hidden: Value, layer: str) -> Sequence[Value]:
        joined = self.project(hidden, layer, "SelfAttention.q", "SelfAttention.k", "SelfAttention.v")
        return self.node_with(self.names(3), "Split", joined, axis=-1)

    def attend(self, queries: Value, keys: Value, values: Value, bias: Value) -> Value:
        heads = self.config.num_heads
        return self.node("MultiHeadAttention", queries, keys, values, "", "", bias, num_heads=heads, scale=1.0)

    def add(self, hidden: Value, attended: Value, name: str) -> Value:
        return self.node("Add", hidden, self.unrotated_linear(attended, self.matrix(name)))

    def feed_forward(self, hidden: Value, layer: str) -> Value:
        if self.config.feed_forward_proj == "relu":
            inner = self.project(hidden, layer, "DenseReluDense.wi")
            return self.node("Add", hidden, self.rectified_linear(inner, self.model[f"{layer}.DenseReluDense.wo"]))
        both = self.project(hidden, layer, "DenseReluDense.wi_0", "DenseReluDense.wi_1")
        gate, inner = self.node_with(self.names(2), "Split", both, axis=-1)
        gated = self.node("Mul", self.node("FastGelu", gate), inner)
        return self.node("Add", hidden, self.linear(gated, self.model[f"{layer}.DenseReluDense.wo"]))

    def position_bias(self, stack: str) -> Value:
        """From the input `offsets`, (rows, queries, keys), to (rows, heads, queries, keys)."""
        reach = self.config.relative_attention_max_distance
        table = self.model[f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias"]
        buckets = position_buckets(np.arange(-reach, reach + 1), len(table), reach, bidirectional=stack == "encoder")
        biases = table[buckets]
        if stack == "decoder":
            biases[reach + 1 :] = -np.inf  # the future, and the cache's unused room with it
        offsets = self.node("Add", self.node("Clip", self.input("offsets", np.int64), -reach, reach), reach)
        return self.node("Transpose", self.node("Gather", biases, offsets), perm=[0, 3, 1, 2])


class _Encoder(_Stack):
    def write(self, embeddings: TensorProto, path: Path) -> None:
        """The output is every decoder layer's cross-attention keys and values: (1, tokens, layers * 2 * inner size)."""
        hidden = self.node("Gather", embeddings, self.input("tokens", np.int64))
        bias = self.position_bias("encoder")
        for index in range(self.config.num_layers):
            own, feed_forward = (f"encoder.block.{index}.layer.{number}" for number in range(2))
            queries, keys, values = self.queries_keys_values(hidden, own)
            hidden = self.add(hidden, self.attend(queries, keys, values, bias), f"{own}.SelfAttention.o")
            hidden = self.feed_forward(hidden, feed_forward)
        matrices = [
            self.matrix(f"decoder.block.{index}.layer.1.EncDecAttention.{part}")
            for index in range(self.config.decoder_layers)
            for part in "kv"
        ]
        memory = self.linear(self.norm(hidden, "encoder.final_layer_norm"), np.concatenate(matrices))
        self.save(path, {memory: np.float32})


class _Decoder(_Stack):
    def write(self, embeddings: TensorProto, head: TensorProto, vocabulary: Sequence[int] | None, path: Path) -> None:
        """Caches and memories are (rows, heads, length, head size); keys have even numbers and values odd ones.

        The caller binds `updated_N` to the buffer of `cache_N`, which is then written in place at `places`.
        """
        hidden = self.node("Gather", embeddings, self.input("tokens", np.int64))
        bias = self.position_bias("decoder")
        memory_bias = self.input("memory_bias", np.float32)
        places = self.input("places", np.int64)  # (rows, tokens, heads, 3): a row, a head and a position
        heads, layers = self.config.num_heads, self.config.decoder_layers
        for index in range(layers):
            own, cross, feed_forward = (f"decoder.block.{index}.layer.{number}" for number in range(3))
            pair = 2 * index, 2 * index + 1
            queries, *new = self.queries_keys_values(hidden, own)
            for number, each in zip(pair, new, strict=True):
                cache, by_head = (
                    self.input(f"cache_{number}", np.float32),
                    self.node("Reshape", each, [0, 0, heads, -1]),
                )
                self.node_with([f"updated_{number}"], "ScatterND", cache, places, by_head)
            mixed = self.attend(queries, f"updated_{pair[0]}", f"updated_{pair[1]}", bias)
            if index == layers - 1:
                # The caches are complete, and only the tokens whose successors are wanted go on.
                wanted = self.input("wanted", np.int64)  # (rows, wanted tokens, 1)
                hidden, mixed, memory_bias = (
                    self.node("GatherND", hidden, wanted, batch_dims=1),
                    self.node("GatherND", mixed, wanted, batch_dims=1),
                    self.input("wanted_memory_bias", np.float32),
                )
            hidden = self.add(hidden, mixed, f"{own}.SelfAttention.o")
            keys, values = (self.input(f"memory_{number}", np.float32) for number in pair)
            mixed = self.attend(self.project(hidden, cross, "EncDecAttention.q"), keys, values, memory_bias)
            hidden = self.feed_forward(self.add(hidden, mixed, f"{cross}.EncDecAttention.o"), feed_forward)
        hidden = self.norm(hidden, "decoder.final_layer_norm")
        self.node_with(["hidden"], "Reshape", hidden, [-1, 1, embeddings.dims[1]])
        self._choose("hidden", head, vocabulary)
        caches = {f"updated_{number}": np.float32 for number in range(2 * layers)}
        self.save(path, {"best": np.int64, "hidden": np.float32, **caches})

    def _choose(self, hidden: Value, exact_head: TensorProto, vocabulary: Sequence[int] | None) -> None:
        """The output layer suffers most from 8 bits, so they only shortlist: 32 bits choose, among `extra` too.

        Only the order of the scores counts. So a tied layer's scale is left out, and the mean row can be taken away.
        """
        head = self.model.output_layer()
        tokens = np.arange(len(head)) if vocabulary is None else np.array(vocabulary)
        head = head[tokens]
        head -= head.mean(axis=0)
        _, places = self.node_with(self.names(2), "TopK", self.linear(hidden, head), [min(SHORTLIST, len(tokens))])
        shortlist = self.node("Flatten", self.node("Gather", tokens, places))
        candidates = self.node("Concat", shortlist, self.input("extra", np.int64), axis=1)  # (rows, candidates)
        scores = self.node(
            "MatMul", self.node("Gather", exact_head, candidates), self.node("Reshape", hidden, [0, -1, 1])
        )
        self.node_with(["best"], "GatherElements", candidates, self.node("ArgMax", scores, axis=1, keepdims=0), axis=1)
