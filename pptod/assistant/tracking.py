"""Applies a tracker's update to the state: values are matched to the schema and the database first."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pptod.assistant.amounts import is_stray
from pptod.assistant.facts import constraints
from pptod.assistant.references import referred_values
from pptod.assistant.relative_values import relative_values
from pptod.assistant.session import Session
from pptod.assistant.support import fits_type, is_copy, is_supported
from pptod.database import Database
from pptod.dialogue import DONTCARE, Move, Update, difference
from pptod.prompting import plain
from pptod.schema import SlotType

_RECENT = 4  # utterances in which a value is sought as it was typed
_STATE_STAYS = {Move.OFF_TOPIC, Move.HUMAN, Move.UNCLEAR}
_EXCLUDING = (
    r"\b(?:(?<!why )(?<!if )not|isn't|aren't|except|(?:any\w+|any \w+) but|other than|apart from"
    r"|(?:don't|do not) (?:want|like))"
)
_COURTESY = re.compile(r",? (?:please|pls|plz|thanks|thx|thank you)$", re.IGNORECASE)
_FILLER = r"(?: (?:in|on|at|for|to|from|the|an?|any|too|maybe|perhaps|else))*"


@dataclass(frozen=True)
class Heard:
    """What a message did to the active domain."""

    changes: dict[str, str | None]
    asked: tuple[str, ...]
    moves: frozenset[Move]
    is_question: bool = False
    unclear: str | None = None  # a slot whose value the state cannot hold
    unsure: str | None = None  # a slot whose value nothing supports, where the message gave nothing else


def track(session: Session, update: Update, database: Database) -> Heard:
    """Moves the session's state and topic past the last message of its history."""
    moves = frozenset(update.moves or ())
    relative = {} if Move.RESTART in moves else relative_values(update.domain or session.topic, session, database)
    if relative:
        update, moves = replace(update, domain=update.domain or session.topic), moves - {Move.OFF_TOPIC, Move.UNCLEAR}
    if moves & _STATE_STAYS:
        return Heard({}, (), moves)
    if Move.RESTART in moves:
        session.state = {}
        session.threads = {}

    referred = referred_values(update, session, database) | relative
    changes: dict[str, dict[str, str | None]] = {}
    unclear = unsure = None
    for name, values in update.changes.items():
        for slot, written in values.items():
            if name == update.domain and slot in referred:
                continue
            text = written and _COURTESY.sub("", written)
            if text and is_copy(text, session.state.get(name, {}).get(slot), session.history[-1]):
                continue
            if text and is_stray(text, session.history[-1], slot, database.schema.domains[name]):
                continue
            value = text and database.match(name, slot, text, session.history[-_RECENT:])
            if text and value and not is_supported(database.schema.domains[name].slots[slot], text, value, session):
                unsure = slot if name == update.domain else unsure
            elif value is None or _is_expressible(database, name, slot, value, session.history[-1]):
                changes.setdefault(name, {})[slot] = value
            elif name == update.domain:
                unclear = slot

    if referred:
        changes.setdefault(update.domain, {}).update(referred)
    before = session.state
    session.topic = update.domain
    session.state = Update(update.domain, changes).apply(before)
    if session.topic and database.has_table(session.topic):
        naming = _name_change(session, list(changes.get(session.topic, {})), moves, database)
        session.state = Update(session.topic, {session.topic: naming}).apply(session.state)
    changed = difference(before, session.state).get(session.topic, {})
    asked, is_question = update.asked or (), session.history[-1].rstrip().endswith("?")
    return Heard(changed, asked, moves, is_question, unclear, None if changed or asked or moves else unsure)


def _is_expressible(database: Database, name: str, slot: str, value: str, message: str) -> bool:
    """False for a value of the wrong type, and for one that the user excluded or gave as one of several."""
    domain = database.schema.domains[name]
    about = domain.slots[slot]
    if value == DONTCARE:
        return True
    if not fits_type(about, value):
        return False
    if slot not in domain.columns or about.type != SlotType.TEXT:
        return True
    text, wanted = plain(message).lower(), re.escape(plain(value).lower())
    if re.search(rf"{_EXCLUDING}{_FILLER} {wanted}\b", text):
        return False
    if " or " not in text or not database.has_table(name):
        return True
    others = {plain(other).lower() for each, other in database.mentions(name, message) if each == slot}
    pairs = [(wanted, re.escape(other)) for other in others - {plain(value).lower()}]
    return not any(re.search(rf"\b(?:{a},? or{_FILLER} {b}|{b},? or{_FILLER} {a})\b", text) for a, b in pairs)


def _name_change(
    session: Session, changed: Sequence[str], moves: frozenset[Move], database: Database
) -> dict[str, str | None]:
    """A row's name leaves the state when the user turns from it, and enters when they book the one on offer."""
    name = session.topic
    domain = database.schema.domains[name]
    if domain.key is None or domain.key not in domain.tracked or domain.key in changed:
        return {}
    wishes = constraints(domain, session.state.get(name, {}))
    if domain.key in wishes:
        new = {slot: value for slot, value in wishes.items() if slot in changed}
        rows = database.lookup(name, {**new, domain.key: wishes[domain.key]}, limit=1).rows
        if Move.ANOTHER in moves or (new and not (rows and database.fits(name, rows[0], new))):
            return {domain.key: None}
    elif Move.BOOK in moves and Move.ANOTHER not in moves and (mentioned := session.thread(name).mentioned):
        rows = database.lookup(name, {**wishes, domain.key: mentioned}, limit=1).rows
        if rows and database.fits(name, rows[0], wishes):
            return {domain.key: mentioned}
    return {}
