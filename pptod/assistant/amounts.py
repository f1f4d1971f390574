"""Tells a slot's amount from a figure that is about something else. A small tracker finds some slot for any figure."""

import re
from collections.abc import Sequence

from pptod.assistant.slot_words import spoken_of
from pptod.assistant.support import in_digits
from pptod.dialogue import words
from pptod.prompting import plain
from pptod.schema import HEADS, Domain, SlotType

PEOPLE = rf"(?:people|of us|(?:{'|'.join(HEADS)})s?)"
_RELATIVE = (
    r"(?:(?:grand)?(?:son|daughter|child(?:ren)?|kid|mother|father)|baby|toddler|boy|girl|youngest|eldest|niece|nephew"
    r"|wife|husband|partner|sister|brother|mum|mom|dad|friend|colleague|adult)s?"
)
_COMPANY = re.compile(rf"\b(?:{PEOPLE}|{_RELATIVE})\b")
_AN_AMOUNT = re.compile(
    rf"\d {PEOPLE}\b|\b(?:for|of|under|below|over|most|least|than|up to|around) \W?\d++(?![:\w]|[ -][a-z]+s\b)"
)
_CLAUSE_END = re.compile(r"[,.;!?]\s")
_LOOK_BACK = 50  # characters before a figure
_BEFORE_AN_AGE = re.compile(
    rf"\b(?:(?:{_RELATIVE}|s?he|i)(?:'[sm]| is| am| are| turn\w*)(?: only| just| nearly| almost)?|aged?) $"
)
_AFTER_AN_AGE = re.compile(r"[ -](?:year|month)s?[ -]old| \w+ ago\b")
_TAKES_AN_AGE = re.compile(r"\b(?:aged?|ages|old|years?)\b")
_BEFORE_A_LABEL = re.compile(r"\b(?:is number|(?:flight|gate|platform)(?: number)?(?: is)?) $")
_BEFORE_BELONGINGS = re.compile(r"\b(?:i|we)(?: have|'ve)(?: got)? $")
_COUNTED = re.compile(r" (people|children|[a-z]{2,}[^\Wsiu]s)\b")


def gives_amount(history: Sequence[str], slot: str, domain: Domain) -> bool:
    """Whether the last message plainly gives an amount: "for 2" and "2 nights" do, and "I have 2 bags" does not."""
    is_spoken_of = slot in spoken_of(" ".join(history[-2:]), domain)
    return is_spoken_of or bool(_AN_AMOUNT.search(in_digits(plain(history[-1]))))


def is_stray(text: str, message: str, slot: str, domain: Domain) -> bool:
    """Whether the message has the figure `text`, but each time plainly of something other than the slot."""
    if domain.slots[slot].type not in (SlotType.INTEGER, SlotType.NUMBER):
        return False
    figure = re.compile(rf"(?<![\w:.]){re.escape(in_digits(text))}(?![:.]?\d)")
    clauses = _CLAUSE_END.split(in_digits(plain(message)))
    found = [each for clause in clauses for each in figure.finditer(clause)]
    return bool(found) and all(_tells_another_thing(each, slot, domain) for each in found)


def _tells_another_thing(figure: re.Match[str], name: str, domain: Domain) -> bool:
    slot, clause = domain.slots[name], figure.string
    about = f"{words(name)} {slot.description} {slot.unit}".lower()
    before, counted = clause[: figure.start()][-_LOOK_BACK:], _COUNTED.match(clause, figure.end())
    is_company = _COMPANY.match(clause, figure.end() + 1)
    if _AFTER_AN_AGE.match(clause, figure.end()) or (_BEFORE_AN_AGE.search(before) and not (counted or is_company)):
        return not _TAKES_AN_AGE.search(about)
    if _BEFORE_A_LABEL.search(before):
        return name not in spoken_of(clause, domain)
    if not counted or re.search(rf"\b{counted[1][:3]}", about):  # "3 beds" are bedrooms
        return False
    if name not in domain.search:
        return bool(_BEFORE_BELONGINGS.search(before)) and not is_company
    # A party may be what a row must hold, and a bound may come in any unit.
    if is_company:
        return slot.match != "at_least" and not _COMPANY.search(about) and "sleep" not in about
    return slot.match == "equal" and slot.type == SlotType.INTEGER
