"""Notices a row that the user brings up by its name, in any domain. A small tracker often misses it."""

import re
from dataclasses import replace

from pptod.assistant.facts import rows_named
from pptod.assistant.session import Session
from pptod.assistant.support import SHORTEST, bare_name, is_said
from pptod.database import Database
from pptod.dialogue import Move, Update, fold, words
from pptod.prompting import plain

_LEAD = re.compile(
    r"\b(?:(?:looking|searching) for|(?:tell me|know|more|ask\w*|info\w*|details|out) (?:about|on|for)|called|named"
    r"|find|locate|where(?: is|'s)?|interested in|(?:address|number|post ?code) (?:of|for)) (?=(.{1,100}))"
)
_DENIED = re.compile(r"(?:n't|\bnot|\bno longer)(?: \w+){0,2} $")
_ELSEWHERE = {Move.HUMAN, Move.CANCEL, Move.RESTART}


def with_named_row(update: Update, session: Session, database: Database) -> Update:
    rows = _brought_up(session, database) or _misfiled(update, session, database)
    if len(rows) != 1 or _ELSEWHERE.intersection(update.moves or ()):
        return update
    [(name, key, row)] = rows
    heard = update.changes.get(update.domain, {})
    besides = {slot: value for slot, value in heard.items() if not _is_of_name(value or "", row)}
    if name != update.domain and besides:  # the message has business in the tracker's domain too
        return update
    domain = database.schema.domains[name]
    asked = update.asked and tuple(slot for slot in update.asked if slot in domain.slots or name == update.domain)
    moves = update.moves and tuple(each for each in update.moves if each not in (Move.OFF_TOPIC, Move.UNCLEAR))
    values = besides if name == update.domain else update.changes.get(name, {})
    changes = {**update.changes, update.domain: {}, name: {**values, key: row}}
    return replace(update, domain=name, changes={k: v for k, v in changes.items() if v}, asked=asked, moves=moves)


def _is_of_name(value: str, row: str) -> bool:
    if fold(value).isdecimal() or len(fold(value)) < SHORTEST:  # the 2 of a party is no part of "Studio 24"
        return f" {words(value)} " in f" {words(row)} "
    return is_said(value, row) or is_said(row, value)


def _misfiled(update: Update, session: Session, database: Database) -> set[tuple[str, str, str]]:
    """Rows whose name the tracker gave to a column that has no such value, in their own table or in another."""
    name, message, domains = update.domain, session.history[-1], database.schema.domains
    if not database.has_table(name):
        return set()
    heard = update.changes.get(name, {})
    said = {
        slot: text for slot, text in heard.items() if text and slot in domains[name].columns and is_said(text, message)
    }
    # In "a restaurant near the Gull House", the row only tells where.
    homes = [name] if is_said(name, message) else domains
    return {
        (home, domains[home].key or "", row)
        for home in (homes if said else ())
        for row in rows_named(database, home, message)
        for slot, text in said.items()
        if fold(text.removeprefix("the ")) == bare_name(row)
        if not database.lookup(name, {slot: database.match(name, slot, text, [message])}, limit=1).matches
    }


def _brought_up(session: Session, database: Database) -> set[tuple[str, str, str]]:
    """Domains, their keys and rows' names. A row that the assistant has just named is the tracker's to take up."""
    *before, message = session.history
    text = plain(message).lower()
    leads = [found[1] for found in _LEAD.finditer(text) if not _DENIED.search(text, 0, found.start())]
    starts = tuple(map(bare_name, leads))
    domains = database.schema.domains
    named = [(name, *each) for name in (domains if starts else ()) for each in database.mentions(name, message)]
    # A row may be called as a kind or a place is, and then the words are more likely of that.
    kinds = {fold(value) for name, slot, value in named if slot in domains[name].search and slot != domains[name].key}
    return {
        (name, slot, value)
        for name, slot, value in named
        if slot == domains[name].key and slot in domains[name].tracked
        if len(fold(value)) >= SHORTEST and fold(value) not in kinds and not is_said(value, "".join(before[-1:]))
        if any(each.startswith(bare_name(value)) for each in starts)
    }
