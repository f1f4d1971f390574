"""What the back ends share: batches of like length, and the decoding loop that finished rows leave."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Protocol

import numpy as np

from pptod.decoding.decoder import Output, Request
from pptod.decoding.labels import LabelSearch, shared_length


class Rows(Protocol):
    """A back end's caches for one batch of requests, a row each."""

    def advance(self, sequences: Sequence[list[int]]) -> list[list[int]]:
        """One or more next tokens for each of the first rows, given its whole sequence. Later rows are finished."""
        ...

    def log_probabilities(self, row: int, tokens: Sequence[int]) -> np.ndarray:
        """Of `tokens`, as the successor of the sequence that the row was last given."""
        ...

    def move(self, source: int, target: int) -> None:
        """Overwrites one row with another."""
        ...


class _Job:
    """A request, and how far it has come."""

    def __init__(self, request: Request, scores: bool) -> None:
        self.request = request
        self.probability = 1.0 if scores else None
        self.search = request.labels and LabelSearch(request.labels, request.priors)
        self.tokens = list(request.labels.tokens) if request.labels else []

    def take(self, new: list[int], score: Callable[[Sequence[int]], np.ndarray]) -> None:
        if self.search:
            self.search.follow(score)
            self.tokens, self.probability = list(self.search.trie.tokens), self.search.probability
        else:
            if self.probability is not None:
                self.probability = min(self.probability, float(np.exp(score(new[:1])[0])))
            end = new.index(self.request.stop) + 1 if self.request.stop in new else len(new)
            self.tokens += new[: min(end, self.request.limit - len(self.tokens))]

    def is_finished(self) -> bool:
        if self.search:
            return not self.search.trie.branches
        return len(self.tokens) >= self.request.limit or self.tokens[-1:] == [self.request.stop]


def decode_rows(rows: Rows, requests: Sequence[Request], scores: bool = False) -> list[Output]:
    """The last row takes a finished row's place, so that leaving the batch copies one row and not all.

    `scores` is for rows that advance by one token at a time.
    """
    jobs = [_Job(request, scores or bool(request.labels)) for request in requests]
    active = jobs.copy()
    while True:
        for row in reversed(range(len(active))):
            if active[row].is_finished():
                last = active.pop()
                if row < len(active):
                    active[row] = last
                    rows.move(len(active), row)
        if not active:
            return [Output(job.tokens, job.probability) for job in jobs]
        for row, new in enumerate(rows.advance([[*job.request.start, *job.tokens] for job in active])):
            active[row].take(new, partial(rows.log_probabilities, row))


def reusable(cached: list[int], sequence: list[int]) -> int:
    """How many of a cache's tokens stay. The sequence's last one is always fed, as its successor is wanted."""
    return shared_length(cached, sequence[:-1])


def in_batches[Item, Result](
    run: Callable[[list[list[Item]]], Iterable[list[Result]]],
    items: Sequence[Item],
    length: Callable[[Item], int],
    tokens: int,
) -> list[Result]:
    """A result for each item. `run` gets batches of like length: at most `tokens` once padded, or else one item."""
    batches: list[list[int]] = []
    for index in sorted(range(len(items)), key=lambda index: length(items[index])):
        if not batches or (len(batches[-1]) + 1) * length(items[index]) > tokens:
            batches.append([])
        batches[-1].append(index)
    results: dict[int, Result] = {}
    for batch, outputs in zip(batches, run([[items[index] for index in batch] for batch in batches]), strict=True):
        results.update(zip(batch, outputs, strict=True))
    return [results[index] for index in range(len(items))]
