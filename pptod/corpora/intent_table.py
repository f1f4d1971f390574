"""Any table of texts and their intents: one file, or a folder with `train`, `dev` and `test` files."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from pptod.corpora.corpus import OUT_OF_SCOPE, Corpus, Records, Skip
from pptod.corpora.records import SPLIT_NAMES
from pptod.database.cells import Sheet, clean
from pptod.database.table_files import is_table_file, read_sheet
from pptod.dialogue import Dialogue, Turn, fold
from pptod.errors import InputError
from pptod.schema import Schema, Slot

# The surest first: `label` is often the number of a label that another column names.
_TEXTS = ("text", "utterance", "sentence", "query", "message", "question", "example")
_LABELS = ("labeltext", "labelname", "intent", "category", "label", "class")
_SIGN = re.compile(r"[^\w\s-]|^-|(?<=\d)[-_ ](?=\d)")


def split_files(folder: Path) -> dict[str, Path]:
    tables = {file.stem.lower(): file for file in sorted(folder.glob("*")) if _is_table(file)}
    return {split: tables[name] for name, split in SPLIT_NAMES.items() if name in tables}


def _is_table(path: Path) -> bool:
    return path.is_file() and is_table_file(path.name)


def recognises(path: Path) -> bool:
    return _is_table(path) or bool(split_files(path))


def read(path: Path) -> Corpus:
    files = split_files(path) or {SPLIT_NAMES.get(path.stem.lower(), "train"): path}
    return Corpus.of(path, Schema(), read_examples(files))


def read_examples(files: Mapping[str, Path]) -> dict[str, Records]:
    return examples({split: _pairs(file) for split, file in files.items()}, ", ".join(map(str, files.values())))


def examples(pairs: Mapping[str, Sequence[tuple[str, str]]], source: object) -> dict[str, Records]:
    """The splits of texts with their labels. Labels that differ only in case or spacing are one, spelt as at first."""
    spellings = {fold(OUT_OF_SCOPE): OUT_OF_SCOPE, "oos": OUT_OF_SCOPE}
    in_order = sorted(pairs, key=lambda split: split != "train")
    for label in dict.fromkeys(label for split in in_order for _, label in pairs[split] if fold(label)):
        first = spellings.setdefault(fold(label), label)
        if _SIGN.findall(first) != _SIGN.findall(label):
            raise InputError(
                f"{source}: the labels {first!r} and {label!r} differ only in signs. "
                "Spell them alike if they are one, or else in words."
            )
    return {split: partial(_records, split, each, spellings) for split, each in pairs.items()}


def _records(split: str, pairs: Sequence[tuple[str, str]], spellings: Mapping[str, str]) -> Iterator[Dialogue | Skip]:
    for number, (text, label) in enumerate(pairs, 1):
        if text and fold(label):
            yield Dialogue(f"{split}-{number}", (Turn(text, intent=spellings[fold(label)]),))
        else:
            yield Skip("a text without a label" if text else "a label without a text")


def _pairs(file: Path) -> list[tuple[str, str]]:
    sheet = read_sheet(file)
    if not sheet.records:
        raise InputError(f"{file}: has no rows. Give it the columns `text` and `label`, and a row for each example.")
    text, label = _columns(sheet)
    return [(str(clean(Slot(), row.get(text))), str(clean(Slot(), row.get(label)))) for row in sheet.records]


def _columns(sheet: Sheet) -> tuple[str, str]:
    """The headers of the text and of the label. Of two columns, one name is enough to tell."""
    headers = {fold(header): header for header in sheet.headers or () if fold(header)}
    text, label = (next((headers[name] for name in names if name in headers), None) for names in (_TEXTS, _LABELS))
    others = [header for header in headers.values() if header not in (text, label)]
    if len(others) == 1 and (text or label):
        text, label = text or others[0], label or others[0]
    if not text or not label:
        raise InputError(
            f"{sheet.source}: a table of intents needs the columns `text` and `label`, and this has "
            f"{', '.join(map(repr, headers.values()))}. Name them in its first line, or for a table to search, "
            "run `pptod init` on it."
        )
    return text, label
