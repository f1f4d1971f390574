"""How people write a value that the state spells one way, and how they mistype the words around it."""

import re
from datetime import date
from random import Random

from pptod.schema import SlotType
from pptod.simulation.catalogue import Attribute
from pptod.simulation.phrasebook import phrasebook

_LONG_WORD = re.compile(r"[a-z]{5,}")


def spell(attribute: Attribute, value: str, rng: Random) -> str:
    if (synonyms := attribute.slot.synonyms.get(value)) and rng.random() < 0.3:
        return rng.choice(synonyms)
    match attribute.slot.type:
        case SlotType.TIME:
            return _spell_time(value, rng)
        case SlotType.DATE:
            day = date.fromisoformat(value)
            return rng.choice((value, f"{day.day} {day:%B %Y}", f"{day:%B} {day.day}, {day.year}"))
        case SlotType.INTEGER | SlotType.NUMBER:
            numbers = phrasebook().numbers
            return (
                numbers[int(value)] if value.isdigit() and int(value) < len(numbers) and rng.random() < 0.5 else value
            )
    # Free text is kept as typed, so only a listed value may change its case.
    if value in attribute.vocabulary:
        return rng.choice((value, value, value.lower(), value[0].upper() + value[1:]))
    return value


def _spell_time(value: str, rng: Random) -> str:
    hours, minutes = map(int, value.split(":"))
    if hours >= 24 or rng.random() < 0.35:
        return value
    clock = f"{hours % 12 or 12}{f':{minutes:02}' if minutes else ''}"
    return clock + rng.choice(("", " ")) + ("am" if hours < 12 else "pm")


def mistype(text: str, rng: Random) -> str:
    """`text` with one letter of a long word dropped, doubled or swapped with the next."""
    found = list(_LONG_WORD.finditer(text))
    if not found:
        return text
    word = rng.choice(found)
    at = rng.randrange(word.start() + 1, word.end() - 1)
    this, following = text[at], text[at + 1]
    return text[:at] + rng.choice((following, this + this + following, following + this)) + text[at + 2 :]
