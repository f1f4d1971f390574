"""Reads CamRest676: `CamRest676.json` and the restaurants' table, from Cambridge's archive or the author's NNDIAL."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pptod.corpora.corpus import Corpus, Skip
from pptod.corpora.records import NO_USER, converted, find_file, searching, text_lines
from pptod.corpora.replies import with_derived_labels
from pptod.database import Database
from pptod.dialogue import Dialogue, Turn
from pptod.errors import InputError
from pptod.schema import Schema

_DOMAIN = "restaurant"
_RESTAURANT = searching(("food", "area", "pricerange"), inform=("name", "address", "phone", "postcode"))
_SCHEMA = Schema(domains={_DOMAIN: _RESTAURANT.model_copy(update={"key": "name"})})


def _file(path: Path) -> Path | None:
    return find_file(path, "CamRest676.json", "CamRest676", "data")


def recognises(path: Path) -> bool:
    return _file(path) is not None


def read(path: Path) -> Corpus:
    file = _file(path) or path
    table = find_file(file.parent, "CamRestDB.json") or find_file(file.parent, "CamRest.json", "../db")
    if table is None:
        raise InputError(f"{file}: the restaurants' table is missing. Put CamRestDB.json beside it.")
    database = Database(_SCHEMA, {_DOMAIN: _read_list(table)})
    corpus = Corpus.of(path, _SCHEMA, {"train": partial(_records, file, database)}, card="camrest676")
    return replace(corpus, database=database)


def _read_list(file: Path) -> list[Any]:
    """A copyright notice stands above the JSON, in lines that start with `#`."""
    try:
        content = json.loads("".join(line for line in text_lines(file) if not line.startswith("#")))
    except json.JSONDecodeError as error:
        raise InputError(f"{file}: not valid JSON ({error.msg}). Use the publisher's file as it is.") from error
    if not isinstance(content, list) or not all(isinstance(record, dict) for record in content):
        raise InputError(f"{file}: must hold a list of records. Use the publisher's file as it is.")
    return content


def _records(file: Path, database: Database) -> Iterator[Dialogue | Skip]:
    for record in converted(_read_list(file), _dialogue, file):
        yield from with_derived_labels(record, _SCHEMA, database) if isinstance(record, Dialogue) else [record]


def _dialogue(raw: Any, _: int) -> Dialogue | Skip:
    return Dialogue(str(raw["dialogue_id"]), tuple(map(_turn, raw["dial"]))) if raw["dial"] else NO_USER


def _turn(raw: Any) -> Turn:
    pairs = [(each["act"], *pair) for each in raw["usr"]["slu"] for pair in each["slots"]]
    values = {slot: value for act, slot, value in pairs if act == "inform" and slot in _RESTAURANT.search}
    reply = raw["sys"]["sent"].strip() or None
    return Turn(
        raw["usr"]["transcript"].strip(),
        reply,
        template=reply,
        domain=_DOMAIN,
        state={_DOMAIN: values} if values else {},
        asked=tuple(dict.fromkeys(slot for act, _, slot in pairs if act == "request" and slot in _RESTAURANT.slots)),
    )
