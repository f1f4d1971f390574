"""Chooses the dialogues of a run: generated ones, a dev set where there is none, a subset, and no overlap."""

import heapq
import random
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from pptod.corpora.corpus import Corpus, Skip, Split, counting
from pptod.dialogue import Dialogue
from pptod.errors import InputError
from pptod.simulation import generate_dialogues
from pptod.training.overlap import HeldOut

_DEV_SHARE = 0.1
_MOST_DEV_DIALOGUES = 1000
OVERLAP = "repeats a dev or test dialogue"


def choose_splits(
    corpora: Sequence[Corpus],
    *,
    fraction: float,
    generated: int,
    seed: int,
    shots: int | None,
    excluded: Sequence[Corpus],
) -> list[Corpus]:
    """The corpora with a train and a dev split each, and no other.

    `shots` keeps so many examples of each intent, all of them for training. No other example is left, so the dev split
    of a corpus of intents is empty. An example is a lone message with an intent; whole dialogues are not affected.
    """
    corpora = [_with_dev(with_generated(corpus, generated, seed), seed, shots is not None) for corpus in corpora]
    if shots and not any(_is_example(each) for corpus in corpora for each in corpus.dialogues("train")):
        raise InputError("`shots` draws from a table of texts and intents, and the data has none. Use `fraction`.")
    held_out = HeldOut(
        dialogue
        for corpus in (*corpora, *excluded)
        for split in corpus.splits.keys() - {"train"} or corpus.splits
        for dialogue in corpus.dialogues(split)
    )
    chosen = []
    for corpus in corpora:
        train, dev = corpus.splits["train"], corpus.splits["dev"]
        if fraction < 1:
            train, dev = (_pick(split, _draw(split, fraction, seed)) for split in (train, dev))
        train = _without(train, held_out, corpus)
        if shots:
            train, dev = _few(train, shots, seed), _where(dev, lambda _, dialogue: not _is_example(dialogue))
        chosen.append(replace(corpus, splits={"train": train, "dev": dev}))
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


def _is_example(dialogue: Dialogue) -> bool:
    return len(dialogue.turns) == 1 and dialogue.turns[0].intent is not None and dialogue.turns[0].state is None


def _with_dev(corpus: Corpus, seed: int, spare_examples: bool) -> Corpus:
    if "train" not in corpus.splits:
        raise InputError(f"{corpus.name} has no train split. It has: {', '.join(corpus.splits) or 'none'}.")
    if "dev" in corpus.splits:
        return corpus
    whole = corpus.splits["train"]
    if (count := _count(whole)) < 2:
        raise InputError(f"{corpus.name} has {count} dialogues. Training needs two or more, as one is kept for dev.")
    drawn = _positions(count, min(_DEV_SHARE, _MOST_DEV_DIALOGUES / count), seed)

    def is_dev(position: int, dialogue: Dialogue) -> bool:
        return position in drawn and not (spare_examples and _is_example(dialogue))

    parts = {"train": _where(whole, lambda *each: not is_dev(*each)), "dev": _where(whole, is_dev)}
    return replace(corpus, splits={**corpus.splits, **parts})


def _count(split: Split) -> int:
    return sum(1 for _ in split())


def _draw(split: Split, share: float, seed: int) -> set[int]:
    return _positions(_count(split), share, seed)


def _positions(count: int, share: float, seed: int) -> set[int]:
    """At least one, if there are any. With one seed, a smaller share is part of a larger one."""
    rng = random.Random(seed)
    return set(heapq.nsmallest(max(1, round(share * count)), range(count), key=lambda _: rng.random()))


def _where(split: Split, keeps: Callable[[int, Dialogue], bool]) -> Split:
    return lambda: (dialogue for position, dialogue in enumerate(split()) if keeps(position, dialogue))


def _pick(split: Split, positions: Collection[int]) -> Split:
    return _where(split, lambda position, _: position in positions)


def _few(split: Split, shots: int, seed: int) -> Split:
    rng = random.Random(seed)
    drawn: defaultdict[str | None, list[tuple[float, int]]] = defaultdict(list)
    for position, dialogue in enumerate(split()):
        if _is_example(dialogue):
            best = drawn[dialogue.turns[0].intent]
            (heapq.heappush if len(best) < shots else heapq.heappushpop)(best, (rng.random(), position))
    kept = {position for best in drawn.values() for _, position in best}
    return _where(split, lambda position, dialogue: position in kept or not _is_example(dialogue))


def _without(split: Split, held_out: HeldOut, corpus: Corpus) -> Split:
    return counting(lambda: (Skip(OVERLAP) if each in held_out else each for each in split()), corpus.skipped)
