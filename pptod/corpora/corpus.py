"""What every reader returns."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from pptod.database import Database
from pptod.dialogue import Dialogue
from pptod.errors import InputError
from pptod.schema import Schema


@dataclass(frozen=True)
class Corpus:
    name: str
    schema: Schema
    # "train", "dev" and "test", those that exist. Each call reads the split anew, one dialogue at a time.
    splits: Mapping[str, Callable[[], Iterator[Dialogue]]]
    database: Database | None = None
    card: str | None = None  # the name of its card in `pretrain_corpora/`
    note: str | None = None  # printed beside any score on it
    # Reasons and counts, which grow as splits are read.
    skipped: Counter[str] = field(default_factory=Counter)

    def dialogues(self, split: str) -> Iterator[Dialogue]:
        if split not in self.splits:
            raise InputError(f"{self.name} has no {split} split. It has: {', '.join(self.splits)}.")
        return self.splits[split]()
