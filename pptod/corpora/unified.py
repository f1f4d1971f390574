"""Reads ConvLab-3's unified format: `data.zip`, its unpacked `data/`, or the sample in `dummy_data.json`."""

import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, cast

from pptod.corpora.acts import Item, asked_slots, booking_of, reply_acts, user_moves
from pptod.corpora.corpus import Corpus, Skip
from pptod.corpora.delexicalise import find_values, learnable, replace_spans
from pptod.corpora.records import NO_USER, converted, exchanges, find_file, joined
from pptod.dialogue import COUNT, REFERENCE, Dialogue, State, Turn, difference, fold
from pptod.errors import InputError
from pptod.files import Readable, read_json, validate
from pptod.schema import Schema

_SPLITS = {"validation": "dev", "val": "dev"}
_CARDS = {"camrest": "camrest676", "tm1": "taskmaster", "tm2": "taskmaster", "tm3": "taskmaster"}
_SAME_CARDS = ("kvret", "woz", "sgd", "metalwoz")
_BOOLEANS = {"True": "yes", "False": "no"}
_SLOTS = {"choice": COUNT, "ref": REFERENCE}
_MARKS = {"inform", "accept", "reject"}  # acts that some corpora use only to mark values
_NO_DOMAIN = ("", "general", "booking")


def _file(path: Path) -> Readable | None:
    archive = find_file(path, "data.zip")
    if archive and zipfile.is_zipfile(archive) and (inside := zipfile.Path(archive, "data/dialogues.json")).exists():
        return inside
    unpacked = find_file(path, "dialogues.json", "data")
    if unpacked and unpacked.with_name("ontology.json").is_file():
        return unpacked
    # The sample lies beside every archive, and must not stand in for a broken one.
    return None if archive else find_file(path, "dummy_data.json")


def recognises(path: Path) -> bool:
    return _file(path) is not None


def read(path: Path) -> Corpus:
    file = _file(path) or path
    survey = _Survey()
    for _ in converted(read_json(file), survey.add, file):
        pass
    if not survey.splits:
        raise InputError(f"{file}: holds no dialogue.")
    ontology = cast(Readable, file.parent) / "ontology.json"
    schema = survey.schema(read_json(ontology) if ontology.exists() else {}, ontology)
    splits = {split: partial(_records, file, split, schema, survey.acts) for split in survey.splits}
    return Corpus.of(path, schema, splits, card=survey.name if survey.name in _SAME_CARDS else _CARDS.get(survey.name))


class _Survey:
    """What a corpus uses of the format. Corpora differ in the labels that they fill in."""

    def __init__(self) -> None:
        self.name = ""
        self.splits: dict[str, None] = {}
        self.acts: dict[str, set[str]] = {"user": set(), "system": set()}
        self._is_tracked: dict[str, dict[str, bool]] = {}

    def add(self, raw: Any, _: int) -> None:
        self.name = raw["dataset"]
        self.splits[_split(raw)] = None
        for turn in raw["turns"]:
            for domain, values in turn.get("state", {}).items():
                self._is_tracked.setdefault(domain, {}).update(dict.fromkeys(values, True))
            for kind, acts in turn.get("dialogue_acts", {}).items():
                for act in acts:
                    self.acts[turn["speaker"]].add(fold(act["intent"]))
                    if act["domain"] not in _NO_DOMAIN and (kind != "binary" or act["intent"] == "request"):
                        self._is_tracked.setdefault(act["domain"], {}).setdefault(_slot(act), False)

    def schema(self, ontology: Any, source: object) -> Schema:
        domains = {}
        for name, slots in self._is_tracked.items():
            about = ontology.get("domains", {}).get(name, {})
            domain = domains[name] = {"description": about.get("description", ""), "search": {}, "inform": {}}
            for slot in (slot for slot in slots if fold(slot) not in ("", COUNT, REFERENCE)):
                description = about.get("slots", {}).get(slot, {}).get("description", "")
                domain["search" if slots[slot] else "inform"][slot] = description
        return validate(Schema, {"domains": domains}, source)


def _split(raw: Any) -> str:
    return str(_SPLITS.get(raw["data_split"], raw["data_split"]))


