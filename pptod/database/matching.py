"""Matches what the model decoded, and what a text names, to the values of tables."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from anyascii import anyascii
from rapidfuzz.distance import OSA

from pptod.database.amounts import number_meant
from pptod.database.dates import date_meant
from pptod.database.english import INDIFFERENCE, LONGEST_VALUE, plain
from pptod.database.known import Known
from pptod.database.spans import Words, copied_span, garbled_span, with_punctuation
from pptod.database.table import Table
from pptod.database.times import Setting, time_meant
from pptod.database.values import NUMERIC, in_bounds, listed_value, typed_value
from pptod.database.vocabulary import Vocabulary
from pptod.dialogue import DONTCARE, fold
from pptod.schema import WEEKDAYS, Schema, Slot, SlotType

_NEAR_DAY = re.compile(r"\b(?:today|tonight|tomorrow)\b", re.IGNORECASE)
_COURTESY = re.compile(r",? (?:please|thanks)\W?$", re.IGNORECASE)


@dataclass(frozen=True)
class Matcher:
    """Reads the values of one slot at one point of a conversation."""

    schema: Schema
    tables: Mapping[str, Table]
    domain: str
    name: str
    utterances: Sequence[str]
    today: date

    def match(self, text: str) -> str:
        if fold(text) == DONTCARE:
            return DONTCARE
        value = self._known_value(text) if self._slot.type is SlotType.TEXT else self._typed(text)
        if value is not None:
            return value
        if self.name in self.schema.domains[self.domain].search and INDIFFERENCE.fullmatch(plain(text)):
            return DONTCARE
        if self._slot.type is not SlotType.TEXT:
            span = copied_span(text, self.utterances, slips=False)
            return text if span is None else self._typed(span) or span
        span = copied_span(text, self.utterances) or garbled_span(text, self._message)
        # A garbled copy of the reply before counts only if it is a known value, such as the row on offer.
        source = span or garbled_span(text, "".join(self.utterances[-2:-1])) or text
        return (self._known_value(source) if fold(source) != fold(text) else None) or span or text

    @property
    def _slot(self) -> Slot:
        return self.schema.domains[self.domain].slots[self.name]

    @property
    def _message(self) -> str:
        return "".join(self.utterances[-1:])

    @property
    def _column(self) -> Vocabulary:
        is_column = self.domain in self.tables and self.name in self.schema.domains[self.domain].columns
        return self.tables[self.domain].vocabulary(self.name) if is_column else Vocabulary(())

    @cached_property
    def _known(self) -> Known:
        return Known(self.schema, self.tables, self.domain, self.name)

    def _typed(self, text: str) -> str | None:
        slot, text = self._slot, _COURTESY.sub("", text)
        named = listed_value(slot, text)
        if len(text) > LONGEST_VALUE or slot.type is SlotType.BOOLEAN or (named and plain(named) != plain(text)):
            return typed_value(slot, text)
        if slot.type in NUMERIC:
            meant = number_meant(text, self._message, slot.unit or f"{slot.description} {self.name}")
        elif slot.type is SlotType.DATE:
            meant = str(date_meant(text, self._message, self.today) or "")
        else:
            setting = Setting(
                allows=lambda time: in_bounds(slot, time) and typed_value(slot, time) is not None,
                column=self._column.values,
                description=f"{slot.description} {self.schema.domains[self.domain].description}",
            )
            meant = time_meant(text, self.utterances, setting)
        return typed_value(slot, meant) if meant else None

    def _known_value(self, text: str) -> str | None:
        weekday = self._weekday(text)
        text = weekday or text
        named = listed_value(self._slot, text)
        if named is None:
            spellings = self._known.whole(text) or self._known.loosely(text) or self._said_in_full(text)
            if not spellings:
                return weekday
            text = _choose(spellings, text, self.utterances)
            named = listed_value(self._slot, text)
        if named is None or self._slot.values:
            return named or text
        spellings = self._column.alike(named)
        return _choose(spellings, named, self.utterances) if spellings else named

    def _said_in_full(self, text: str) -> list[str]:
        """The value that the message names, where the copy has too little of it to tell."""
        said = {value for _, value in mentions({self.name: self._column}, self._message) if fold(text) in fold(value)}
        return list(said) if len(said) == 1 and len(fold(text)) > 2 else []

    @cached_property
    def _takes_weekdays(self) -> bool:
        known = self._known.vocabularies
        return sum(any(each.alike(name) for each in known for name in (day, day[:3])) for day in WEEKDAYS) > 1

    def _weekday(self, text: str) -> str | None:
        """The weekday that "tomorrow" or "next Fri" is, as the slot abbreviates it or else in full."""
        if len(text) > LONGEST_VALUE or not self._takes_weekdays:
            return None
        near = _NEAR_DAY.search(self._message)
        if near and fold(text) in WEEKDAYS and fold(text)[:3] not in plain(self._message):
            text = near[0]  # the model has no calendar, so it guessed
        day = date_meant(text, self._message, self.today)
        if day is None:
            return None
        name = WEEKDAYS[day.weekday()]
        ways = (name, f"{name}s", name[:3], name[:4], name[:5])
        return next((way for way in ways for each in self._known.vocabularies if each.alike(way)), name)


def mentions(vocabularies: Mapping[str, Vocabulary], text: str) -> list[tuple[str, str]]:
    words = Words(text)
    longest = max((vocabulary.longest for vocabulary in vocabularies.values()), default=0)
    named = [
        (first, last, name, vocabulary.by_fold[run])
        for first in range(len(words))
        for last, run in words.runs(first, 1, longest)
        for name, vocabulary in vocabularies.items()
        if run in vocabulary.by_fold
    ]
    named.sort(key=lambda found: words.offsets[found[0]] - words.offsets[found[1] + 1])
    taken: set[int] = set()
    kept: dict[tuple[int, int], list[tuple[str, str]]] = {}
    for first, last, name, spellings in named:
        if (first, last) in kept or taken.isdisjoint(range(first, last + 1)):
            taken.update(range(first, last + 1))
            start, end = words.around(first, last)
            typed = {value: with_punctuation(text, start, end, like=value) for value in spellings}
            value = min(spellings, key=lambda value: (_distance(value, typed[value]), -len(value)))
            kept.setdefault((first, last), []).append((name, value))
    return [mention for span in sorted(kept) for mention in kept[span]]


def _choose(spellings: Sequence[str], text: str, utterances: Sequence[str]) -> str:
    """Among values that `fold` cannot tell apart, the closest to what was typed and then to what was decoded."""
    if len(spellings) == 1:
        return spellings[0]
    typed = copied_span(text, utterances, slips=False) or text
    return min(spellings, key=lambda value: (_distance(value, typed), _distance(anyascii(value), text)))


def _distance(value: str, typed: str) -> tuple[int, int]:
    return OSA.distance(plain(value), plain(typed)), OSA.distance(value, typed)
