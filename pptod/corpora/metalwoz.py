"""Reads MetaLWOZ: `dialogues/*.txt`, which are JSON Lines. It has replies and no labels, and the bot speaks first."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from pathlib import Path

from pptod.corpora.corpus import Corpus, Skip
from pptod.corpora.delexicalise import replace_spans
from pptod.corpora.records import NO_USER, converted, text_lines
from pptod.dialogue import Dialogue, Turn
from pptod.schema import Schema


def _files(path: Path) -> list[Path]:
    return sorted((path / "dialogues" if (path / "dialogues").is_dir() else path).glob("[A-Z]*.txt"))


def recognises(path: Path) -> bool:
    with_records = (file for file in _files(path) if file.stem.isupper() and file.is_file())
    return any(b'"bot_id"' in _start(file) for file in with_records)


def _start(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.readline(4096)


def read(path: Path) -> Corpus:
    return Corpus.of(path, Schema(), {"train": partial(_records, _files(path))}, card="metalwoz")


def _records(files: list[Path]) -> Iterator[Dialogue | Skip]:
    for file in files:
        yield from converted(text_lines(file), _dialogue, file)


def _dialogue(line: str, _: int) -> Dialogue | Skip:
    raw = json.loads(line)
    opening, *texts = (text.strip() for text in raw["turns"])
    if not texts:
        return NO_USER
    turns = tuple(
        Turn(said, reply or None, domain=raw["domain"].lower(), template=replace_spans(reply, ()) or None)
        for said, reply in zip_longest(texts[::2], texts[1::2], fillvalue="")
    )
    return Dialogue(raw["id"], turns, opening or None)
