"""The fast CPU back end: ONNX Runtime, with 8-bit products and an output layer cut to the tokens that can occur."""

import math
import threading
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
from onnxruntime import InferenceSession

from pptod.decoding.batching import decode_rows, in_batches, reusable
from pptod.decoding.decoder import Output, Request
from pptod.decoding.onnx_cache import cached_graphs
from pptod.decoding.onnx_runner import Runner, open_session
from pptod.decoding.saved import SavedT5

DECODER_TOKENS = 2048
CACHE_ROOM = 16
VECTOR = 16
# Few rows wait on the weights' way from memory, so checking more of a draft costs them little.
DRAFTED_TOKENS = 8
LONGEST_DRAFT = 5


class OnnxDecoder:
    """A request may produce the tokens of `vocabulary` (None for all), its own `extra` and its `stop`.

    A memory is the keys and values of cross-attention: (input length, layers * 2, heads, head size).
    """

    def __init__(self, folder: Path, vocabulary: Sequence[int] | None, cache_in: Path | None = None) -> None:
        model = SavedT5(folder)
        graphs = cached_graphs(model, None if vocabulary is None else sorted({*map(int, vocabulary)}), cache_in)
        self._config = model.config
        self._vocabulary = None if vocabulary is None else frozenset(vocabulary)
        self._encoder = Runner(graphs / "encoder.onnx")
        self._decoder = Runner(graphs / "decoder.onnx")
        self._head = cache(partial(open_session, graphs / "head.onnx", threads=1))  # only labels need it
        self._scratch = _Scratch()

    def encode(self, inputs: Sequence[Sequence[int]]) -> list[np.ndarray]:
        """One at a time: an input has tokens enough to keep the products busy, and then needs no padding."""
        return self._encoder.map(self._encode, inputs)

    def summary(self, memory: np.ndarray) -> np.ndarray:
        return memory[:, 0].mean(0).ravel()

    def decode(self, requests: Sequence[Request]) -> list[Output]:
        run = partial(self._decoder.map, self._decode)
        return in_batches(run, requests, lambda request: len(request.memory), DECODER_TOKENS)

    def _encode(self, session: InferenceSession, tokens: Sequence[int]) -> np.ndarray:
        positions = np.arange(len(tokens))
        inputs = {"tokens": np.array([tokens], np.int64), "offsets": positions - positions[None, :, None]}
        [memory] = session.run(None, inputs)
        return memory.reshape(len(tokens), -1, self._config.num_heads, self._config.d_kv)

    def _decode(self, session: InferenceSession, requests: Sequence[Request]) -> list[Output]:
        extra = [
            [request.stop, *(() if self._vocabulary is None else set(request.extra) - self._vocabulary)]
            for request in requests
        ]
        return decode_rows(_Rows(session, self._head, self._config.d_model, self._scratch, requests, extra), requests)


