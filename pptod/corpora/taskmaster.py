"""Reads Taskmaster 1 to 4: the publisher's repository, or one of its `TM-*` folders.

The spans of TM-1 to TM-3 mark every mention, refused and outdated ones too, so they give templates and no states.
"""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pptod.corpora import taskmaster_orders as orders
from pptod.corpora.corpus import Corpus, Skip
from pptod.corpora.delexicalise import replace_spans
from pptod.corpora.records import NO_USER, converted, exchanges, joined, snake_case
from pptod.dialogue import Dialogue, Turn
from pptod.files import read_bytes, read_json

_RELEASE = "TM-[1-4]-20??"
_LISTED = "self-dialogs.json"  # the one file that has official splits
_VERDICTS = ("accept", "reject")


def _files(path: Path) -> list[Path]:
    releases = [path] if path.resolve().match(_RELEASE) else sorted(path.rglob(_RELEASE))
    files = [file for each in releases for name in ("*-dialogs.json", "data/*.json") for file in each.glob(name)]
    # The sample repeats a dialogue of the corpus.
    return sorted(files or (file for each in releases for file in each.glob("sample.json")))


def recognises(path: Path) -> bool:
    return (path.resolve().match(_RELEASE) or any(path.glob(_RELEASE))) and bool(_files(path))


def read(path: Path) -> Corpus:
    files = _files(path)
    listed = [file for file in files if file.name == _LISTED and file.with_name("train-dev-test").is_dir()]
    split_of = {
        identifier: split
        for file in listed
        for split in ("dev", "test")
        for identifier in read_bytes(file.with_name("train-dev-test") / f"{split}.csv").replace(b",", b" ").split()
    }
    splits = {
        split: partial(_records, files if split == "train" else listed, split, split_of)
        for split in dict.fromkeys(("train", *split_of.values()))
    }
    return Corpus.of(path, orders.SCHEMA, splits, card="taskmaster")


def _records(files: list[Path], split: str, split_of: dict[bytes, str]) -> Iterator[Dialogue | Skip]:
    for file in files:
        content = read_json(file)
        records = [content] if isinstance(content, dict) else content
        menu = orders.Menu(records) if file.resolve().match("TM-4-*/data/*") else None
        for record in converted(records, partial(_dialogue, menu), file):
            if split == (split_of.get(record.id.encode(), "train") if isinstance(record, Dialogue) else "train"):
                yield record


def _dialogue(menu: orders.Menu | None, raw: Any, _: int) -> Dialogue | Skip:
    spoken = [utterance for utterance in raw["utterances"] if utterance["text"].strip()]
    opening, pairs = exchanges(spoken, lambda utterance: utterance["speaker"].lower() == "user")
    if not pairs:
        return NO_USER
    domain = re.split(r"[-_ ]", raw.get("vertical") or raw["instruction_id"])[0].lower()
    template = partial(_template, names_api="vertical" not in raw)
    turns = [
        Turn(_text(said), _text(answer) or None, domain=domain, template=joined(map(template, answer)) or None)
        for said, answer in pairs
    ]
    if menu is not None:
        turns = list(orders.labelled(turns, [said for said, _ in pairs], menu))
    return Dialogue(raw["conversation_id"], tuple(turns), _text(opening) or None)


def _text(utterances: Any) -> str:
    return joined(utterance["text"] for utterance in utterances)


def _template(utterance: Any, names_api: bool) -> str:
    text, spans = utterance["text"], []
    for segment in utterance.get("segments", ()):
        start, end = int(segment["start_index"]), int(segment["end_index"])
        # Hand-drawn spans stop a letter short, or take the punctuation after a value with them.
        end = start + len(text[start:end].rstrip(" .,:;!?"))
        while text[end - 1 : end + 1].isalnum() and end < len(text):
            end += 1
        slots = (_slot(annotation["name"], names_api) for annotation in segment.get("annotations", ()))
        spans += [(start, end, slot) for slot in slots if slot]
    return replace_spans(text, spans)


def _slot(annotation: str, names_api: bool) -> str:
    """TM-1 and TM-2 write `restaurant_reservation.num.guests.accept`: an API, a slot and perhaps a verdict."""
    parts = [part for part in annotation.strip().split(".") if part not in _VERDICTS]
    return snake_case(" ".join(parts[names_api:]))
