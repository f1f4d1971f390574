"""MultiWOZ's labels in the schema's terms, whichever release they come from."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pptod.database import typed_value
from pptod.dialogue import COUNT, DONTCARE, REFERENCE, State, fold
from pptod.errors import InputError
from pptod.files import Readable
from pptod.schema import Slot, SlotType, read_schema

SCHEMA = read_schema(Path(__file__).with_name("domain.yaml"))

_SLOTS = {
    "addr": "address",
    "arriveby": "arrive",
    "bookday": "day",
    "bookpeople": "people",
    "bookstay": "stay",
    "booktime": "time",
    "choice": COUNT,
    "depart": "departure",
    "dest": "destination",
    "entrancefee": "price",
    "fee": "price",
    "leaveat": "leave",
    "open": "openhours",
    "post": "postcode",
    "ref": REFERENCE,
    "ticket": "price",
    "trainid": "id",
}
_SLOTS_OF_ONE_DOMAIN = {
    ("hotel", "price"): "pricerange",
    ("restaurant", "price"): "pricerange",
    ("taxi", "type"): "car",
    ("train", "time"): "duration",
}
_ACTS = {("booking", "inform"): "offerbook", ("train", "offerbooked"): "book"}
_UNSAID = {"", "notmentioned", "none"}
_DONTCARE = {"dontcare", "donotcare", "doesntcare", "doesnotcare", "any"}


class Item(NamedTuple):
    """One slot of an annotated act. The domain may be "booking" or "general", and the slot "none"."""

    domain: str
    act: str
    slot: str
    value: str


@dataclass(frozen=True)
class Exchange:
    """A turn as a release labels it, before anything is derived. `None` is a missing label."""

    user: str
    reply: str | None
    state: State | None
    user_acts: tuple[Item, ...] | None
    reply_acts: tuple[Item, ...] | None
    intents: Mapping[str, str] | None = None  # by domain
    newly_booked: tuple[str, ...] = ()
    booked: tuple[str, ...] = ()
    reference: str | None = None


@contextmanager
def well_formed(path: Readable, place: str) -> Iterator[None]:
    """Reports a record of the wrong shape. Validating every turn beforehand would cost more than reading it."""
    try:
        yield
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        problem = f"{error} is missing" if isinstance(error, KeyError) else "not in MultiWOZ's format"
        raise InputError(f"{path}, {place}: {problem}. Mend it, or download the release again.") from error


def dialogue_id(name: str) -> str:
    return name.lower().removesuffix(".json")


@lru_cache(maxsize=1024)
def slot_name(domain: str, label: str) -> str:
    name = fold(label.removeprefix(f"{domain}-"))
    return _SLOTS_OF_ONE_DOMAIN.get((domain, name)) or _SLOTS.get(name, name)


def read_acts(acts: Mapping[str, Sequence[Sequence[str]]]) -> tuple[Item, ...]:
    """The items of `{"Hotel-Inform": [["Area", "north"]]}`."""
    items = []
    for label, pairs in acts.items():
        domain, _, act = label.lower().partition("-")
        act = _ACTS.get((domain, act), act)
        items += [Item(domain, act, slot_name(domain, slot), value) for slot, value in pairs or [("none", "none")]]
    return tuple(items)


def read_values(domain: str, labels: Iterable[tuple[str, str]]) -> dict[str, str]:
    """One domain's part of a state, from its slots and values as a release spells them."""
    return dict(filter(None, (_tracked(domain, label, value) for label, value in labels if value)))


@lru_cache(maxsize=16384)
def _tracked(domain: str, label: str, value: str) -> tuple[str, str] | None:
    name = slot_name(domain, label)
    slot = SCHEMA.domains[domain].tracked.get(name)
    if slot is None or fold(value) in _UNSAID:
        return None
    # "a|b" allows either value, and so does "a>b", which prefers one.
    return name, "|".join(dict.fromkeys(_spelt(slot, each) for each in re.split("[|<>]", value)))


def _spelt(slot: Slot, value: str) -> str:
    if fold(value) in _DONTCARE:
        return DONTCARE
    if slot.type is SlotType.BOOLEAN and value == "free":
        return "yes"
    if slot.type is SlotType.TIME:
        return typed_value(slot, value) or value
    return value
