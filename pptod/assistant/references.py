"""Reads what a message says of one domain by pointing at another: "in the same area", "a taxi from the hotel".

A tracker cannot. It is shown neither a row's cells nor a row that was offered in another domain.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pptod.assistant.session import Session
from pptod.assistant.slot_words import is_free_text, spoken_of
from pptod.assistant.support import bare_name, fits_type, is_copy, is_said
from pptod.database import Database
from pptod.dialogue import DONTCARE, Update, fold, words
from pptod.prompting import plain
from pptod.schema import Domain, SlotType

_SAME = re.compile(r"\bsame ((?:\w+ ){0,2}?\w+)(?= (?:a[st]|for|and|[io]n|we|you|that|with|too|please)\b|[^\w ]|$)")
_NEARBY = re.compile(
    r"\b(?:nearby|close by|near by|(?:near|close to) (?:there|it|that(?! \w))|same (?:location|place|side))\b"
)
_NEAR = re.compile(r"\b(?:near|close) (?:to )?(?:(?:the|my|our|that|this) )?(?=(.{1,80}))")
_DENIED = re.compile(r"(?:\bnot|n't|\bnowhere)(?: \w+){0,5} (?:same|near|nearby|close)\b")
_CHECKED = re.compile(r"\b(?:is (?:it|that|this)|are they)(?: \w+){0,2} (?:same|near|nearby|close)\b")
_POINTER = re.compile(r"\b(?:same|near|nearby|close)\b")
_PARTY = re.compile(r"\b(?:group|party)\b")
_THING = re.compile(r"\b(?:the|(?:my|our)(?! (?:house|home|place)\b)|that) (\w+)\b(?! of\b)")
_BOTH = re.compile(
    r"\bbetween(?: (?:the(?! hours)|them|these|those|both|my|our|places|locations)\b|\W*$|[.,?!])|\bboth\b(?! of us)"
)
_IN_TIME = re.compile(
    r"\b(?:by|before|for|in time for) (?:the time (?:of )?)?(?:the|my|our|that) (?:\w+ )?(?:reservation|booked time)\b"
)
# What a slot's name or description calls it, and the words before a place that fills it.
_WHEREABOUTS = re.compile(r"\b(?:area|part of town|district|neighbou?rhood)\b")
_ORIGIN = re.compile(r"\b(?:depart|origin|pick|from\b)")
_DESTINATION = re.compile(r"\b(?:destination|drop|to\b)")
_ARRIVAL = re.compile(r"\barriv")
_BEFORE_ORIGIN = re.compile(r"(?<!not )(?<!across )(?<!far )\b(?:from|leav\w+|depart\w*|up at) $")
_BEFORE_DESTINATION = re.compile(r"(?<!not )(?<!next )(?<!close )(?<!near )\b(?:to|reach|arriv\w+(?: at)?|off at) $")
_BEFORE_FIRST, _BEFORE_SECOND = re.compile(r"\bbetween $"), re.compile(r"\bbetween (?:\w+ ){1,5}and $")


@dataclass(frozen=True)
class _Subject:
    """What the conversation has settled in another domain."""

    domain: str
    name: str | None  # of its row
    values: Mapping[str, str]
    nouns: Sequence[str]  # what else its row may be called: "museum"


def referred_values(update: Update, session: Session, database: Database) -> dict[str, str]:
    """For the active domain, as the state spells them. A value that the message spells out is left to the tracker."""
    domain, text = database.schema.domains.get(update.domain), plain(session.history[-1]).lower()
    if not domain:
        return {}
    ends = None if domain.key else _ends(domain)
    if not (ends or _POINTER.search(text)):
        return {}
    others = (name for name in dict.fromkeys([*session.threads, *session.state]) if name not in ("", update.domain))
    subjects = [_subject(name, session, database) for name in others][::-1]
    heard, held = update.changes.get(update.domain, {}), session.state.get(update.domain, {})
    found = _journey(text, ends, held, heard, subjects) if ends else {}
    if ends and _IN_TIME.search(text):
        found |= _arrival(domain, {**held, **heard}, subjects, database)

    pointed = [each for noun in _THING.findall(text) if (each := _called(noun, subjects))]
    pointed += [each for each in subjects if each.name and is_said(each.name, text)]
    for slot in _shared_slots(text, domain, subjects):
        copy = (heard.get(slot) or "").lower()
        points = _POINTER.search(copy) or any(is_said(each.name or "", copy) for each in subjects)
        # "Try 7 pm on the same day" speaks of this domain's day.
        if (is_said(copy, text) and not points) or (slot in held and not pointed):
            continue
        lent = next((each.values[slot] for each in pointed or subjects if slot in each.values), None)
        if lent and fits_type(domain.slots[slot], value := database.match(update.domain, slot, lent, ())):
            found[slot] = value
    return found


def _shared_slots(text: str, domain: Domain, subjects: Sequence[_Subject]) -> Iterator[str]:
    if _DENIED.search(text) or _CHECKED.search(text):
        return
    for phrase in _SAME.findall(text):
        slots = [*spoken_of(phrase, domain), *([domain.counted] if _PARTY.search(phrase) else [])]
        yield from (slot for slot in slots if slot in domain.tracked and slot != domain.key)
    if _NEARBY.search(text) or any(_opens_with_subject(place, subjects) for place in _NEAR.findall(text)):
        yield from (slot for slot in domain.search if _WHEREABOUTS.search(_about(domain, slot)))


def _opens_with_subject(place: str, subjects: Sequence[_Subject]) -> bool:
    """A wish to be "near the station" says nothing of the hotel's area."""
    names = (bare_name(each.name) for each in subjects if each.name)
    nouns = re.findall(r"\w+", place)[:2]  # the first may be an adjective
    return fold(place).startswith(tuple(filter(None, names))) or any(_called(noun, subjects) for noun in nouns)


