"""Matches what the model decoded, and what a text names, to the values of tables."""

import re
from collections.abc import Mapping, Sequence

from anyascii import anyascii
from rapidfuzz.distance import OSA

from pptod.database.search import Table
from pptod.database.spans import Words, copied_span, garbled_span, with_punctuation
from pptod.database.values import plain, typed_value
from pptod.database.vocabulary import Vocabulary
from pptod.dialogue import DONTCARE, fold
from pptod.schema import Schema, Slot, SlotType

_TWELVE_HOUR_TIME = re.compile(r"\b\d{1,2}(?:[:.]\d\d)? ?[ap]\.?m\b", re.IGNORECASE)


def match(
    schema: Schema, tables: Mapping[str, Table], domain: str, name: str, text: str, utterances: Sequence[str]
) -> str:
    slot = schema.domains[domain].slots[name]
    typed = typed_value(slot, text)
    if slot.type is SlotType.TIME and typed not in (None, DONTCARE):
        return _time_as_said(slot, str(typed), utterances)
    if typed is not None and (typed == DONTCARE or slot.type is not SlotType.TEXT or slot.values):
        return typed
    if slot.type is not SlotType.TEXT:
        span = copied_span(text, utterances, slips=False)
        return text if span is None else typed_value(slot, span) or span
    if spellings := _spellings(schema, tables, domain, name, typed or text):
        return _choose(spellings, text, utterances)
    span = typed or copied_span(text, utterances) or garbled_span(text, "".join(utterances[-1:])) or text
    if fold(span) != fold(typed or text) and (spellings := _spellings(schema, tables, domain, name, span)):
        return _choose(spellings, span, utterances)
    return span


def _time_as_said(slot: Slot, time: str, utterances: Sequence[str]) -> str:
    """A model that learned from 24-hour times copies "9.30 pm" as 09:30, or turns "7pm" into some other hour."""
    last = "".join(utterances[-1:])
    said = [value for text in _TWELVE_HOUR_TIME.findall(last) if (value := typed_value(slot, text))]
    if not said or time in said or time in _TWELVE_HOUR_TIME.sub("", " ".join(utterances)):
        return time
    on_the_dial = [each for each in said if each[3:] == time[3:] and int(each[:2]) % 12 == int(time[:2]) % 12]
    return next(iter(on_the_dial), said[0] if len(said) == 1 else time)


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


def _spellings(schema: Schema, tables: Mapping[str, Table], domain: str, name: str, text: str) -> Sequence[str]:
    """The known values that `text` may stand for."""
    described = schema.domains[domain]
    slot = described.slots[name]
    if domain in tables and name in described.columns:
        vocabularies = [tables[domain].vocabulary(name)]
    elif domain in tables or slot.values:
        vocabularies = []
    else:
        vocabularies = [
            table.vocabulary(key)
            for other, table in tables.items()
            if (key := schema.domains[other].key) in schema.domains[other].tracked and key
        ]
    if slot.values:
        vocabularies.append(Vocabulary(slot.values))
    for search in (Vocabulary.alike, Vocabulary.mistyped):
        for vocabulary in vocabularies:
            if found := search(vocabulary, text):
                return found
    if domain in tables and name == described.key:
        return _partial_name(schema, tables[domain], domain, name, text)
    return ()


def _partial_name(schema: Schema, table: Table, domain: str, key: str, text: str) -> Sequence[str]:
    """The row that is named by a part of its name, or by its name and its kind."""
    names = table.vocabulary(key)
    head, _, last = text.rpartition(" ")
    if head and fold(last) == fold(domain) and (found := names.alike(head)):
        return found
    # "Thai" is a cuisine, even if one row alone has it in its name.
    kinds = [table.vocabulary(name) for name in schema.domains[domain].search if name != key]
    if any(vocabulary.alike(text) for vocabulary in (Vocabulary([domain]), *kinds)):
        return ()
    return names.completed(text)


def _choose(spellings: Sequence[str], text: str, utterances: Sequence[str]) -> str:
    """Among values that `fold` cannot tell apart, the closest to what was typed and then to what was decoded."""
    if len(spellings) == 1:
        return spellings[0]
    typed = copied_span(text, utterances, slips=False) or text
    return min(spellings, key=lambda value: (_distance(value, typed), _distance(anyascii(value), text)))


def _distance(value: str, typed: str) -> tuple[int, int]:
    return OSA.distance(plain(value), plain(typed)), OSA.distance(value, typed)
