"""Reads Schema-Guided Dialogue: `train/`, `dev/` and `test/`, each with `schema.json` and `dialogues_*.json`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pptod.corpora.corpus import Corpus
from pptod.corpora.delexicalise import replace_spans
from pptod.dialogue import COUNT, Act, BookingStatus, Dialogue, Move, State, Turn
from pptod.errors import InputError
from pptod.files import read_json, validate
from pptod.schema import Schema

_SPLITS = ("train", "dev", "test")
_BOOLEANS = {"True": "yes", "False": "no"}
_MOVES = {
    "AFFIRM": Move.YES,
    "AFFIRM_INTENT": Move.YES,
    "NEGATE": Move.NO,
    "NEGATE_INTENT": Move.NO,
    "REQUEST_ALTS": Move.ANOTHER,
    "THANK_YOU": Move.THANKS,
    "GOODBYE": Move.BYE,
}
# One act vocabulary across corpora lets pre-training carry over.
_ACTS = {
    "OFFER": "recommend",
    "INFORM_COUNT": "inform",
    "OFFER_INTENT": "offerbook",
    "NOTIFY_SUCCESS": "book",
    "NOTIFY_FAILURE": "nobook",
    "REQ_MORE": "reqmore",
    "GOODBYE": "bye",
}
_BOOKINGS = {"NOTIFY_SUCCESS": BookingStatus.CONFIRMED, "NOTIFY_FAILURE": BookingStatus.FAILED}


def recognises(path: Path) -> bool:
    return any((path / split / "schema.json").is_file() for split in _SPLITS)


def read(path: Path) -> Corpus:
    folders = {split: path / split for split in _SPLITS if (path / split / "schema.json").is_file()}
    domains, bookings = {}, set()
    for folder in folders.values():
        try:
            for service in read_json(folder / "schema.json"):
                domains[service["service_name"]] = _domain(service)
                bookings |= {intent["name"] for intent in service["intents"] if intent["is_transactional"]}
        except (KeyError, TypeError) as error:
            raise InputError(f"{folder / 'schema.json'}: not a list of SGD services ({error!r}).") from error
    schema = validate(Schema, {"domains": domains}, path)
    splits = {split: partial(_dialogues, folder, schema, bookings) for split, folder in folders.items()}
    return Corpus(path.name, schema, splits, card="sgd")


def _domain(service: Any) -> dict[str, Any]:
    tracked = {slot for intent in service["intents"] for slot in (*intent["required_slots"], *intent["optional_slots"])}
    domain: dict[str, Any] = {"description": service["description"], "search": {}, "inform": {}}
    for slot in service["slots"]:
        is_boolean = set(slot["possible_values"]) == set(_BOOLEANS)
        about = {"description": slot["description"], "type": "boolean" if is_boolean else "text"}
        domain["search" if slot["name"] in tracked else "inform"][slot["name"]] = about
    return domain


def _dialogues(folder: Path, schema: Schema, bookings: set[str]) -> Iterator[Dialogue]:
    for file in sorted(folder.glob("dialogues_*.json")):
        content = read_json(file)
        if not isinstance(content, list):
            raise InputError(f"{file}: must hold a list of dialogues.")
        for number, raw in enumerate(content, 1):
            try:
                yield Dialogue(raw["dialogue_id"], tuple(_turns(raw, schema, bookings)), domains=tuple(raw["services"]))
            except (KeyError, IndexError, TypeError, AttributeError) as error:
                raise InputError(f"{file}, dialogue {number}: not in SGD's format ({error!r}).") from error


def _turns(raw: Any, schema: Schema, bookings: set[str]) -> Iterator[Turn]:
    state: State = {}
    results: dict[str, list[Any]] = {}  # of each service's last call
    for user, system in zip(raw["turns"][::2], raw["turns"][1::2], strict=False):
        state = _state(user, state)
        answer = system["frames"][0]
        service = answer["service"]
        if service not in schema.domains:
            raise KeyError(service)
        frame = next((frame for frame in user["frames"] if frame["service"] == service), user["frames"][0])
        moves = {_MOVES.get(action["act"]) for each in user["frames"] for action in each["actions"]}
        intent = frame["state"]["active_intent"]
        if intent in bookings and any(
            action["act"] in ("INFORM_INTENT", "AFFIRM_INTENT") for action in frame["actions"]
        ):
            moves.add(Move.BOOK)
        if "service_results" in answer:
            results[service] = answer["service_results"]
        turn = Turn(
            user["utterance"],
            system["utterance"],
            intent=intent,
            domain=service,
            state=state,
            asked=tuple(frame["state"]["requested_slots"]),
            moves=tuple(move for move in Move if move in moves),
            matches=len(results[service]) if service in results else None,
        )
        yield _with_answer(turn, answer, results.get(service, []))


def _state(user: Any, previous: State) -> State:
    state = dict(previous)
    for frame in user["frames"]:
        known = previous.get(frame["service"], {})
        values = {}
        # A slot lists every spelling so far. Keeping the known one spares the tracker a change that is none.
        for slot, spellings in frame["state"]["slot_values"].items():
            spellings = [_BOOLEANS.get(spelling, spelling) for spelling in spellings]
            said = [spelling for spelling in spellings if spelling in user["utterance"]]
            values[slot] = known[slot] if known.get(slot) in spellings else (said or spellings)[0]
        state[frame["service"]] = values
    return {service: values for service, values in state.items() if values}


def _with_answer(turn: Turn, frame: Any, rows: list[Any]) -> Turn:
    text = turn.reply or ""
    spans = [(span["start"], span["exclusive_end"], span["slot"]) for span in frame["slots"]]
    slots: dict[str, list[str]] = {}
    told = {}
    for action in frame["actions"]:
        named = slots.setdefault(_ACTS.get(action["act"], action["act"].lower()), [])
        if action["slot"] not in ("", "intent"):
            named.append(action["slot"])
        if action["act"] in ("INFORM", "OFFER") and action["canonical_values"]:
            told[action["slot"]] = action["canonical_values"][0]
        # Only free-text values have spans. A count is found by its digits, where they stand once.
        if action["slot"] == COUNT and text.count(count := f" {action['values'][0]} ") == 1:
            spans.append((text.index(count) + 1, text.index(count) + len(count) - 1, COUNT))
    offers = [action["values"][0] for action in frame["actions"] if action["act"] == "OFFER" and action["values"]]
    row = {**next((row for row in rows if told.items() <= row.items()), {}), **told}
    return replace(
        turn,
        acts=tuple(Act(frame["service"], name, tuple(named)) for name, named in slots.items()),
        template=replace_spans(text, spans),
        booking=next((_BOOKINGS[action["act"]] for action in frame["actions"] if action["act"] in _BOOKINGS), None),
        entity={slot: _BOOLEANS.get(value, value) for slot, value in row.items()} or None,
        offer=offers[0] if offers else None,
    )
