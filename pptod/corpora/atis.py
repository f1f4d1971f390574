"""Reads ATIS as JointSLU lays it out: words and tags on a line, with the intent in the place of the last tag."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pptod.corpora.corpus import Corpus, Skip
from pptod.corpora.records import converted, find_file, text_lines
from pptod.dialogue import Dialogue, Turn
from pptod.schema import Schema

_SPLITS = {"train": "atis-2.train.w-intent.iob", "dev": "atis-2.dev.w-intent.iob", "test": "atis.test.w-intent.iob"}


def recognises(path: Path) -> bool:
    return any(find_file(path, name, "data") for name in _SPLITS.values())


def read(path: Path) -> Corpus:
    files = {split: file for split, name in _SPLITS.items() if (file := find_file(path, name, "data"))}
    splits = {split: partial(_records, split, file) for split, file in files.items()}
    return Corpus.of(path, Schema(), splits, card="atis")


def _records(split: str, file: Path) -> Iterator[Dialogue | Skip]:
    return converted(text_lines(file), partial(_dialogue, split), file)


def _dialogue(split: str, line: str, number: int) -> Dialogue:
    text, tags = line.split("\t")
    # A message with two intents has one label, as in the published scores. Their order varies in the files.
    intents = sorted(intent.removeprefix("atis_") for intent in tags.split()[-1].split("#"))
    said = text.strip().removeprefix("BOS").removesuffix("EOS").strip()
    return Dialogue(f"{split}-{number}", (Turn(said, intent="_and_".join(intents)),))
