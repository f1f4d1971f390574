"""What the standard MultiWOZ benchmark needs of a dialogue in `data.json`: goals, references and bookings."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pptod.dialogue import COUNT, DONTCARE, REFERENCE, Goal

_GOAL_DOMAINS = ("attraction", "hospital", "hotel", "police", "restaurant", "taxi", "train")
_GOAL_SLOTS = {"leaveAt": "leave", "arriveBy": "arrive", "trainID": "id", "entrance fee": "price", "car type": "car"}
_SPAN_SLOTS = {
    "addr": "address",
    "choice": COUNT,
    "depart": "departure",
    "dest": "destination",
    "fee": "price",
    "open": "openhours",
    "post": "postcode",
    "price": "pricerange",
    "ref": REFERENCE,
    "ticket": "price",
}
_SPLIT_CONTRACTION = re.compile(r" (?=(?:n't|'(?:s|m|d|re|ve|ll))\b)", re.IGNORECASE)
_ATTACHED_PUNCTUATION = re.compile(r"[a-z\d]{3}[.,?!](?:\s|$)", re.IGNORECASE)


def goals(raw_dialogue: Mapping[str, Any]) -> dict[str, Goal]:
    """The user's final goal for each domain, in the state's slot names. Empty if the dialogue has none."""
    raw_goals = raw_dialogue.get("goal") or {}
    return {domain: _goal(raw_goals[domain]) for domain in _GOAL_DOMAINS if raw_goals.get(domain)}


def reference(raw_system_turn: Mapping[str, Any]) -> str | None:
    """The reply with placeholders for its labelled spans and for nothing else. None if it has no span labels."""
    if raw_system_turn.get("span_info") is None:
        return None
    text = " ".join(raw_system_turn["text"].split())
    pieces, position = [], 0
    for start, end, slot in sorted(_spans(text, raw_system_turn["span_info"]), key=lambda span: span[0]):
        if start >= position:
            pieces += [text[position:start], f"[{_SPAN_SLOTS.get(slot, slot)}]"]
            position = end
    return _SPLIT_CONTRACTION.sub("", "".join(pieces) + text[position:])


def booked(raw_system_turn: Mapping[str, Any]) -> tuple[str, ...]:
    """The domains in which the clerk has made a booking so far."""
    metadata = raw_system_turn.get("metadata") or {}
    return tuple(domain for domain, labels in metadata.items() if labels.get("book", {}).get("booked"))


def _goal(raw_goal: Mapping[str, Any]) -> Goal:
    requests = [_GOAL_SLOTS.get(slot, slot) for slot in raw_goal.get("reqt", ())]
    return Goal(
        constraints={_GOAL_SLOTS.get(slot, slot): value for slot, value in raw_goal.get("info", {}).items()},
        requests=(*requests, REFERENCE) if "book" in raw_goal else tuple(requests),
        # The other entries are flags for the crowd worker's instructions.
        booking={slot: value for slot, value in raw_goal.get("book", {}).items() if isinstance(value, str)},
    )


def _spans(text: str, span_info: list[list[Any]]) -> Iterator[tuple[int, int, str]]:
    """Character spans. The labels count tokenised words, which in text as typed are only a hint of the place."""
    words = text.split()
    for _, slot, value, first, last in span_info:
        if value == DONTCARE or not value.strip():
            continue
        start = sum(len(word) + 1 for word in words[:first])
        labelled = " ".join(words[first : last + 1])
        if labelled == value or (labelled and not _ATTACHED_PUNCTUATION.search(text)):
            yield start, start + len(labelled), slot.lower()
        elif found := _nearest(text, value, start):
            yield found.start(), found.end(), slot.lower()


def _nearest(text: str, value: str, position: int) -> re.Match[str] | None:
    spelling = " ?".join(re.escape(word) for word in value.split())
    matches = re.finditer(rf"(?<!\w){spelling}(?!\w)", text, re.IGNORECASE)
    return min(matches, key=lambda match: abs(match.start() - position), default=None)