def _slot(act: Any) -> str:
    return str(_SLOTS.get(act["slot"], act["slot"]))


def _records(file: Readable, split: str, schema: Schema, used: dict[str, set[str]]) -> Iterator[Dialogue | Skip]:
    records = (raw for raw in read_json(file) if _split(raw) == split)
    return converted(records, partial(_dialogue, schema, used), f"{file}, {split} split")


def _dialogue(schema: Schema, used: dict[str, set[str]], raw: Any, _: int) -> Dialogue | Skip:
    spoken = [turn for turn in raw["turns"] if turn["utterance"].strip()]
    opening, pairs = exchanges(spoken, lambda turn: turn["speaker"] == "user")
    if not pairs:
        return NO_USER
    # An act that nobody labelled is unknown, not absent.
    has_policy, has_moves = bool(used["system"] - _MARKS), bool(used["user"] - _MARKS - {"request"})
    has_values = bool(used["system"]) or not schema.domains
    previous: State = {}
    domain = raw["domains"][0] if len(raw.get("domains", ())) == 1 else ""
    turns = []
    for said, answers in pairs:
        state = _state(said[-1])
        named = [act["domain"] for act in _acts([*answers, *said]) if act["domain"] in schema.domains]
        domain = [domain, *named, *(difference(previous, state) if state is not None else ())][-1]
        previous = previous if state is None else state
        slots = {*schema.domains[domain].slots, COUNT, REFERENCE} if domain in schema.domains else set()
        wishes, acts = _items(said, slots), reply_acts(_items(answers, slots), domain)
        intent = said[-1].get("active_intent", {}).get(domain)
        turn = Turn(
            _text(said),
            _text(answers) or None,
            intent=intent or None,
            domain=domain,
            state=state,
            asked=asked_slots(wishes, slots) if "request" in used["user"] else None,
            moves=user_moves(wishes) if has_moves else None,
            acts=acts if acts and has_policy else None,
            template=_template(answers, previous.get(domain, {}), has_values),
            booking=booking_of(acts),
        )
        turns.append(turn)
    return Dialogue(raw["dialogue_id"], tuple(turns), _text(opening) or None, domains=_offered(raw, schema))


def _offered(raw: Any, schema: Schema) -> tuple[str, ...]:
    return tuple(name for name in raw.get("domains", ()) if name in schema.domains)


def _text(turns: Any) -> str:
    return joined(turn["utterance"] for turn in turns)


def _acts(turns: Any) -> list[Any]:
    return [act for turn in turns for acts in turn.get("dialogue_acts", {}).values() for act in acts]


def _items(turns: Any, slots: set[str]) -> list[Item]:
    return [
        Item(act["intent"], _slot(act) if _slot(act) in slots else "", act.get("value", "")) for act in _acts(turns)
    ]


def _state(turn: Any) -> State | None:
    if not turn.get("state"):
        return None
    # "a|b" lists a value's spellings.
    state = {
        domain: {slot: _BOOLEANS.get(text) or text.partition("|")[0] for slot, text in values.items() if text}
        for domain, values in turn["state"].items()
    }
    return {domain: values for domain, values in state.items() if values}


def _template(answers: Any, values: dict[str, str], has_values: bool) -> str | None:
    """None if the corpus has facts but does not say which of them a reply gives."""
    if not has_values and not any("db_results" in answer for answer in answers):
        return None
    templates = []
    for answer in answers:
        acts, text = _acts([answer]), answer["utterance"]
        rows = [row for found in answer.get("db_results", {}).values() for row in found]
        facts = [(_slot(act), act.get("value", "")) for act in acts] + [cell for row in rows for cell in row.items()]
        told = [(slot, value) for slot, value in (*facts, *values.items()) if slot and _is_fact(value)]
        marked = [(act["start"], act["end"], _slot(act)) for act in acts if "start" in act]
        templates.append(replace_spans(text, [*marked, *find_values(text, told)]))
    return learnable(joined(templates))


def _is_fact(value: object) -> bool:
    return isinstance(value, str) and fold(value) not in ("yes", "no", "true", "false", "none")
