"""Reads KVRET, Stanford's in-car assistant. The values that a driver gives are labelled on the assistant's answer."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pptod.corpora.corpus import Corpus, Skip
from pptod.corpora.delexicalise import find_values, learnable, replace_spans
from pptod.corpora.records import NO_USER, converted, exchanges, find_file, joined, searching
from pptod.dialogue import Dialogue, Turn
from pptod.files import read_json
from pptod.schema import Schema

_SPLITS = {split: f"kvret_{split}_public.json" for split in ("train", "dev", "test")}
_SCHEMA = Schema(
    domains={
        "navigate": searching(("poi", "poi_type", "distance", "traffic_info", "address")),
        "schedule": searching(("event", "date", "time", "party", "room", "agenda")),
        "weather": searching(("location", "date", "weather_attribute"), inform=("temperature",)),
    }
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_TEMPERATURE = re.compile(r"\b\d{2,3}(?: ?F\b)?")


def recognises(path: Path) -> bool:
    return any(find_file(path, name) for name in _SPLITS.values())


def read(path: Path) -> Corpus:
    splits = {split: partial(_records, file) for split, name in _SPLITS.items() if (file := find_file(path, name))}
    return Corpus.of(path, _SCHEMA, splits, card="kvret")


def _records(file: Path) -> Iterator[Dialogue | Skip]:
    return converted(read_json(file), _dialogue, file)


def _dialogue(raw: Any, _: int) -> Dialogue | Skip:
    spoken = [each for each in raw["dialogue"] if each["data"]["utterance"].strip()]
    opening, pairs = exchanges(spoken, lambda each: each["turn"] == "driver")
    if not pairs:
        return NO_USER
    domain = raw["scenario"]["task"]["intent"]
    slots, facts = _SCHEMA.domains[domain].tracked, list(_facts(raw["scenario"]["kb"]["items"] or ()))
    values: dict[str, str] = {}
    turns: list[Turn] = []
    for said, answers in pairs:
        intent = None if turns else domain  # a later "thank you" does not show it
        if not answers:
            turns.append(Turn(_text(said), intent=intent))
            continue
        labels, reply = [answer["data"] for answer in answers], _text(answers)
        given = {slot: text.strip() for each in labels for slot, text in each["slots"].items() if text.strip()}
        values = values | {slot: given[slot] for slot in slots if slot in given}
        # `requested` also flags the slots that the driver filled.
        asked = tuple(slot for slot in slots if slot not in given and labels[-1]["requested"].get(slot))
        spans = find_values(reply, [*facts, *values.items()])
        if domain == "weather":
            spans += [(*found.span(), "temperature") for found in _TEMPERATURE.finditer(reply)]
        state, template = {domain: values} if values else {}, learnable(replace_spans(reply, spans))
        turns.append(Turn(_text(said), reply, intent, domain, state, asked=asked, template=template))
    return Dialogue(raw["scenario"]["uuid"], tuple(turns), _text(opening) or None)


def _text(utterances: Any) -> str:
    return joined(each["data"]["utterance"] for each in utterances)


def _facts(rows: Any) -> Iterator[tuple[str, str]]:
    """The values of a dialogue's own table. A forecast has a column for each day: "rain, low of 40F, high of 50F"."""
    for row in rows:
        for column, cell in row.items():
            if column in _WEEKDAYS:
                yield from (("date", column), ("weather_attribute", cell.partition(",")[0]))
            elif column != "today":
                yield column, cell
