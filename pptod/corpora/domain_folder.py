"""A user's own domain: a `domain.yaml`, its tables and, optionally, a `dialogues.jsonl`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from pptod.corpora.corpus import Corpus
from pptod.corpora.messages import DOMAIN_FILE, read_dialogues, with_derived_labels
from pptod.database import Database, typed_value
from pptod.dialogue import DONTCARE, Dialogue, State
from pptod.errors import InputError
from pptod.schema import Schema, Slot, SlotType, read_schema


def recognises(path: Path) -> bool:
    return (path / DOMAIN_FILE).is_file() if path.is_dir() else path.name == DOMAIN_FILE


def read(path: Path) -> Corpus:
    file = path / DOMAIN_FILE if path.is_dir() else path
    schema = read_schema(file)
    if not schema.domains:
        raise InputError(f"{file}: has no domain. Add one under `domains`.")
    database = Database.open(schema, file.parent)
    logs = file.with_name("dialogues.jsonl")
    splits = {"train": partial(_read_logs, logs, schema, database)} if logs.exists() else {}
    return Corpus(file.parent.resolve().name, schema, splits, database, card="domain")


def _read_logs(file: Path, schema: Schema, database: Database) -> Iterator[Dialogue]:
    for place, dialogue in read_dialogues(file):
        turns = tuple(
            turn
            if turn.state is None
            else replace(turn, state=_typed_state(turn.state, schema, database, f"{place}, turn {number}"))
            for number, turn in enumerate(dialogue.turns, 1)
        )
        yield with_derived_labels(replace(dialogue, turns=turns), schema, database)


def _typed_state(state: State, schema: Schema, database: Database, place: str) -> State:
    """The state in the spelling that the assistant keeps, or an error where the schema has no room for it."""
    typed: State = {}
    for domain, values in state.items():
        if domain not in schema.domains:
            raise InputError(f"{place}: {DOMAIN_FILE} has no domain {domain!r}. Use: {', '.join(schema.domains)}.")
        slots = schema.domains[domain].tracked
        for name, text in values.items():
            if name not in slots:
                raise InputError(f"{place}: the state of {domain!r} cannot hold {name!r}. Use: {', '.join(slots)}.")
            value = _typed(slots[name], text)
            if not value:
                raise InputError(f"{place}: {text!r} is not a value of {name!r}. Give {_expected(slots[name])}.")
            typed.setdefault(domain, {})[name] = database.match(domain, name, value, [value])
    return typed


def _typed(slot: Slot, text: str) -> str | None:
    is_free = slot.type == SlotType.TEXT and not slot.values
    return text.strip() if is_free or text == DONTCARE else typed_value(slot, text)


def _expected(slot: Slot) -> str:
    return f"one of: {', '.join(slot.values)}" if slot.values else f"a value of type {slot.type}"
