"""Which rows each step trains on. A step's batch depends on the seed and the step's number alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil

import datasets
import numpy as np

from pptod.training.dataset import TASKS, Row, labelled_tasks, row_tokens, with_tasks


@dataclass(frozen=True)
class Share:
    """What an epoch takes of one corpus."""

    draws: int  # of rows, each once before any comes twice
    chances: tuple[float, ...] = (1.0,) * len(TASKS)  # that a drawn row keeps each task


class Batches:
    """An endless stream of shuffled epochs, so every batch is full and no row is left out."""

    def __init__(self, parts: Sequence[datasets.Dataset], shares: Sequence[Share], size: int, seed: int) -> None:
        self._rows = datasets.concatenate_datasets(list(parts))
        self._labelled = [labelled_tasks(part) for part in parts]
        self._shares = shares
        self._size = size
        self._seed = seed
        self._epoch = lru_cache(maxsize=2)(self._draw)
        self.epoch_rows = len(self._epoch(0)[0])

    def __getitem__(self, step: int) -> list[Row]:
        return [
            self._row(*divmod(place, self.epoch_rows)) for place in range(step * self._size, (step + 1) * self._size)
        ]

    def _row(self, epoch: int, place: int) -> Row:
        order, kept = self._epoch(epoch)
        place %= len(order)  # where tasks are left out by chance, epochs differ a little in length
        return with_tasks(self._rows[int(order[place])], kept[place])

    def _draw(self, epoch: int) -> tuple[np.ndarray, np.ndarray]:
        """The epoch's rows in order, and the tasks that each keeps: (rows,) and (rows, tasks)."""
        random = np.random.default_rng((self._seed, epoch))
        orders, kept, start = [], [], 0
        for labelled, share in zip(self._labelled, self._shares, strict=True):
            order = np.resize(random.permutation(len(labelled)), share.draws)
            tasks = labelled[order] & (random.random((share.draws, len(TASKS)), np.float32) < share.chances)
            tasks[0] = labelled[order[0]]  # so that no epoch is empty
            orders.append(start + order[tasks.any(1)])
            kept.append(tasks[tasks.any(1)])
            start += len(labelled)
        shuffled = random.permutation(sum(map(len, orders)))
        return np.concatenate(orders)[shuffled], np.concatenate(kept)[shuffled]


def micro_batches(rows: Sequence[Row], tokens: int, processes: int = 1) -> list[list[Row]]:
    """`rows` in groups of like length and about `tokens` tokens. Each process takes one of every `processes` groups."""
    ordered = sorted(rows, key=row_tokens)
    rounds = min(ceil(sum(map(row_tokens, rows)) / (tokens * processes)), len(rows) // processes)
    # Dealt out like cards, so that no process waits for another's longer rows.
    return [
        [ordered[index] for index in places[process::processes]]
        for places in np.array_split(np.arange(len(rows)), rounds)
        for process in range(processes)
    ]
