"""Holds a tracker's update against the values that the message spells out."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from pptod.assistant.facts import rows_named
from pptod.assistant.indifference import waived
from pptod.assistant.session import Session
from pptod.assistant.slot_words import features_of, spoken_of
from pptod.assistant.support import PRONOUN, SHORTEST, in_digits, is_copy, is_said, is_slip_of
from pptod.database import Database
from pptod.dialogue import DONTCARE, Move, Update, fold, words
from pptod.prompting import plain
from pptod.schema import SlotType

_NOT_A_WISH = {Move.OFF_TOPIC, Move.HUMAN, Move.UNCLEAR, Move.CANCEL}
# What follows "as long as" or "but I" stands by itself, whatever was waived before it.
_CLAUSE_END = re.compile(r"[.!?;]\s|,? (?=(?:as|so) long as )|,? but (?=(?:i|we|it)\b)", re.IGNORECASE)
# A sentence that may turn a value down, or only asks whether the row has it, is the tracker's to read.
_DOUBT = re.compile(
    r"(?<!why do)n't\b|\b(?:no|(?<!why )not|dont|never|but|or|except|without|than|instead|besides|hate|dislike|avoid"
    r"|forget|tired|already)\b"
)
_POINTS = re.compile(r"\b(?:days? (?:after|before|of|as)|(?:next|previous|following) day|same)\b", re.IGNORECASE)
_OPENING_NO = re.compile(r"^no(?:[,.!]| wait\b)")
_CHECK = re.compile(r"\b(?:is|does|was) (?:it|that|this|the)\b|\b(?:are|do) they\b")
_ONLY_A_VALUE = re.compile(
    r"(?:(?:ok|okay|and|so|then)\W+)*(?:(?:what|how) about|do you (?:have|do|offer)|is there|is|are|any) "
    r"(?:an? |any |some )?(.{1,80}?)(?: instead| then| available)?\W*"
)
_AMOUNT = re.compile(rf"(?<![\w:.,-])(?!{PRONOUN} )(\d+)[ -]([a-z]+?)s?\b")
_INEXACT = re.compile(
    r"\b(?:more|less|fewer|extra|(?:an)?other|additional|least|most|over|under|up to|plus|bring\w*|me and|with me)\b"
)
_PART_END = re.compile(rf"{_CLAUSE_END.pattern}|,? but ")
_WISH = re.compile(r"\b(?:needs?|want|like|prefer|with|must|should|helpful|include|long as)\b")
_NO_WISH = re.compile(r"\b(?:if|whether|do|does|is|are|know|info\w*|about|optional|regardless|matters?|doesnt|wont)\b")
_ORDINALS = {"first": 0, "second": 1, "third": 2, "previous": -2}
_EARLIER_OFFER = re.compile(
    rf"(?:(?:no|ok|actually|i prefer|i'd like|i'll take|go back to|back to)\W+)*the ({'|'.join(_ORDINALS)}) one"
    r"(?:\W+(?:please|then|instead))?\W*"
)
_NO_VALUES = ("yes", "no", "another", "same", "uh", "um", "er", "please", "place", "thanks")
_COMPARES = re.compile(r"\b(?:near|close to|next to|similar to|(?:some|any)\w+ like)\b")


def with_named_values(update: Update, session: Session, database: Database) -> Update:
    """Moves a value that was filed under the wrong slot, drops one that can be no wish, and adds a missed one."""
    if update.domain not in database.schema.domains:
        return update
    if not database.has_table(update.domain):
        return _with_listed_values(update, session, database)
    if plain_wish := _plain_wish(update, session, database):
        return Update(update.domain, {update.domain: plain_wish})
    if _NOT_A_WISH.intersection(update.moves or ()):
        return update
    reading = _Reading(update, session, database)
    reading.refile()
    reading.complete(database.mentions)
    reading.complete_amounts()
    reading.complete_features()
    reading.keep_booking(" ".join(session.history[-2:]))
    is_begun = session.state.get(update.domain, {}).keys() & database.schema.domains[update.domain].book.keys()
    if session.thread(update.domain).wanted or (is_begun and not session.standing(update.domain)):
        reading.complete_booking()
    return replace(update, changes={**update.changes, update.domain: reading.changes})


def _with_listed_values(update: Update, session: Session, database: Database) -> Update:
    """Without a table, only the schema's lists can tell what was missed."""
    reading = _Reading(update, session, database)
    if not _NOT_A_WISH.intersection(update.moves or ()):
        reading.complete(database.listed)
    return replace(update, changes={**update.changes, update.domain: reading.changes}) if reading.changes else update


