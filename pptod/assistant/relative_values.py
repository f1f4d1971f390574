"""Works out a value that a message gives relative to another: "anything cheaper?", "one more person"."""

import re
from decimal import Decimal

from pptod.assistant.amounts import PEOPLE
from pptod.assistant.session import Session
from pptod.database import Database
from pptod.database.english import in_digits
from pptod.dialogue import DONTCARE, words
from pptod.prompting import plain
from pptod.schema import SlotType

_COMPARES = re.compile(r"\b(?:cheaper|less|lower|more|fewer|extra|additional|expensive|pricey|dear)\b")
_CHEAPER = re.compile(r"\b(?:cheaper|less expensive|lower price|more affordable|too (?:expensive|pricey|dear))\b")
# A figure is the tracker's to read, and the rest ask no cheaper row.
_NOT_CHEAPER = re.compile(r"\d|n't\b|\b(?:not|nothing|which|than|is (?:it|that|this)(?! the))\b")
_PRICE = re.compile(r"\b(?:price|cost|fee|fare|rent)")
_MORE = re.compile(
    rf"\b(\d{{1,3}}) (?:(more|extra|additional|fewer|less) {PEOPLE}|{PEOPLE} (more|fewer|less)\b(?! or))"
)


def relative_values(name: str, session: Session, database: Database) -> dict[str, str]:
    """Of a domain, as the state spells them."""
    text = plain(session.history[-1]).lower()
    if name not in database.schema.domains or not _COMPARES.search(text):
        return {}
    return _cheaper(text, name, session, database) | _party(text, name, session, database)


def _cheaper(text: str, name: str, session: Session, database: Database) -> dict[str, str]:
    """The bound falls to the table's next price below the offer's."""
    prices = [
        slot
        for slot, about in database.schema.domains[name].search.items()
        if about.match == "at_most" and about.type in (SlotType.INTEGER, SlotType.NUMBER)
        if _PRICE.search(f"{words(slot)} {about.description.lower()}")
    ]
    offer = session.thread(name).offer or {}
    if len(prices) != 1 or not offer.get(prices[0]) or not _CHEAPER.search(text) or _NOT_CHEAPER.search(text):
        return {}
    offered = Decimal(offer[prices[0]])
    lower = (each for each in database.values(name, prices[0]) if Decimal(each) < offered)
    return {prices[0]: max(lower, key=Decimal, default=str(max(offered - 1, Decimal(0))))}


def _party(text: str, name: str, session: Session, database: Database) -> dict[str, str]:
    slot = database.schema.domains[name].counted
    found = _MORE.findall(in_digits(text))
    if not slot or len(found) != 1 or re.search(r"n't\b|\b(?:not|no|makes|total)\b", text):
        return {}
    booked = [each.booking.values for each in session.standing(name)]
    held = next((each[slot] for each in (session.state.get(name, {}), *booked[::-1]) if slot in each), DONTCARE)
    [(amount, *directions)] = found
    sign = -1 if {"fewer", "less"}.intersection(directions) else 1
    return {slot: str(total)} if held.isdecimal() and (total := int(held) + sign * int(amount)) > 0 else {}
