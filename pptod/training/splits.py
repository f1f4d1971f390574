"""Chooses the dialogues of a run: generated ones, a dev set where there is none, a fraction, and no overlap."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b
from itertools import chain

from pptod.corpora import Corpus
from pptod.dialogue import Dialogue, fold
from pptod.errors import InputError
from pptod.simulation import generate_dialogues

Split = Callable[[], Iterator[Dialogue]]

_DEV_SHARE = 0.1
_MOST_DEV_DIALOGUES = 1000
OVERLAP = "repeats a dev or test dialogue"


def choose_splits(corpora: Sequence[Corpus], fraction: float, generated: int, seed: int) -> list[Corpus]:
    """The corpora with a train and a dev split each, and no other."""
    corpora = [_with_dev(with_generated(corpus, generated, seed), seed) for corpus in corpora]
    # Of a test set only a hash of the users' words is read, and only to keep them out of training.
    held_out = {
        _fingerprint(dialogue)
        for corpus in corpora
        for split in corpus.splits.keys() - {"train"}
        for dialogue in corpus.dialogues(split)
    }
    chosen = []
    for corpus in corpora:
        train, dev = (corpus.splits[split] for split in ("train", "dev"))
        if fraction < 1:
            train, dev = (_pick(split, _draw(_count(split), fraction, seed)) for split in (train, dev))
        chosen.append(replace(corpus, splits={"train": _without(train, held_out, corpus), "dev": dev}))
    return chosen


def with_generated(corpus: Corpus, count: int, seed: int) -> Corpus:
    """A domain folder's own dialogues followed by generated ones. Any other corpus stays as it is."""
    database = corpus.database
    if corpus.card != "domain" or database is None or not count:
        return corpus
    own = corpus.splits.get("train", lambda: iter(()))

    def train() -> Iterator[Dialogue]:
        return chain(own(), generate_dialogues(corpus.schema, database, count, seed))

    return replace(corpus, splits={**corpus.splits, "train": train})


def _with_dev(corpus: Corpus, seed: int) -> Corpus:
    if "train" not in corpus.splits:
        raise InputError(f"{corpus.name} has no train split. It has: {', '.join(corpus.splits) or 'none'}.")
    if "dev" in corpus.splits:
        return corpus
    whole = corpus.splits["train"]
    if (count := _count(whole)) < 2:
        raise InputError(f"{corpus.name} has {count} dialogues. Training needs two or more, as one is kept for dev.")
    dev = _draw(count, min(_DEV_SHARE, _MOST_DEV_DIALOGUES / count), seed)
    parts = {"train": _pick(whole, set(range(count)) - dev), "dev": _pick(whole, dev)}
    return replace(corpus, splits={**corpus.splits, **parts})


def _count(split: Split) -> int:
    return sum(1 for _ in split())


def _draw(count: int, share: float, seed: int) -> set[int]:
    """At least one position. With one seed, a smaller share is part of a larger one."""
    order = random.Random(seed).sample(range(count), count)
    return set(order[: max(1, round(share * count))])


def _pick(split: Split, positions: set[int]) -> Split:
    return lambda: (dialogue for position, dialogue in enumerate(split()) if position in positions)


def _fingerprint(dialogue: Dialogue) -> bytes:
    return blake2b(fold(" ".join(turn.user for turn in dialogue.turns)).encode(), digest_size=8).digest()


def _without(split: Split, held_out: set[bytes], corpus: Corpus) -> Split:
    def read() -> Iterator[Dialogue]:
        for dialogue in split():
            if _fingerprint(dialogue) in held_out:
                corpus.skipped[OVERLAP] += 1
            else:
                yield dialogue

    return read
