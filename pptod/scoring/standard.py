"""Puts responses and states in the form in which the standard MultiWOZ evaluator compares them.

Its quirks are kept ("12:30 pm" becomes "24:30"), because scores must be comparable with published ones.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from sacremoses import MosesDetokenizer, MosesTokenizer

from pptod.dialogue import State
from pptod.files import Strict, read_yaml


class Vocabulary(Strict):
    placeholders: dict[str, tuple[str, ...]]
    exported: dict[str, str]
    slots: dict[str, str]
    unconstrained: frozenset[str]
    names: dict[str, str]
    foods: dict[str, str]
    types: dict[str, str]
    times: dict[str, str]


VOCABULARY = Vocabulary.model_validate(read_yaml(Path(__file__).with_suffix(".yaml")))

_KINDS = {spelling: kind for kind, spellings in VOCABULARY.placeholders.items() for spelling in spellings}
_KINDS |= {ours: _KINDS[theirs] for ours, theirs in VOCABULARY.exported.items()}
_PLACEHOLDER_WITH_PLURAL = re.compile(r"\[([\w\s]+)\](?:-?e?s)?")
_PLAIN_TEXT = re.compile(r"(?:[A-Za-z0-9 ]|[.,?!](?= [A-Za-z]| ?$))*")
_TOKENISER, _DETOKENISER = MosesTokenizer(lang="en"), MosesDetokenizer(lang="en")


@lru_cache(maxsize=2**15)
def standard_response(response: str) -> str:
    """Lower-case text in which each placeholder is its kind in capitals, such as `NAME`. Unknown ones are dropped."""
    text = _PLACEHOLDER_WITH_PLURAL.sub(lambda found: _KINDS.get(found[1], ""), response.lower())
    text = text.replace("-s", "").replace("-ly", "")
    # Moses is the slowest step of scoring, and in plain text it only moves spaces that BLEU ignores.
    return text if _PLAIN_TEXT.fullmatch(text) else _DETOKENISER.detokenize(_TOKENISER.tokenize(text))


def unknown_placeholders(responses: Iterable[str]) -> set[str]:
    return {name for text in responses for name in _PLACEHOLDER_WITH_PLURAL.findall(text.lower())} - _KINDS.keys()


def standard_state(state: State) -> State:
    """A domain with no slot stays: the evaluator queries it without constraints."""
    return {
        domain: {standard_slot(slot): standard_value(standard_slot(slot), value) for slot, value in values.items()}
        for domain, values in state.items()
    }


@lru_cache(maxsize=2**8)
def standard_slot(slot: str) -> str:
    slot = slot.lower().replace(" ", "")
    return VOCABULARY.slots.get(slot, slot)


@lru_cache(maxsize=2**13)
def standard_value(slot: str, value: str) -> str:
    """`value` as the evaluator expects the database to spell it."""
    text = value.strip().lower()
    match slot:
        case "name" | "departure" | "destination":
            text = re.sub(" & |&", " and ", text).replace(" '", "'")
            return VOCABULARY.names.get(text, text)
        case "food":
            return VOCABULARY.foods.get(text, text)
        case "type":
            return VOCABULARY.types.get(value, value)
        case "arrive" | "leave" | "time":
            return _standard_time(text)
        case "internet" | "parking" if value == "free":
            return "yes"
    return value


def _standard_time(text: str) -> str:
    for wording, time in VOCABULARY.times.items():
        if re.fullmatch(wording, text):
            return time
    text = re.sub(r"^(?:by.?)?(?:after\s*)?(?:afer\s*)?", "", text)
    text = re.sub(r"\s*(?:am|a\.m\.)$", "", text)
    if evening := re.fullmatch(r"(\d{1,4})(?:\s*:([^:]*?))?\s*(?:pm|p\.m\.)", text):
        hours, minutes = evening.groups(default="00")
        return f"{int(hours) + 12}:{minutes}"
    text = re.sub(r"(?:\s*(?:pm|p\.m\.)|[.,?])$", "", text) or "0"
    if text.isdigit():
        return f"{text[:2]}:{text[2:]}" if len(text) == 4 else f"{text.zfill(2)}:00"
    if ":" in text:
        text = text.replace(" ", "")
    return f"0{text}" if re.fullmatch(".:..", text) else text
