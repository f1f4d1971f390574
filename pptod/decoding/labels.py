"""Finds the likeliest of a fixed set of outputs, such as a classifier's labels."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

SEARCHED_FORKS = 8
"""After so many passes a search takes up no new rival, so its cost does not grow with the number of labels."""


@dataclass(frozen=True)
class Trie:
    """Labels that begin with `tokens` and then part ways. One without branches is a whole label."""

    tokens: tuple[int, ...]
    branches: Mapping[int, Trie]  # by their next token
    places: slice  # of its labels among all, in sorted order

    @classmethod
    def of(cls, labels: Collection[tuple[int, ...]], start: int = 0) -> Trie:
        """The labels are distinct and end with a stop token, so that none is the beginning of another."""
        first, last = min(labels), max(labels)
        shared = first[: shared_length(first, last)]
        groups = defaultdict(list)
        for label in sorted(labels) if len(labels) > 1 else ():
            groups[label[len(shared)]].append(label)
        starts = accumulate(map(len, groups.values()), initial=start)
        branches = {token: cls.of(group, at) for (token, group), at in zip(groups.items(), starts, strict=False)}
        return cls(shared, branches, slice(start, start + len(labels)))


def shared_length(one: Sequence[int], other: Sequence[int]) -> int:
    """Of the beginning that both have."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (left, right) in pairs if left != right), min(len(one), len(other)))


class LabelSearch:
    """Best first: the model is asked only at forks, and always at the likeliest one that is still open.

    A label's probability is the product of its tokens' at the forks on its way. So once the likeliest open trie
    is a whole label, no other can beat it. Each is a share of the whole vocabulary, not of the fork's branches:
    that a model would rather write something else is the best sign that no label fits.
    An open trie counts with the highest prior of its labels, so that this holds with priors too.
    """

    def __init__(self, trie: Trie, priors: np.ndarray | None = None) -> None:
        self.trie, self.probability = trie, 1.0
        self._priors = np.ones(trie.places.stop) if priors is None else priors
        self._written = 1.0  # the probability of the trie's tokens alone
        self._rivals: list[tuple[float, tuple[int, ...], Trie, float]] = []
        self._forks = 0

    def follow(self, score: Callable[[Sequence[int]], np.ndarray]) -> None:
        """Moves on from the present fork. `score` gives the log probabilities of tokens that would come next."""
        self._forks += 1
        if self._forks >= SEARCHED_FORKS:
            self._rivals = [rival for rival in self._rivals if not rival[2].branches]
            heapq.heapify(self._rivals)
        shares = np.exp(score(list(self.trie.branches)), dtype=np.float64)
        for branch, share in zip(self.trie.branches.values(), shares.tolist(), strict=True):
            written = self._written * share
            most = written * float(self._priors[branch.places].max())
            heapq.heappush(self._rivals, (-most, branch.tokens, branch, written))
        negated, _, self.trie, self._written = heapq.heappop(self._rivals)
        self.probability = -negated
