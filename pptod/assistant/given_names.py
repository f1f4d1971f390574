"""Reads the name that a user gives for a booking, which a small tracker misses the more, the rarer it is."""

import re
from dataclasses import replace
from itertools import takewhile

from pptod.assistant.session import Session
from pptod.assistant.slot_words import is_free_text
from pptod.database import Database
from pptod.dialogue import Update, fold, words
from pptod.schema import Slot

_GIVEN = re.compile(
    r"\b(?:(?:my|the) name(?: is|['’]s)|(?:under|in) the name(?: of)?) ((?:[^\W\d_]|['’ -]){1,80})", re.I
)
_NO_NAME = re.compile(
    r"\b(?:yes|yeah|yep|no|nope|not|ok|okay|sure|fine|good|great|hi|hello|hey|thanks?|please|sorry|pardon|wait|stop"
    r"|help|hm+|u[hm]+|er+m?|what|why|who|which|how|i|me|my|mine|any\w*|none|nothing|whatever|book|change|back"
    r"|today|tonight|tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b",
    re.IGNORECASE,
)
_PARTICLES = {"al", "bin", "da", "de", "del", "della", "den", "der", "di", "du", "el", "la", "le", "van", "von"}
_WHOSE = re.compile(r"\b(?:customer|booking|reservation|guest|client|contact|your|full|person)\b")


def with_given_name(update: Update, session: Session, database: Database) -> Update:
    """Only where the booking's question follows, which shows the user what was read."""
    domain, message = database.schema.domains.get(update.domain), session.history[-1]
    if not domain or not domain.confirm or message.isupper() or len(found := _GIVEN.findall(message)) != 1:
        return update
    slots = [slot for slot, about in domain.book.items() if _names_a_person(slot, about)]
    heard, name = update.changes.get(update.domain, {}), _leading_name(found[0])
    if len(slots) != 1 or not name or heard.get(slots[0]):
        return update
    # The capitals of "Streets after Dark" end before the row's name does.
    spelt = (value for _, value in database.mentions(update.domain, found[0]))
    values = [fold(each or "") for each in (*heard.values(), *spelt)]
    is_taken = any(each.startswith(fold(name)) and fold(found[0]).startswith(each) for each in values)
    if is_taken or database.mentions(update.domain, name):
        return update
    return replace(update, changes={**update.changes, update.domain: {**heard, slots[0]: name}})


def is_name(text: str) -> bool:
    return all(word[0].isupper() for word in text.split()) and fold(text).isalpha() and not _NO_NAME.search(text)


def _names_a_person(name: str, slot: Slot) -> bool:
    about = f"{words(name)} {slot.description.lower()}"
    return is_free_text(slot) and (name == "name" or ("name" in about.split() and bool(_WHOSE.search(about))))


def _leading_name(text: str) -> str:
    parts = list(takewhile(lambda word: is_name(word) or word in _PARTICLES, text.split()))
    # A particle at the end leads into a surname that was not read.
    return " ".join(parts) if parts and is_name(parts[-1]) else ""
