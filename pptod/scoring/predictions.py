"""A system's output, and its file in the standard MultiWOZ evaluator's format."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from pptod.dialogue import PLACEHOLDER, State
from pptod.errors import InputError
from pptod.files import read_json, staged
from pptod.scoring.standard import VOCABULARY


@dataclass(frozen=True)
class Prediction:
    """What a system made of one turn. A part that it does not predict is `None`."""

    response: str | None = None  # with placeholders
    state: State | None = None
    active_domains: tuple[str, ...] | None = None
    intent: str | None = None
    intent_confidence: float | None = None  # from 0 to 1


Predictions = dict[str, list[Prediction]]
"""Dialogue id to its turns, from the first on."""

_KEYS = tuple(field.name for field in fields(Prediction))
_IMPORTED = {theirs: ours for ours, theirs in VOCABULARY.exported.items()}


def read_predictions(path: Path) -> Predictions:
    content = read_json(path)
    if not isinstance(content, dict) or not content:
        raise InputError(f'{path}: expected an object of dialogues, like {{"mul0001": [{{"response": "..."}}]}}.')
    predictions = {}
    for dialogue_id, turns in content.items():
        place = f"{path}, dialogue {dialogue_id}"
        if not isinstance(turns, list):
            raise InputError(f"{place}: expected a list with one object for each turn.")
        predictions[dialogue_id] = [_parse(turn, f"{place}, turn {number}") for number, turn in enumerate(turns, 1)]
    return predictions


def write_predictions(path: Path, predictions: Predictions) -> None:
    content = {dialogue_id: [_render(turn) for turn in turns] for dialogue_id, turns in predictions.items()}
    try:
        with staged(path) as staging:
            staging.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}). Choose another path.") from error


def _parse(turn: Any, place: str) -> Prediction:
    if not isinstance(turn, dict) or (turn and turn.keys().isdisjoint(_KEYS)):
        raise InputError(f"{place}: expected an object with any of the keys {', '.join(_KEYS)}.")
    response, state, domains, intent, confidence = map(turn.get, _KEYS)
    for key in ("response", "intent"):
        if not isinstance(turn.get(key), str | None):
            raise InputError(f"{place}: `{key}` must be a string.")
    if domains is not None and not (isinstance(domains, list) and all(isinstance(each, str) for each in domains)):
        raise InputError(f'{place}: `active_domains` must be a list of names, like ["domain"].')
    if confidence is not None and not (type(confidence) in (int, float) and 0 <= confidence <= 1):
        raise InputError(f"{place}: `intent_confidence` must be a number from 0 to 1.")
    if state is not None:
        _check_state(state, place)
    domains = None if domains is None else tuple(domains)
    return Prediction(_respell(response, _IMPORTED), state, domains, intent, confidence)


def _check_state(state: Any, place: str) -> None:
    if not isinstance(state, dict) or not all(isinstance(values, dict) for values in state.values()):
        raise InputError(f'{place}: `state` must be an object of objects, like {{"domain": {{"slot": "value"}}}}.')
    for domain, values in state.items():
        for slot, value in values.items():
            if not isinstance(value, str):
                raise InputError(f"{place}: the value of {domain} {slot} in `state` must be one string.")


def _render(prediction: Prediction) -> dict[str, Any]:
    exported = replace(prediction, response=_respell(prediction.response, VOCABULARY.exported))
    return {key: value for key, value in vars(exported).items() if value is not None}


def _respell(response: str | None, spellings: Mapping[str, str]) -> str | None:
    return response and PLACEHOLDER.sub(lambda found: f"[{spellings.get(found[1], found[1])}]", response)
