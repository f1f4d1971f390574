"""How people write a value that the state spells one way, and how they mistype the words around it."""

import re
from datetime import date, timedelta
from random import Random

from pptod.database.synonyms import everyday_synonyms
from pptod.schema import SlotType
from pptod.simulation.catalogue import Attribute
from pptod.simulation.phrasebook import phrasebook

_LONG_WORD = re.compile(r"[a-z]{5,}")


def spell(attribute: Attribute, value: str, rng: Random) -> str:
    if (synonyms := _synonyms(attribute, value)) and rng.random() < 0.35:
        return rng.choice(synonyms)
    match attribute.slot.type:
        case SlotType.TIME:
            return _spell_time(value, rng)
        case SlotType.DATE:
            day = date.fromisoformat(value)
            # A model only copies these words, so without a today any near one will do.
            return _spell_date(day, attribute.today or day - timedelta(rng.randrange(14)), rng)
        case SlotType.INTEGER | SlotType.NUMBER:
            return _in_words(int(value)) if value.isdigit() and rng.random() < 0.35 else value
    # Free text is kept as typed, so only a listed value may change its case.
    if value in attribute.vocabulary:
        return rng.choice((value, value, value.lower(), value[0].upper() + value[1:]))
    return value


def _synonyms(attribute: Attribute, value: str) -> tuple[str, ...]:
    own = attribute.slot.synonyms.get(value, ())
    group = everyday_synonyms(value)
    is_alone = group and [each for each in attribute.vocabulary if each.lower() in group] == [value]
    return (*own, *group) if is_alone else own


def _in_words(number: int) -> str:
    numbers = phrasebook().numbers
    return numbers[number] if number < len(numbers) else str(number)


def _spell_time(value: str, rng: Random) -> str:
    hours, minutes = map(int, value.split(":"))
    if hours >= 24 or rng.random() < 0.4:
        return value.removeprefix("0") if hours in (8, 9) and rng.random() < 0.3 else value
    hour, half = hours % 12 or 12, "am" if hours < 12 else "pm"
    clock = f"{hour}:{minutes:02}" if minutes else rng.choice((str(hour), str(hour), f"{hour}:00", _in_words(hour)))
    if rng.random() < 0.5 or not 5 <= hours < 23:
        return f"{clock} {half}" if clock.isalpha() or rng.random() < 0.6 else clock + half
    period = "morning" if hours < 12 else "afternoon" if hours < 17 else "evening"
    said, following = (rng.choice((str(each), _in_words(each))) for each in (hour, hour % 12 + 1))
    spoken = {0: f"{said} o'clock", 15: f"quarter past {said}", 30: f"half past {said}", 45: f"quarter to {following}"}
    # "Quarter to 12 in the morning" could be either end of the day.
    clocks = (clock, spoken.get(minutes, clock)) if hours != 11 else (clock,)
    return rng.choice((*(f"{each} in the {period}" for each in clocks * 2), f"{period} {clock}"))


def _spell_date(day: date, today: date, rng: Random) -> str:
    """Only in words that mean this day to anyone."""
    ahead = (day - today).days
    nth = f"{day.day}{'th' if 10 < day.day < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day.day % 10, 'th')}"
    if not 0 <= ahead < 300 or rng.random() < 0.1:
        return rng.choice((day.isoformat(), f"{day.day} {day:%B %Y}", f"{day:%B} {day.day}, {day.year}"))
    ways = [
        f"{day:%B} {nth}",
        f"{day:%B} {day.day}",
        f"the {nth} of {day:%B}",
        f"{nth} of {day:%B}",
        f"{day.day} {day:%B}",
    ]
    if day.month == today.month:
        ways += [f"the {nth}", f"the {nth}", f"{nth} of this month"]
    weeks = (ahead + today.weekday()) // 7
    if ahead < 3:
        ways += [("today", "tomorrow", "the day after tomorrow")[ahead]] * 8
    elif ahead < 7:
        ways += [f"{day:%A}", f"{('this', 'next')[weeks]} {day:%A}"] * 3
    if weeks == 1:
        ways += [f"{day:%A} next week"] * 2
    return rng.choice(ways)


def mistype(text: str, rng: Random) -> str:
    """`text` with one letter of a long word dropped, doubled or swapped with the next."""
    found = list(_LONG_WORD.finditer(text))
    if not found:
        return text
    word = rng.choice(found)
    at = rng.randrange(word.start() + 1, word.end() - 1)
    this, following = text[at], text[at + 1]
    return text[:at] + rng.choice((following, this + this + following, following + this)) + text[at + 2 :]
