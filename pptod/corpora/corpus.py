"""What every reader returns."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from pptod.database import Database
from pptod.dialogue import Dialogue
from pptod.errors import InputError
from pptod.schema import Schema

OUT_OF_SCOPE = "out_of_scope"
"""The intent of a message that no known label fits."""


@dataclass(frozen=True)
class Skip:
    """What a reader yields in place of a record that it cannot use."""

    reason: str


Split = Callable[[], Iterator[Dialogue]]
Records = Callable[[], Iterable[Dialogue | Skip]]


@dataclass(frozen=True)
class Corpus:
    name: str
    schema: Schema
    # "train", "dev" and "test", those that exist. Each call reads the split anew, one dialogue at a time.
    splits: Mapping[str, Split]
    database: Database | None = None
    card: str | None = None  # the name of its card in `pretrain_corpora/`
    note: str | None = None  # printed beside any score on it
    # Domain to slot to the values that its publisher lists, where those do not stem from the labels.
    ontology: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    # Reasons and counts, which grow as splits are read for the first time.
    skipped: Counter[str] = field(default_factory=Counter)
    # The corpus as it is read in a run with another one that has tables. None where that one changes nothing.
    beside: Callable[[Corpus], Corpus | None] | None = None
    # The reader's own way to give a dialogue templates from its states, where it knows more than the schema tells.
    delexicalise: Callable[[Dialogue], Dialogue] | None = None

    @classmethod
    def of(cls, path: Path, schema: Schema, records: Mapping[str, Records], card: str | None = None) -> Corpus:
        """A corpus named after its file or folder, whose readers may skip records."""
        skipped: Counter[str] = Counter()
        splits = {split: counting(partial(_spoken, read), skipped) for split, read in records.items()}
        return cls(
            path.resolve().stem if path.is_file() else path.resolve().name, schema, splits, card=card, skipped=skipped
        )

    def dialogues(self, split: str) -> Iterator[Dialogue]:
        if split not in self.splits:
            raise InputError(f"{self.name} has no {split} split. It has: {', '.join(self.splits)}.")
        return self.splits[split]()


def _spoken(read: Records) -> Iterator[Dialogue | Skip]:
    for record in read():
        is_usable = isinstance(record, Skip) or all(turn.user for turn in record.turns)
        yield record if is_usable else Skip("a dialogue with an empty user message")


def counting(read: Records, skipped: Counter[str]) -> Split:
    """The dialogues of `read`. Each of its skips is added to `skipped` once, however often it is read."""
    counted = 0

    def dialogues() -> Iterator[Dialogue]:
        nonlocal counted
        for position, record in enumerate(read(), 1):
            if isinstance(record, Dialogue):
                yield record
            elif position > counted:
                counted = position
                skipped[record.reason] += 1

    return dialogues
