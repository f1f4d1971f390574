"""Reads the SNIPS benchmark of June 2017: a folder for each intent, with a full training file and a validation file."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pptod.corpora.corpus import Corpus, Skip
from pptod.corpora.records import converted, snake_case
from pptod.dialogue import Dialogue, Turn
from pptod.files import read_json
from pptod.schema import Schema

_FOLDER = "2017-06-custom-intent-engines"
_SPLITS = {"train": "*/train_*_full.json", "dev": "*/validate_*.json"}


def _files(path: Path, split: str) -> list[Path]:
    return sorted((path / _FOLDER if (path / _FOLDER).is_dir() else path).glob(_SPLITS[split]))


def recognises(path: Path) -> bool:
    return bool(_files(path, "train"))


def read(path: Path) -> Corpus:
    splits = {split: partial(_records, files) for split in _SPLITS if (files := _files(path, split))}
    return Corpus.of(path, Schema(), splits, card="snips")


def _records(files: list[Path]) -> Iterator[Dialogue | Skip]:
    for file in files:
        content, intent = read_json(file), file.parent.name
        queries = content.get(intent) if isinstance(content, dict) else None
        yield from converted(queries, partial(_dialogue, file.stem, snake_case(intent)), file)


def _dialogue(part: str, intent: str, query: Any, number: int) -> Dialogue:
    text = "".join(chunk["text"] for chunk in query["data"])
    # One file spells an emoji as the two halves of a UTF-16 pair.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16")
    return Dialogue(f"{part}-{number - 1}", (Turn(" ".join(text.split()), intent=intent),))
