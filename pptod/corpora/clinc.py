"""Reads CLINC150: `data_full.json`, or another of its variants given by its path."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pydantic import RootModel

from pptod.corpora.corpus import OUT_OF_SCOPE, Corpus
from pptod.dialogue import Dialogue, Turn
from pptod.files import read_json, validate
from pptod.schema import Schema

_SPLITS = {"train": "train", "dev": "val", "test": "test"}
_VARIANTS = ("data_full.json", "data_small.json", "data_imbalanced.json", "data_oos_plus.json")
_Parts = RootModel[dict[str, list[tuple[str, str]]]]  # a text and its intent


def _file(path: Path) -> Path | None:
    candidates = [path] if path.name in _VARIANTS else [path / _VARIANTS[0], path / "data" / _VARIANTS[0]]
    return next((file for file in candidates if file.is_file()), None)


def recognises(path: Path) -> bool:
    return _file(path) is not None


def read(path: Path) -> Corpus:
    file = _file(path) or path
    parts = validate(_Parts, read_json(file), file)
    splits = {split: partial(_dialogues, parts, part) for split, part in _SPLITS.items() if part in parts.root}
    return Corpus(path.name, Schema(), splits, card="clinc150")


def _dialogues(parts: _Parts, part: str) -> Iterator[Dialogue]:
    strays = [(text, OUT_OF_SCOPE) for text, _ in parts.root.get(f"oos_{part}", ())]
    for number, (text, intent) in enumerate(parts.root[part] + strays):
        yield Dialogue(f"{part}-{number}", (Turn(text, intent=intent),))