def _subject(name: str, session: Session, database: Database) -> _Subject:
    domain = database.schema.domains[name]
    values = {slot: value for slot, value in session.state.get(name, {}).items() if value != DONTCARE}
    for attempt in session.standing(name)[-1:]:
        values = attempt.booking.values | values
    if domain.key is None or domain.key not in domain.tracked:
        return _Subject(name, None, values, ())
    called = values.get(domain.key) or session.thread(name).mentioned
    row = next(iter(database.lookup(name, {domain.key: called}, limit=1).rows), {}) if called else {}
    # "Under the same name" is the customer's, not the row's.
    values = {slot: value for slot, value in (values | row).items() if slot != domain.key}
    kinds = [values[slot] for slot, about in domain.search.items() if slot in values and is_free_text(about)]
    nouns = [fold(each) for each in (*kinds, *row.get(domain.key, "").split()[-1:])]
    return _Subject(name, row.get(domain.key), values, nouns)


def _called(noun: str, subjects: Sequence[_Subject]) -> _Subject | None:
    """A "club" may be a nightclub. A domain's own name comes first: a restaurant may be called Station Hotel."""
    by_domain = (each for each in subjects if noun == words(each.domain).removesuffix("s") or noun == each.domain)
    by_kind = (each for each in subjects if len(noun) > 3 and any(kind.endswith(noun) for kind in each.nouns))
    return next(by_domain, None) or next(by_kind, None)


def _ends(domain: Domain) -> tuple[str, str] | None:
    """The slots for where a journey starts and ends."""
    places = {slot: _about(domain, slot) for slot, about in domain.tracked.items() if is_free_text(about)}
    origins = [slot for slot, about in places.items() if _ORIGIN.search(about)]
    destinations = [slot for slot, about in places.items() if slot not in origins and _DESTINATION.search(about)]
    return (origins[0], destinations[0]) if len(origins) == len(destinations) == 1 else None


def _journey(
    text: str,
    ends: tuple[str, str],
    held: Mapping[str, str],
    heard: Mapping[str, str | None],
    subjects: Sequence[_Subject],
) -> dict[str, str]:
    """`held` are the domain's values before the message, and `heard` the tracker's changes."""
    names, values = [each.name for each in subjects if each.name], {**held, **heard}

    def is_spelt_out(slot: str) -> bool:
        value = (heard.get(slot) or "").lower()
        return is_said(value, text) and not _called(value.removeprefix("the "), subjects)

    def places_after(*cues: re.Pattern[str]) -> dict[str, str]:
        return {
            slot: subject.name
            for thing in _THING.finditer(text)
            for slot, cue in zip(ends, cues, strict=True)
            if cue.search(text, 0, thing.start()) and not is_spelt_out(slot)
            if (subject := _called(thing[1], subjects)) and subject.name
        }

    found = places_after(_BEFORE_ORIGIN, _BEFORE_DESTINATION) or places_after(_BEFORE_FIRST, _BEFORE_SECOND)
    is_journey = found or heard.keys() & ends or _BOTH.search(text)
    # Of two places, one end tells the other.
    for known, slot in (ends, ends[::-1]) if is_journey and len(names) == 2 else ():
        end, value = found.get(known) or values.get(known) or "", values.get(slot) or ""
        others = [name for name in names if not is_said(end, name)]
        is_new = heard.get(slot) and not is_copy(value, held.get(slot), text)
        # The tracker may have written "train station" for "the station".
        is_partly_said = any(
            word in text and not _called(word, subjects) for word in re.findall(r"\w{4,}", value.lower())
        )
        is_made_up = is_new and not is_partly_said and not any(is_said(value, name) for name in names)
        is_due = is_made_up or is_said(value, end) or (not value and _BOTH.search(text))
        if len(others) == 1 and is_due and slot not in found and not is_spelt_out(slot):
            found[slot] = others[0]
    return found


def _arrival(
    domain: Domain, values: Mapping[str, str | None], subjects: Sequence[_Subject], database: Database
) -> dict[str, str]:
    """The time of the one booking that has a time, for a journey that has none yet."""
    own = [slot for slot, about in domain.tracked.items() if about.type == SlotType.TIME]
    arrivals = [slot for slot in own if _ARRIVAL.search(_about(domain, slot))]
    booked = [
        each.values[slot]
        for each in subjects
        for slot, about in database.schema.domains[each.domain].book.items()
        if about.type == SlotType.TIME and slot in each.values
    ]
    is_plain = len(arrivals) == len(booked) == 1 and not any(map(values.get, own))
    return {arrivals[0]: booked[0]} if is_plain else {}


def _about(domain: Domain, slot: str) -> str:
    return f"{words(slot)} {domain.slots[slot].description.lower()}"