class _Scratch(threading.local):
    """Buffers that a thread uses again and again, as faulting in fresh pages costs more than filling them."""

    def __init__(self) -> None:
        self.buffers: dict[str, np.ndarray] = {}

    def array(self, name: str, *shape: int) -> np.ndarray:
        size = math.prod(shape)
        if name not in self.buffers or len(self.buffers[name]) < size:
            self.buffers[name] = np.zeros(size + size // 2, np.float32)
        return self.buffers[name][:size].reshape(shape)


class _Rows:
    """The caches of a batch of requests, in buffers that the runtime reads and extends in place."""

    def __init__(
        self,
        session: InferenceSession,
        head: Callable[[], InferenceSession],
        model_size: int,
        scratch: _Scratch,
        requests: Sequence[Request],
        extra: Sequence[Sequence[int]],
    ) -> None:
        memories = [request.memory for request in requests]
        self.requests = list(requests)
        self.cached: list[list[int]] = [[] for _ in requests]
        self.session = session
        self.head = head
        self.model_size = model_size
        self.scratch = scratch
        self.binding = session.io_binding()
        self.bound_rows = 0
        self.extra = _padded(extra, max(map(len, extra)))
        _, parts, heads, head_size = memories[0].shape
        # Rounding to 8 bits magnifies a difference in the last bit, so a row's sums must be taken in the same order
        # in any batch. They are if it is padded to whole vectors, and if no pass has just one token a row.
        longest = _whole_vectors(max(map(len, memories)))
        # Both are (layers * 2, rows, heads, length, head size).
        self.memory = scratch.array("memory", parts, len(memories), heads, longest, head_size)
        self.cache = self.memory[:, :, :, :0]
        self.memory_bias = np.zeros((len(memories), 1, 1, longest), np.float32)
        for row, memory in enumerate(memories):
            self.memory[:, row, :, : len(memory)] = memory.transpose(1, 2, 0, 3)
            self.memory[:, row, :, len(memory) :] = 0
            self.memory_bias[row, ..., len(memory) :] = -np.inf

    def advance(self, sequences: Sequence[list[int]]) -> list[list[int]]:
        """Feeds a draft after the tokens, and keeps as much of it as the model would have written itself."""
        rows = len(sequences)
        held = list(map(reusable, self.cached, sequences, strict=False))
        writing = [request for request in self.requests[:rows] if not request.labels]
        count = min(LONGEST_DRAFT, max(1, DRAFTED_TOKENS // max(1, len(writing))))
        drafts = [
            [request.stop] * count if request.labels else request.draft(sequence, count)
            for request, sequence in zip(self.requests, sequences, strict=False)
        ]
        # What is drafted past the end of every row is not worth checking.
        ends = ([*draft, each.stop].index(each.stop) for draft, each in zip(drafts, self.requests, strict=False))
        count = max(1, *ends)
        self.cached[:rows] = [sequence + draft[:count] for sequence, draft in zip(sequences, drafts, strict=True)]
        new = [tokens[kept:] for tokens, kept in zip(self.cached, held, strict=False)]
        outputs = []
        for draft, chosen in zip(drafts, self._run(new, np.array(held), count + 1), strict=True):
            right = next((index for index in range(count) if draft[index] != chosen[index]), count)
            outputs.append(chosen[: right + 1])
        return outputs

    def log_probabilities(self, row: int, tokens: Sequence[int]) -> np.ndarray:
        return self.head().run(None, {"hidden": self.last[row], "tokens": np.array(tokens, np.int64)})[0]

    def move(self, source: int, target: int) -> None:
        cache = self.cache[:, :, :, : len(self.cached[source])]
        for array in (*self.memory, *cache, self.memory_bias, self.extra):
            array[target] = array[source]
        self.cached[target], self.requests[target] = self.cached[source], self.requests[source]

    def _run(self, tokens: Sequence[Sequence[int]], held: np.ndarray, wanted: int) -> list[list[int]]:
        """The best token after each of a row's last `wanted` ones. Its cache holds `held` tokens already."""
        rows, counts = len(tokens), np.array([len(each) for each in tokens])
        width, heads = int(counts.max()), self.memory.shape[2]
        positions = held[:, None] + np.arange(width)
        self._bind_buffers(rows, positions.max() + 1)
        places = np.empty((rows, width, heads, 3), np.int64)
        places[..., 0], places[..., 1], places[..., 2] = (
            np.arange(rows)[:, None, None],
            np.arange(heads),
            positions[..., None],
        )
        inputs = {
            "tokens": _padded(tokens, width),
            "offsets": np.arange(self.cache.shape[3]) - positions[:, :, None],
            "places": places,
            "wanted": (counts[:, None] + np.arange(-wanted, 0))[..., None],
            "memory_bias": self.memory_bias[:rows].repeat(width, axis=2),
            "wanted_memory_bias": self.memory_bias[:rows].repeat(wanted, axis=2),
            "extra": self.extra[:rows].repeat(wanted, axis=0),
        }
        for name, array in inputs.items():
            self.binding.bind_cpu_input(name, array)
        best = np.empty((rows * wanted, 1), np.int64)
        hidden = np.empty((rows * wanted, 1, self.model_size), np.float32)
        self._bind_output("best", best)
        self._bind_output("hidden", hidden)
        self.session.run_with_iobinding(self.binding)
        self.last = hidden[::wanted, 0]  # the states before the drafts
        return best.reshape(rows, wanted).tolist()

    def _bind_buffers(self, rows: int, length: int) -> None:
        parts, _, heads, capacity, head_size = self.cache.shape
        if length > capacity:
            held = self.cache[:, :rows].copy()
            room = _whole_vectors(length + max(capacity // 2, CACHE_ROOM))
            self.cache = self.scratch.array("cache", parts, rows, heads, room, head_size)
            self.cache[:, :, :, :capacity] = held
        elif rows == self.bound_rows:
            return
        self.bound_rows = rows
        for number in range(parts):
            self.binding.bind_cpu_input(f"memory_{number}", self.memory[number, :rows])
            self.binding.bind_cpu_input(f"cache_{number}", self.cache[number, :rows])
            self._bind_output(f"updated_{number}", self.cache[number, :rows])

    def _bind_output(self, name: str, array: np.ndarray) -> None:
        self.binding.bind_output(name, "cpu", 0, array.dtype, array.shape, array.ctypes.data)


def _whole_vectors(length: int) -> int:
    return -(-length // VECTOR) * VECTOR


def _padded(rows: Sequence[Sequence[int]], width: int) -> np.ndarray:
    """Each row filled up with its own last token."""
    return np.array([[*row, *[row[-1]] * (width - len(row))] for row in rows], np.int64)
