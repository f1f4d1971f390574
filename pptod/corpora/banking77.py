"""Reads Banking77: the publisher's two tables, or the few-shot folders, each with a `seq.in` and a `label` file."""

from pathlib import Path

from pptod.corpora.corpus import Corpus
from pptod.corpora.intent_table import examples, read_examples, split_files
from pptod.corpora.records import SPLIT_NAMES, find_file, text_lines
from pptod.dialogue import fold
from pptod.errors import InputError
from pptod.schema import Schema

_TEXTS, _LABELS = "seq.in", "label"


def _tables(path: Path) -> dict[str, Path]:
    categories = find_file(path, "categories.json", "banking_data")
    return split_files(categories.parent) if categories else {}


def _folders(path: Path) -> dict[str, Path]:
    """Given one folder of examples, such as `train_10`, only the test set beside it is added."""
    path = path.resolve().parent if path.name in (_TEXTS, _LABELS) else path.resolve()
    if (path / _TEXTS).is_file():
        folders = {"test": path.with_name("test"), SPLIT_NAMES.get(path.name, "train"): path}
        return {split: folder for split, folder in reversed(folders.items()) if (folder / _TEXTS).is_file()}
    return {split: path / name for name, split in SPLIT_NAMES.items() if (path / name / _TEXTS).is_file()}


def recognises(path: Path) -> bool:
    return bool(_tables(path) or _folders(path))


def read(path: Path) -> Corpus:
    if tables := _tables(path):
        return Corpus.of(path, Schema(), read_examples(tables), card="banking77")
    folders = _folders(path)
    pairs = {split: _pairs(folder) for split, folder in folders.items()}
    if "train" in folders and folders["train"].name != "train":
        pairs["dev"] = []  # every shot is trained on, and no other label is used
    # Other intent corpora are published in the same layout.
    card = "banking77" if "banking77" in fold(str(path.resolve())) else None
    return Corpus.of(path.parent if path.is_file() else path, Schema(), examples(pairs, path), card)


def _pairs(folder: Path) -> list[tuple[str, str]]:
    texts, labels = ([line.strip() for line in text_lines(folder / name)] for name in (_TEXTS, _LABELS))
    if len(texts) != len(labels):
        raise InputError(f"{folder}: {_TEXTS} has {len(texts)} lines and {_LABELS} {len(labels)}. Give each text one.")
    return list(zip(texts, labels, strict=True))
