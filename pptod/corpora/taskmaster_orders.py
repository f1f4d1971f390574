"""Labels the coffee orders of Taskmaster 4 from their API calls.

The calls were written by hand, and many differ from what the customer said. So a turn gets a state only while the two
agree exactly: one drink, every ordered value in the message, and no other word of the menu there.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from pptod.corpora.delexicalise import Phrases, Span, Words, replace_spans, spelling
from pptod.dialogue import BookingStatus, Turn
from pptod.schema import Domain, Schema, Slot

_DOMAIN = "coffee"
_SLOTS = {
    "drink": "name of the drink",
    "milk": "kind of milk",
    "shots": "number of espresso shots",
    "caffeine": "regular or decaf",
    "temperature": "hot or iced",
    "sweetener": "syrup or sweetener",
    "order_type": "for here or to go",
}
SCHEMA = Schema(
    domains={
        _DOMAIN: Domain(
            description="orders at a coffee bar", search={name: Slot(description=text) for name, text in _SLOTS.items()}
        )
    }
)
_ATTRIBUTES = {
    "milk-options": "milk",
    "espresso-shots": "shots",
    "caffeine": "caffeine",
    "temperature": "temperature",
    "order-type": "order_type",
}
_ORDERING = ("add_order_item", "update_order_item", "update_order")
# One payload in a few hundred is not valid JSON, so values are picked out of the text.
_ITEM = re.compile(r'"(menu_item|addon)_id":\s*"([^"]+?)[-\d]*"')
_OPTION = re.compile(r'"attribute_id":\s*"([^"]+)"[^{}]*?"option":\s*"([^"]+)"')
_BEYOND_A_STATE = re.compile(r'"notes"|"quantity":\s*"?(?!1\b)\d|"REMOVE"')


def _calls(utterances: Any) -> list[tuple[str, str]]:
    """The name and the request of each API call."""
    notes = [note for utterance in utterances for note in utterance.get("annotations", ())]
    return [
        (call["value"], request["value"] if request["name"] == "request" else "")
        for call, request in pairwise(notes)
        if call["name"] == "api_call"
    ]


def _ordered(calls: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """The slot and the spelling of each value that `calls` order. The slot is empty where a state has none for it."""
    requests = " ".join(request for name, request in calls if name in _ORDERING)
    items = [("drink" if kind == "menu_item" else "sweetener", name) for kind, name in _ITEM.findall(requests)]
    options = [(_ATTRIBUTES.get(name, ""), option) for name, option in _OPTION.findall(requests)]
    return [(slot, spelling(value)) for slot, value in items + options]


class Menu:
    """Every value that some of a file's dialogues order, under the slot that most of them use."""

    def __init__(self, dialogues: Any) -> None:
        orders = Counter(value for raw in dialogues for value in _ordered(_calls(raw.get("utterances", ()))))
        self._slots = {value: slot for (slot, value), _ in reversed(orders.most_common()) if slot}
        self._phrases = Phrases(self._slots)

    def mentions(self, text: str) -> list[Span]:
        """In order, without those that lie inside a longer one."""
        spans: list[Span] = []
        for start, end, value in sorted(Words(text).find(self._phrases), key=lambda found: (found[0], -found[1])):
            if not spans or start >= spans[-1][1]:
                spans.append((start, end, self._slots[value]))
        return spans


def labelled(turns: Sequence[Turn], utterances: Sequence[Any], menu: Menu) -> Iterator[Turn]:
    """`turns` with states, templates and outcomes. `utterances` holds the user's of each turn."""
    order: dict[str, str] | None = {}
    for turn, said in zip(turns, utterances, strict=True):
        calls = _calls(said)
        if order is not None:
            order = _after(order, turn.user, calls, menu)
        # "Here" and "hot" are ordinary words too, so only drinks and what goes in them are replaced.
        spans = [span for span in menu.mentions(turn.reply or "") if span[2] in ("drink", "milk", "sweetener")]
        yield replace(
            turn,
            domain=_DOMAIN,
            state=None if order is None else {_DOMAIN: order},
            template=turn.reply and replace_spans(turn.reply, spans),
            booking=BookingStatus.CONFIRMED if any(name == "finish_order" for name, _ in calls) else None,
        )


def _after(order: dict[str, str], text: str, calls: Sequence[tuple[str, str]], menu: Menu) -> dict[str, str] | None:
    """The order after a message, in the user's own words. None if the calls do not bear it out."""
    said = [(slot, text[start:end]) for start, end, slot in menu.mentions(text)]
    ordered = _ordered(calls)
    if (
        sorted((slot, spelling(value)) for slot, value in said) != sorted(ordered)
        or len(dict(said)) < len(said)
        or any(_BEYOND_A_STATE.search(request) for name, request in calls if name in _ORDERING)
        # A second drink or sweetener may replace the first or join it.
        or order.keys() & dict(said).keys() & {"drink", "sweetener"}
        or not (ordered or any(name == "finish_order" for name, _ in calls))
    ):
        return None
    return (order | dict(said)) or None
