"""Times, numbers, dates, booleans and listed values, in the one spelling that states and rows share."""

from collections.abc import Callable
from functools import lru_cache

from pptod.database.amounts import written_number
from pptod.database.dates import written_date
from pptod.database.english import LONGEST_VALUE, plain
from pptod.database.times import readings
from pptod.dialogue import DONTCARE, fold
from pptod.schema import Slot, SlotType

NUMERIC = (SlotType.INTEGER, SlotType.NUMBER)

_BOOLEANS = dict.fromkeys(("yes", "true", *"yt1✓✔✅"), "yes") | dict.fromkeys(("no", "false", *"nf0✗✘❌"), "no")


def typed_value(slot: Slot, text: str) -> str | None:
    """The state's spelling of a time, number, boolean, date or listed value; None if `text` is not one.

    It knows no conversation and no clock: `Database.match` reads "next Friday", and "at 7" as 19:00.
    """
    if fold(text) == DONTCARE:
        return DONTCARE
    named = listed_value(slot, text)
    if slot.type is SlotType.TEXT:
        return named
    value = parse(slot.type, named or text)
    if slot.values and all(value != parse(slot.type, allowed) for allowed in slot.values):
        return None
    return value


def in_bounds(slot: Slot, value: str) -> bool:
    """Whether a state's value lies within the slot's `min` and `max`. Hours from 18:00 to 02:00 span midnight."""
    if value == DONTCARE or (slot.min is None and slot.max is None):
        return True
    typed = parse(slot.type, value)
    if typed is None:
        return False
    ends = [parse(slot.type, text or typed) or typed for text in (slot.min, slot.max)]
    at, low, high = (magnitude(slot.type, each) for each in (typed, *ends))
    if slot.type is SlotType.TIME and slot.min and slot.max and low > high:
        return at >= low or at <= high
    return low <= at <= high


def listed_value(slot: Slot, text: str) -> str | None:
    """The entry of `values` or `synonyms` that `text` stands for."""
    ways = [(value, value) for value in (*slot.values, *slot.synonyms)]
    ways += [(way, value) for value, others in slot.synonyms.items() for way in others]
    # Folding would make 1.5 of 15, and C of C++: it comes second, and for text alone.
    for normal in (plain, fold) if slot.type is SlotType.TEXT else (plain,):
        wanted = normal(text)
        for way, value in ways:
            if wanted and normal(way) == wanted:
                return value
    return None


@lru_cache(maxsize=4096)
def parse(kind: SlotType, text: str) -> str | None:
    """The state's spelling of `text` as a value of any type but text."""
    return _PARSERS[kind](text) if len(text) <= LONGEST_VALUE else None


def magnitude(kind: SlotType, value: str) -> float:
    """What orders the values of any type but text and boolean."""
    return float(value if kind in NUMERIC else value.replace(":", "").replace("-", ""))


def _parse_integer(text: str) -> str | None:
    number = written_number(text)
    return number if number and "." not in number else None


_PARSERS: dict[SlotType, Callable[[str], str | None]] = {
    SlotType.INTEGER: _parse_integer,
    SlotType.NUMBER: written_number,
    SlotType.TIME: lambda text: next(iter(readings(text)), None),
    SlotType.DATE: written_date,
    SlotType.BOOLEAN: lambda text: _BOOLEANS.get(plain(text).rstrip(".!\N{VARIATION SELECTOR-16}")),
}
