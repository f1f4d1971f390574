"""Chat logs in JSON Lines: one `{"messages": [...]}` a line, labelled fully, partly or not at all."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, model_validator

from pptod.corpora.corpus import Corpus
from pptod.corpora.delexicalise import replace_spans
from pptod.database import Database
from pptod.dialogue import DONTCARE, Act, Dialogue, State, Turn
from pptod.errors import InputError
from pptod.files import Strict, validate
from pptod.schema import Schema, SlotType

DOMAIN_FILE = "domain.yaml"
_SPLITS = {"dev": "dev", "validation": "dev", "test": "test"}


def _as_text(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value) if isinstance(value, int | float) else value


class _Act(Strict):
    domain: str
    name: str
    slots: tuple[str, ...] = ()


class _Message(BaseModel):
    """Other keys are let through, because logs carry ids and times."""

    role: Literal["user", "assistant", "system"]
    content: str
    intent: str | None = None
    state: dict[str, dict[str, Annotated[str, BeforeValidator(_as_text)]]] | None = None
    acts: tuple[_Act, ...] | None = None

    @model_validator(mode="after")
    def _labels_suit_the_role(self) -> Self:
        if self.role != "user" and (self.intent is not None or self.state is not None):
            raise ValueError("`intent` and `state` belong on a user message. Move them there")
        if self.role != "assistant" and self.acts is not None:
            raise ValueError("`acts` belong on an assistant message. Move them there")
        return self


class _Conversation(BaseModel):
    messages: list[_Message]


def recognises(path: Path) -> bool:
    if path.is_dir():
        return any(path.glob("*.jsonl")) and not (path / DOMAIN_FILE).exists()
    return path.suffix == ".jsonl"


def read(path: Path) -> Corpus:
    files = sorted(path.glob("*.jsonl")) if path.is_dir() else [path]
    schema = _infer_schema(files, path)
    by_split: dict[str, list[Path]] = {}
    for file in files:
        by_split.setdefault(_SPLITS.get(file.stem.lower(), "train"), []).append(file)
    splits = {split: partial(_read_split, members, schema) for split, members in by_split.items()}
    return Corpus(path.resolve().name.removesuffix(".jsonl"), schema, splits)


def turns_from(messages: object, place: str) -> tuple[str | None, tuple[Turn, ...]]:
    """What the assistant said first, if anything, and each user message with its reply. Errors name `place`."""
    checked = validate(_Conversation, {"messages": messages}, place).messages
    spoken = (message for message in checked if message.role != "system")
    runs = [list(run) for _, run in groupby(spoken, key=lambda message: message.role)]
    opening = _text(runs.pop(0)) if runs and runs[0][0].role == "assistant" else ""
    if not runs:
        raise InputError(f'{place}: no message has the role "user". Add one.')
    return opening or None, tuple(map(_turn, runs[::2], [*runs[1::2], []]))


def read_dialogues(file: Path) -> Iterator[tuple[str, Dialogue]]:
    """Each line's place, for errors, and its dialogue with the labels as they were written."""
    for number, line in _lines(file):
        place = f"{file}, line {number}"
        try:
            record = json.loads(line)
        except json.JSONDecodeError as error:
            raise InputError(f"{place}: not valid JSON ({error.msg}). Put one whole dialogue on a line.") from error
        except UnicodeDecodeError as error:
            raise InputError(f"{place}: not UTF-8 text. Save the file as UTF-8.") from error
        if not isinstance(record, dict) or "messages" not in record:
            raise InputError(f'{place}: not a dialogue. Write each line as {{"messages": [...]}}.')
        opening, turns = turns_from(record["messages"], place)
        yield place, Dialogue(f"{file.stem}-{number}", turns, opening)


def with_derived_labels(dialogue: Dialogue, schema: Schema, database: Database | None = None) -> Dialogue:
    """Adds the active domain, which is the last one whose state changed, and the replies' templates."""
    state: State = {}
    active = ""
    turns = []
    for turn in dialogue.turns:
        if turn.state is not None:
            changed = [name for name, values in turn.state.items() if values.items() - state.get(name, {}).items()]
            active = changed[-1] if changed else active
            state = turn.state
        template = _template(turn.reply, active, state, schema, database) if turn.reply else None
        turns.append(replace(turn, domain=None if turn.state is None else active, template=template))
    return replace(dialogue, turns=tuple(turns))


def _template(reply: str, domain: str, state: State, schema: Schema, database: Database | None) -> str:
    # The "yes" or "no" of a boolean is an ordinary word of a reply, not a fact to fill in.
    values = [
        (slot, value)
        for slot, value in state.get(domain, {}).items()
        if value != DONTCARE and schema.domains[domain].slots[slot].type != SlotType.BOOLEAN
    ]
    if database is not None:
        for name in filter(database.has_table, [domain] if domain else schema.domains):
            values += database.mentions(name, reply)
    # A value must stand alone: the 2 of "12:20" or "2.50" is not the state's 2.
    spans = (
        (*found.span(), slot)
        for slot, value in values
        if value
        for found in re.finditer(rf"(?<!\w)(?<!\d[.,:]){re.escape(value)}(?!\w|[.,:]\d)", reply, re.IGNORECASE)
    )
    return replace_spans(reply, spans)


def _lines(file: Path) -> Iterator[tuple[int, bytes]]:
    try:
        with file.open("rb") as lines:
            yield from ((number, line) for number, line in enumerate(lines, 1) if line.removeprefix(BOM_UTF8).strip())
    except OSError as error:
        raise InputError(f"{file}: cannot be read ({error.strerror}).") from error


def _text(messages: Iterable[_Message]) -> str:
    return " ".join(filter(None, (message.content.strip() for message in messages)))


def _turn(said: Sequence[_Message], answered: Sequence[_Message]) -> Turn:
    last = said[-1]
    acts = tuple(Act(act.domain, act.name, act.slots) for message in answered for act in message.acts or ())
    return Turn(
        user=_text(said),
        reply=_text(answered) or None,
        intent=next((message.intent for message in reversed(said) if message.intent), None),
        state=None if last.state is None else {name: values for name, values in last.state.items() if values},
        acts=acts if any(message.acts is not None for message in answered) else None,
    )


def _infer_schema(files: Iterable[Path], source: Path) -> Schema:
    """Every slot that a state holds, as text. This pass also finds any bad line before training starts."""
    slots: dict[str, dict[str, str]] = {}
    is_empty = True
    for file in files:
        for _, dialogue in read_dialogues(file):
            is_empty = False
            for turn in dialogue.turns:
                for domain, values in (turn.state or {}).items():
                    slots.setdefault(domain, {}).update(dict.fromkeys(values, ""))
    if is_empty:
        raise InputError(f'{source}: holds no dialogue. Write one {{"messages": [...]}} a line.')
    return validate(Schema, {"domains": {name: {"search": search} for name, search in slots.items()}}, source)


def _read_split(files: Iterable[Path], schema: Schema) -> Iterator[Dialogue]:
    return (with_derived_labels(dialogue, schema) for file in files for _, dialogue in read_dialogues(file))
