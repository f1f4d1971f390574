"""Refuses values that lie in the past or outside a slot's `min` and `max`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from pptod.assistant.session import Session
from pptod.assistant.tracking import Heard
from pptod.assistant.wording import Sentence, say, spoken
from pptod.database import Database, in_bounds, typed_value
from pptod.dialogue import DONTCARE, Move, State, Update
from pptod.schema import Domain, Slot, SlotType, may_be_past


@dataclass(frozen=True)
class Breach:
    slot: str
    reason: Sentence


def refuse(session: Session, heard: Heard, before: State, database: Database) -> list[Breach]:
    """Takes each value that breaks a limit out of the state, or puts the one before it back. The rest stays."""
    name, breaches = session.topic, []
    for each, domain in database.schema.domains.items():
        old, new = before.get(each, {}), session.state.get(each, {})
        # Time passes while a booking is put together, so its earlier values are checked again.
        is_booking = each == name and session.thread(name).wanted and not heard.moves & {Move.NO, Move.CANCEL}
        if not new or (new == old and not is_booking):
            continue
        found = {b.slot: b for b in (*in_the_past(domain, new, database.now(each)), *out_of_bounds(domain, new))}
        restored = {slot: None if old.get(slot) == new[slot] else old.get(slot) for slot in found}
        session.state = Update(each, {each: restored}).apply(session.state)
        breaches += list(found.values()) if each == name else []
    return breaches


def out_of_bounds(domain: Domain, values: Mapping[str, str]) -> Iterator[Breach]:
    for name, value in values.items():
        slot = _with_least(domain, name)
        if value != DONTCARE and not in_bounds(slot, value):
            limits = {"min": slot.min, "max": slot.max}
            parts = {end: spoken(slot, typed_value(slot, text) or text) for end, text in limits.items() if text}
            is_moment = slot.type in (SlotType.DATE, SlotType.TIME)
            low, high = ("not_before", "not_after") if is_moment else ("at_least", "at_most")
            key = "between" if len(parts) == 2 else low if slot.min else high
            yield Breach(name, say(domain, key, name, value=spoken(slot, value), **parts))


def in_the_past(domain: Domain, values: Mapping[str, str], now: datetime) -> Iterator[Breach]:
    """The dates before today, and the times of today that have passed."""
    dates = [name for name in domain.tracked if _lies_ahead(domain, name)]
    times = [name for name, slot in domain.book.items() if slot.type == SlotType.TIME]
    today = now.date().isoformat()
    past = [name for name in dates if values.get(name, DONTCARE) != DONTCARE and values[name] < today]
    # A second time goes with a second date, as a return does.
    for index, name in enumerate(times if dates else ()):
        is_today = values.get(dates[min(index, len(dates) - 1)]) == today
        if is_today and values.get(name, DONTCARE) != DONTCARE and values[name] < f"{now:%H:%M}":
            past.append(name)
    for name in past:
        yield Breach(name, say(domain, "past", name, value=spoken(domain.slots[name], values[name])))


def _lies_ahead(domain: Domain, name: str) -> bool:
    """Whether a slot is a date on which something is to happen."""
    slot = domain.slots[name]
    is_occasion = slot.type == SlotType.DATE and slot.match == "equal" and bool(domain.book)
    return is_occasion and not may_be_past(name, slot)


def _with_least(domain: Domain, name: str) -> Slot:
    """Nobody books for no people."""
    slot = domain.slots[name]
    return slot.model_copy(update={"min": "1"}) if name == domain.counted and not slot.min else slot
