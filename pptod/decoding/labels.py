"""Finds the likeliest of a fixed set of outputs, such as a classifier's labels."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

SEARCHED_FORKS = 8
"""After so many passes a search takes up no new rival, so its cost does not grow with the number of labels."""


@dataclass(frozen=True)
class Trie:
    """Labels that begin with `tokens` and then part ways. One without branches is a whole label."""

    tokens: tuple[int, ...]
    branches: Mapping[int, "Trie"]  # by their next token

    @classmethod
    def of(cls, labels: Collection[tuple[int, ...]]) -> "Trie":
        """The labels are distinct and end with a stop token, so that none is the beginning of another."""
        first, last = min(labels), max(labels)
        shared = first[: shared_length(first, last)]
        groups = defaultdict(list)
        for label in labels if len(labels) > 1 else ():
            groups[label[len(shared)]].append(label)
        return cls(shared, {token: cls.of(group) for token, group in groups.items()})


def shared_length(one: Sequence[int], other: Sequence[int]) -> int:
    """Of the beginning that both have."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (left, right) in pairs if left != right), min(len(one), len(other)))


class LabelSearch:
    """Best first: the model is asked only at forks, and always at the likeliest one that is still open.

    A label's probability is the product of its tokens' at the forks on its way. So once the likeliest open trie
    is a whole label, no other can beat it. Each is a share of the whole vocabulary, not of the fork's branches:
    that a model would rather write something else is the best sign that no label fits.
    """

    def __init__(self, trie: Trie) -> None:
        self.trie, self.probability = trie, 1.0
        self._rivals: list[tuple[float, tuple[int, ...], Trie]] = []
        self._forks = 0

    def follow(self, score: Callable[[Sequence[int]], np.ndarray]) -> None:
        """Moves on from the present fork. `score` gives the log probabilities of tokens that would come next."""
        self._forks += 1
        if self._forks >= SEARCHED_FORKS:
            self._rivals = [rival for rival in self._rivals if not rival[2].branches]
            heapq.heapify(self._rivals)
        shares = np.exp(score(list(self.trie.branches)), dtype=np.float64)
        for branch, share in zip(self.trie.branches.values(), shares.tolist(), strict=True):
            heapq.heappush(self._rivals, (-self.probability * share, branch.tokens, branch))
        negated, _, self.trie = heapq.heappop(self._rivals)
        self.probability = -negated