def _plain_wish(update: Update, session: Session, database: Database) -> dict[str, str]:
    """Of a message that only names one value or an earlier offer, where the tracker took it for something else."""
    domain, thread = database.schema.domains[update.domain], session.thread(update.domain)
    text = plain(session.history[-1]).lower()
    offers = list(dict.fromkeys([*thread.shown, *filter(None, [thread.mentioned])]))
    if (found := _EARLIER_OFFER.fullmatch(text)) and domain.key in domain.tracked and len(offers) > 1:
        place = _ORDINALS[found[1]]
        return {domain.key: offers[place]} if place < len(offers) else {}
    if any(update.changes.values()) or not (found := _ONLY_A_VALUE.fullmatch(text)):
        return {}
    named = [each for each in database.mentions(update.domain, found[1]) if fold(each[1]) == fold(found[1])]
    return dict(named) if len(named) == 1 and named[0][0] in domain.search else {}


class _Reading:
    def __init__(self, update: Update, session: Session, database: Database) -> None:
        self.changes = dict(update.changes.get(update.domain, {}))
        self._update, self._database = update, database
        self._name, self._message = update.domain, session.history[-1]
        self._domain, self._thread = database.schema.domains[self._name], session.thread(self._name)
        self._state, self._reply = session.state, "".join(session.history[-2:-1])
        self._key = self._domain.key if self._domain.key in self._domain.tracked else None
        self._categories = [
            slot for slot, about in self._domain.search.items() if about.type == SlotType.TEXT and slot != self._key
        ]

    def refile(self) -> None:
        for slot, text in list(self.changes.items()):
            if not text or text == DONTCARE or slot not in (*self._categories, self._key) or self._holds(slot, text):
                continue
            homes = [other for other in self._categories if other != slot and self._holds(other, text)]
            if len(homes) == 1 and homes[0] not in self.changes:
                self.changes[homes[0]] = self.changes.pop(slot)
            elif slot == self._key and (parts := self._parts(text)):
                self.changes |= parts
            elif self._is_no_wish(slot, text):
                del self.changes[slot]

    def _is_no_wish(self, slot: str, text: str) -> bool:
        """Of a value that no row has, and that would make every later search fail."""
        # Of "hotels in Leeds", every row is in Leeds.
        places = re.findall(r"(?<= )[A-Z]\w+", self._domain.description)
        idle = (*places, *self._database.schema.domains, *self._domain.slots, *_NO_VALUES)
        if any(is_slip_of(text, word) for word in idle):
            return True
        others = (value for values in self._state.values() for each, value in values.items() if each != slot)
        is_in_name = is_said(text, self.changes.get(self._key or "") or "")
        return slot != self._key and (is_in_name or any(is_copy(text, value, self._message) for value in others))

    def _parts(self, text: str) -> dict[str, str]:
        """Of a name and a category that were run together: "Gull House north"."""
        parts = dict(self._database.mentions(self._name, text))
        is_whole = fold("".join(parts.values())) == fold(text)
        return parts if is_whole and self._key in parts and parts.keys() <= {self._key, *self._categories} else {}

    def complete(self, mentions: Callable[[str, str], list[tuple[str, str]]]) -> None:
        sentences = _CLAUSE_END.split(self._message)
        named = {each: text for text in sentences for each in mentions(self._name, text)}
        # Where two slots take one value, as a journey's ends do, it is meant for the one that is still open.
        homes = Counter(fold(value) for _, value in named)
        named = {each: text for each, text in named.items() if homes[fold(each[1])] == 1 or self._is_open(*each)}
        slots, values = Counter(slot for slot, _ in named), Counter(fold(value) for _, value in named)
        for (slot, value), sentence in named.items():
            is_alone = slots[slot] == values[fold(value)] == 1 and len(fold(value)) >= SHORTEST
            said = plain(sentence).lower()
            is_doubtful = _DOUBT.search(said) or (slot != self._key and _CHECK.search(said))
            if is_alone and not self._is_taken(value) and not is_doubtful and self._is_due(slot, value):
                self.changes[slot] = value

    def complete_amounts(self) -> None:
        """Of a number that the message gives with what it counts: "3 stars", "one night"."""
        counts = {slot for slot, about in self._domain.tracked.items() if about.type == SlotType.INTEGER}
        unheard = counts - self.changes.keys()
        if self._update.asked or not unheard:
            return
        sentences = (in_digits(plain(each)) for each in _CLAUSE_END.split(self._message))
        named = [
            (slot, figure)
            for sentence in sentences
            if not (_DOUBT.search(sentence) or _CHECK.search(sentence) or _INEXACT.search(sentence))
            for figure, noun in _AMOUNT.findall(sentence)
            for slot in spoken_of(f"{noun} {noun}s", self._domain)
            if slot in unheard
        ]
        slots = Counter(slot for slot, _ in named)
        self.changes |= {slot: figure for slot, figure in named if slots[slot] == 1}

    def complete_features(self) -> None:
        """Of a yes-or-no column that a plain wish speaks of: "Parking would be helpful"."""
        clauses = _PART_END.split(plain(self._message).lower())
        wishes = (each for each in clauses if _WISH.search(each) and not (_DOUBT.search(each) or _NO_WISH.search(each)))
        for wish in wishes:
            for slot in features_of(wish, self._domain):
                is_open = self.changes.get(slot, DONTCARE) == DONTCARE and slot not in (self._update.asked or ())
                # The "free" of "has free parking" does not name it.
                names = {*words(slot).split(), *self._domain.slots[slot].description.lower().split()[-1:]}
                if slot in self._domain.search and is_open and names & set(re.findall(r"\w+", wish)):
                    self.changes[slot] = "yes"

    def keep_booking(self, exchange: str) -> None:
        """Of a listed value that the user gave, and that the tracker would replace with another domain's unasked."""
        others = [values for name, values in self._state.items() if name != self._name]
        for slot, about in self._domain.book.items():
            has_copied = any(is_copy(self.changes.get(slot) or "", each.get(slot), exchange) for each in others)
            if has_copied and about.values and slot in self._state.get(self._name, {}) and not _POINTS.search(exchange):
                del self.changes[slot]

    def complete_booking(self) -> None:
        """Of a booking under way or refused, where the tracker heard nothing new: "Are any available on Friday?"."""
        held, text = self._state.get(self._name, {}), _OPENING_NO.sub("", plain(self._message).lower())
        is_heard = any(fold(value or "") != fold(held.get(slot, "")) for slot, value in self.changes.items())
        listed = self._database.listed(self._name, text)
        named = {(slot, value) for slot, value in listed if slot in self._domain.book and len(value) >= SHORTEST}
        is_doubtful = any(each.search(text) for each in (_DOUBT, _CHECK, _POINTS))
        if len(named) == 1 and not (is_heard or self._update.asked or is_doubtful):
            self.changes.update(named)

    @cached_property
    def _offered(self) -> list[str | None]:
        return [*rows_named(self._database, self._name, self._reply), self._thread.mentioned]

    def _is_taken(self, value: str) -> bool:
        return any(is_said(value, text or "") for text in self.changes.values())

    def _is_open(self, slot: str, value: str) -> bool:
        values = {**self._state.get(self._name, {}), **self.changes}
        return not values.get(slot) and not any(fold(value) == fold(each or "") for each in values.values())

    def _is_due(self, slot: str, value: str) -> bool:
        heard = self.changes.get(slot)
        if slot == self._key:
            # A small tracker copies a row on offer even when the user asks for another.
            if heard:
                return self._is_made_up(slot, heard) or any(is_copy(heard, row, self._message) for row in self._offered)
            is_picked = value in self._offered and not _COMPARES.search(self._message.lower())
            is_meant = is_picked or self._update.asked or Move.BOOK in (self._update.moves or ())
            return slot not in self.changes and bool(is_meant)
        if slot not in self._categories or slot in (self._update.asked or ()):
            return False
        if heard == DONTCARE:
            is_new = value != self._state.get(self._name, {}).get(slot)
            return is_new and slot not in waived(plain(self._message).lower(), self._domain)
        if heard:
            return self._is_made_up(slot, heard)
        is_told = (self._thread.offer or {}).get(slot) == value and self._thread.named
        # "A hotel" may be a kind of hotel. It is meant so if it is all that a message adds to a search.
        is_point = self._name in self._state and not (self.changes or self._update.asked or self._update.moves)
        is_thing = fold(value).rstrip("s") == fold(words(self._name)).rstrip("s") and not is_point
        return slot not in self.changes and not (is_told or is_thing or self._thread.wanted)

    def _is_made_up(self, slot: str, text: str) -> bool:
        return text != DONTCARE and not is_said(text, self._message) and not self._holds(slot, text)

    def _holds(self, slot: str, text: str) -> bool:
        """Whether `text` is a value that the slot lists, or that some row has."""
        value = self._database.match(self._name, slot, text, [self._message])
        is_listed = value in self._domain.slots[slot].values
        return is_listed or self._database.lookup(self._name, {slot: value}, limit=1).matches > 0
