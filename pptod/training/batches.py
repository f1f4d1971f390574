"""Which rows each step trains on. A step's batch depends on the seed and the step's number alone."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil

import datasets
import numpy as np

from pptod.training.dataset import Row, row_tokens


class Batches:
    """An endless stream of shuffled epochs, so every batch is full and no row is left out."""

    def __init__(self, parts: Sequence[datasets.Dataset], weights: Sequence[float], size: int, seed: int) -> None:
        self._rows = datasets.concatenate_datasets(list(parts))
        self._lengths = [len(part) for part in parts]
        self._draws = [ceil(len(part) * weight) for part, weight in zip(parts, weights, strict=True)]
        self._size = size
        self._seed = seed
        self._order = lru_cache(maxsize=2)(self._shuffle)
        self.epoch_rows = sum(self._draws)

    def __getitem__(self, step: int) -> list[Row]:
        places = (divmod(place, self.epoch_rows) for place in range(step * self._size, (step + 1) * self._size))
        return [self._rows[int(self._order(epoch)[index])] for epoch, index in places]

    def _shuffle(self, epoch: int) -> np.ndarray:
        random = np.random.default_rng((self._seed, epoch))
        starts = np.cumsum([0, *self._lengths])
        parts = [
            start + np.resize(random.permutation(length), draws)
            for start, length, draws in zip(starts, self._lengths, self._draws, strict=False)
        ]
        return random.permutation(np.concatenate(parts))


def micro_batches(rows: Sequence[Row], tokens: int, processes: int = 1) -> list[list[Row]]:
    """`rows` in groups of like length and about `tokens` tokens; as many groups for each process."""
    ordered = sorted(rows, key=row_tokens)
    rounds = min(ceil(sum(map(row_tokens, rows)) / (tokens * processes)), len(rows) // processes)
    return [[ordered[index] for index in group] for group in np.array_split(np.arange(len(rows)), rounds * processes)]
