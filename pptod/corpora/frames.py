"""Reads Frames: `frames.json`, in which users compare holidays.

A frame also takes over whatever the wizard offers. The state here holds only the values that the user has given,
as the active frame spells them.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pptod.corpora.acts import Item, asked_slots, booking_of, reply_acts
from pptod.corpora.corpus import Corpus, Skip
from pptod.corpora.delexicalise import delexicalised
from pptod.corpora.records import NO_USER, converted, exchanges, find_file, joined, searching
from pptod.dialogue import COUNT, DONTCARE, Dialogue, Turn
from pptod.files import read_json
from pptod.schema import Schema

_DOMAIN = "travel"
_AMENITIES = ("breakfast", "parking", "wifi", "gym", "spa")
_WISHES = {
    "or_city": "origin",
    "dst_city": "destination",
    "str_date": "start_date",
    "end_date": "end_date",
    "n_adults": "adults",
    "n_children": "children",
    "budget": "budget",
    "min_duration": "min_duration",
    "max_duration": "max_duration",
    "flex": "flexible_dates",
    "seat": "seat",
    "category": "stars",
    **{name: name for name in _AMENITIES},
}
_FACTS = {
    "name": "name",
    "price": "price",
    "duration": "duration",
    "gst_rating": "guest_rating",
    "dep_time_or": "departure_time",
    "arr_time_dst": "arrival_time",
    "dep_time_dst": "return_departure_time",
    "arr_time_or": "return_arrival_time",
}
_SLOTS = _WISHES | _FACTS | dict.fromkeys(("count", "count_name", "count_dst_city"), COUNT)
_SCHEMA = Schema(domains={_DOMAIN: searching(_WISHES.values(), inform=_FACTS.values())})
_ANY = "-1"
_EXTREMES = ("$MIN", "$MAX")  # "the cheapest", which is no value


def recognises(path: Path) -> bool:
    return find_file(path, "frames.json") is not None


def read(path: Path) -> Corpus:
    return Corpus.of(path, _SCHEMA, {"train": partial(_records, find_file(path, "frames.json") or path)}, card="frames")


def _records(file: Path) -> Iterator[Dialogue | Skip]:
    return converted(read_json(file), _dialogue, file)


def _dialogue(raw: Any, _: int) -> Dialogue | Skip:
    spoken = [each for each in raw["turns"] if each["text"].strip()]
    opening, pairs = exchanges(spoken, lambda each: each["author"] == "user")
    if not pairs:
        return NO_USER
    values: dict[str, str] = {}
    turns = []
    for said, answers in pairs:
        text, reply, wishes, told = _text(said), _text(answers), _items(said), _items(answers)
        frame = _active_frame(said[-1]["labels"])
        named = {item.slot for item in wishes if item.act in ("inform", "negate", "switch_frame")}
        values = {slot: value for slot, value in values.items() if slot not in named}
        values |= {slot: value for slot, value in frame.items() if slot in named}
        acts = reply_acts(told, _DOMAIN)
        facts = [(item.slot, item.value) for item in told if item.act != "request" and item.value not in ("yes", "no")]
        turn = Turn(
            text,
            reply or None,
            domain=_DOMAIN,
            state={_DOMAIN: values} if values else {},
            asked=asked_slots(wishes, _SCHEMA.domains[_DOMAIN].slots),
            acts=acts or None,
            template=delexicalised(reply, [*facts, *_referred_to(answers)]),
            booking=booking_of(acts),
            matches=0 if any(act.name == "nooffer" for act in acts) else None,
        )
        turns.append(turn)
    return Dialogue(raw["id"], tuple(turns), _text(opening) or None)


def _text(utterances: Any) -> str:
    return joined(each["text"] for each in utterances)


def _value(content: Any) -> str:
    """A value is a string, a boolean, a number, a list of references, or absent."""
    if isinstance(content, bool):
        return "yes" if content else "no"
    if content is None or isinstance(content, list) or content in _EXTREMES:
        return ""
    text = str(content).removesuffix(".0")
    return DONTCARE if text == _ANY else text


def _active_frame(labels: Any) -> dict[str, str]:
    info = next(frame["info"] for frame in labels["frames"] if frame["frame_id"] == labels["active_frame"])
    last = {_WISHES[key]: entries[-1] for key, entries in info.items() if key in _WISHES and entries}
    return {slot: text for slot, entry in last.items() if not entry["negated"] and (text := _value(entry["val"]))}


def _items(utterances: Any) -> list[Item]:
    items = []
    for utterance in utterances:
        for act in utterance["labels"].get("acts_without_refs", utterance["labels"]["acts"]):
            arguments = {argument["key"]: argument.get("val") for argument in act["args"]}
            name = act["name"]
            if utterance["author"] != "user" and arguments.get("action") == "book":
                name = "book" if name == "inform" else "offerbook"
            known = [argument for argument in act["args"] if argument["key"] in _SLOTS]
            items += [Item(name, _SLOTS[each["key"]], _value(each.get("val"))) for each in known] or [Item(name)]
    return items


def _referred_to(utterances: Any) -> Iterator[tuple[str, str]]:
    """The values by which the wizard points to other frames."""
    values = (each.get("val") for said in utterances for act in said["labels"]["acts"] for each in act["args"])
    for references in (value for value in values if isinstance(value, list)):
        for note in (note for reference in references for note in reference.get("annotations", ())):
            if note["key"] in _SLOTS and isinstance(note.get("val"), str):
                yield _SLOTS[note["key"]], note["val"]
