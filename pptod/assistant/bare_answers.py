"""Reads the bare answer to a request for a booking's value, which a small tracker may miss or file elsewhere."""

import re

from pptod.assistant import wording
from pptod.assistant.given_names import is_name
from pptod.assistant.session import Session
from pptod.assistant.slot_words import is_free_text, spoken_of
from pptod.assistant.support import SENTENCE_END
from pptod.database import Database, typed_value
from pptod.dialogue import Move, Update, words
from pptod.schema import Domain, Slot, SlotType

_CORE = re.compile(r"(?:(?:at|on|for|under|it'?s) )?([^?]{1,60}?)(?:,? please|, thanks|, thank you)?[.!]*", re.I)
_MOST_WORDS = 4
_PHONE = re.compile(r"\+?\(?\d[\d ()-]{4,}\d")


def with_bare_answer(update: Update, session: Session, database: Database) -> Update:
    """Only where the booking's question follows, which shows the user what was read."""
    name, domain = session.topic, database.schema.domains.get(session.topic)
    if not domain or not domain.confirm or len(session.history) < 2 or update.asked:
        return update
    slot, core = _requested(domain, session.history[-2]), _CORE.fullmatch(session.history[-1].strip())
    if not slot or not core or update.changes.get(name, {}).get(slot) or len(core[1].split()) > _MOST_WORDS:
        return update
    text, about = core[1], domain.book[slot]
    heard = [database.schema.domains[each].slots[key] for each, values in update.changes.items() for key in values]
    if is_free_text(about):
        is_answer = all(map(is_free_text, heard)) and _fits(slot, about, text) and not database.mentions(name, text)
    else:
        # Of several words, one may say that another slot is meant: "20 euros".
        is_alone = " " not in text or not (heard or about.type in (SlotType.INTEGER, SlotType.NUMBER))
        is_clock = about.type != SlotType.TIME and re.search(r"\d(?:[ap]m|:\d)", text, re.IGNORECASE)
        value = database.match(name, slot, text, session.history)
        is_answer = is_alone and not is_clock and typed_value(about, value) is not None
    if not is_answer or {Move.HUMAN, Move.RESTART} & set(update.moves or ()):
        return update
    return Update(name, {name: {slot: text}})


def _requested(domain: Domain, reply: str) -> str | None:
    """The one booking slot that the reply ends by asking for."""
    for slot in domain.book:
        if any(reply.endswith(wording.say(domain, key, slot).text) for key in ("request", "unsure", "which")):
            return slot
    question = SENTENCE_END.split(reply)[-1]
    slots = spoken_of(question, domain) if question.endswith("?") and ":" not in question else []
    is_one = len(slots) == 1 and slots[0] in domain.book
    return slots[0] if is_one and domain.book[slots[0]].type != SlotType.BOOLEAN else None


def _fits(name: str, slot: Slot, text: str) -> bool:
    """Whether free text looks like the phone number or the name that was asked for."""
    about = f"{words(name)} {slot.description.lower()}"
    if "phone" in about:
        return bool(_PHONE.fullmatch(text))
    return "name" in about and is_name(text)
