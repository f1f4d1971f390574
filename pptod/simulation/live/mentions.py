"""Finds the values, figures and slot names that a text holds."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from pptod.assistant.wording import described
from pptod.database.spans import Words
from pptod.database.values import NUMERIC, parse, plain
from pptod.dialogue import fold, words
from pptod.schema import SlotType
from pptod.simulation.catalogue import Catalogue
from pptod.simulation.phrasebook import phrasebook

_WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day,? )?"
_MONTH = "(?:january|february|march|april|may|june|july|august|september|october|november|december)"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_FIGURE = re.compile(
    rf"""(?<![\w.])(?:
    (?P<date>\d{{4}}-\d\d-\d\d|{_WEEKDAY}(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})(?:,? \d{{4}})?)
    |(?P<time>\d\d?(?::\d\d)? ?[ap]m|\d\d?:\d\d)
    |(?P<number>(?:(?<!\S)-)?\d+(?:,\d{{3}})*(?:\.\d+)?)
    |(?P<code>[^\W_]*\d[^\W_]*)
    )(?![^\W_])""".replace("\n    ", ""),
    re.IGNORECASE,
)
_BEFORE_A_CONTRACTION = re.compile(r"\w['\u2019]$")  # the "m" of "I'm" is no size
# As a cell's text these are values, and anywhere else they are plain English.
_EVERYDAY = frozenset(("yes", "no", "none", "any", "all", "one", "other", "free", "unknown", "a", "i", "more", "good"))


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    text: str
    values: frozenset[str] = frozenset()  # what it may stand for, as `plain` spells a state's values
    holders: frozenset[str] = frozenset()  # the text slots that have such a value
    labels: frozenset[str] = frozenset()  # the slots that it is a name of
    type: SlotType | None = None  # of a figure; a code of letters and digits is text
    is_everyday: bool = False

    def means(self, value: str | None) -> bool:
        return value is not None and plain(value) in self.values


@dataclass(frozen=True)
class _Term:
    spelling: str
    value: str | None = None
    holder: str | None = None
    label: str | None = None


class Lexicon:
    """The words of one domain. `phrases` are texts that hold no value, whatever their words are."""

    def __init__(self, catalogue: Catalogue, phrases: Iterable[str], year: int) -> None:
        self._catalogue = catalogue
        self._years = (year, year + 1)
        numbers = (_Term(word, str(value)) for value, word in enumerate(phrasebook().numbers) if value > 1)
        self._terms = _by_fold(chain(self._slot_terms(), map(_Term, phrases), numbers))
        self._longest = max(map(len, self._terms))

    def _slot_terms(self) -> Iterator[_Term]:
        for name, attribute in self._catalogue.attributes.items():
            slot = attribute.slot
            if slot.type == SlotType.TEXT:
                yield from (_Term(value, value, name) for value in attribute.vocabulary)
            elif slot.type == SlotType.BOOLEAN:
                yield from (_Term(value, value, name) for value in ("yes", "no"))
            labels = {words(name), described(self._catalogue.domain, name), attribute.noun, attribute.unit, slot.unit}
            if slot.type in NUMERIC:
                # "4 star" counts stars, but "the type of bike" is not the number of bikes.
                labels |= {label.removesuffix("s") for label in labels} - {self._catalogue.thing}
            yield from (_Term(label, label=name) for label in labels)

    def find(self, text: str, spoken: Iterable[str] = ()) -> list[Mention]:
        """In the order of the text; of two that overlap, the longer. `spoken` are values that no table lists."""
        extra = _by_fold(_Term(value, value) for value in spoken)
        found: dict[tuple[int, int], Mention] = {}
        for mention in chain(self._figures(text), self._named(text, extra)):
            span = mention.start, mention.end
            found[span] = _merged(found[span], mention) if span in found else mention
        kept: list[Mention] = []
        for mention in sorted(found.values(), key=lambda each: each.start - each.end):
            if all(mention.end <= other.start or other.end <= mention.start for other in kept):
                kept.append(mention)
        return sorted(kept, key=lambda each: each.start)

    def _figures(self, text: str) -> Iterator[Mention]:
        for found in _FIGURE.finditer(text):
            kind = SlotType.TEXT if found["code"] else SlotType(str(found.lastgroup))
            spellings = [found[0]]
            if kind == SlotType.DATE and not re.search(r"\d{4}", found[0]):
                spellings = [f"{found[0]} {year}" for year in self._years]
            typed = [] if kind == SlotType.TEXT else [parse(kind, each) for each in spellings]
            yield Mention(*found.span(), found[0], frozenset(filter(None, (plain(found[0]), *typed))), type=kind)

    def _named(self, text: str, extra: dict[str, list[_Term]]) -> Iterator[Mention]:
        split = Words(text)
        longest = max((self._longest, *map(len, extra))) + 1
        for first in range(len(split)):
            for last, run in split.runs(first, 1, longest):
                for folded in dict.fromkeys((run, run.removesuffix("s"))):
                    for term in chain(self._terms.get(folded, ()), extra.get(folded, ())):
                        if span := self._place(term, text, *split.around(first, last)):
                            yield self._mention(term, text, *span)

    def _place(self, term: _Term, text: str, start: int, end: int) -> tuple[int, int] | None:
        """Where the term stands as it is spelled, with the marks at its edges and the "s" of a plural."""
        # A row called "Ask" is not named by the verb.
        is_exact = term.holder is not None and term.holder == self._catalogue.domain.key and " " not in term.spelling
        pattern = re.compile(r"\s+".join(map(re.escape, term.spelling.split())), 0 if is_exact else re.IGNORECASE)
        margin = len(term.spelling)
        for found in pattern.finditer(text, max(0, start - margin), end + margin):
            is_contracted = _BEFORE_A_CONTRACTION.search(text, 0, found.start())
            if found.start() <= start and found.end() >= end - 1 and not is_contracted:
                return found.start(), max(end, found.end())
        return None

    def _mention(self, term: _Term, text: str, start: int, end: int) -> Mention:
        spelling = plain(term.spelling)
        return Mention(
            start,
            end,
            text[start:end],
            frozenset(() if term.value is None else (plain(term.value),)),
            frozenset(filter(None, (term.holder,))),
            frozenset(filter(None, (term.label,))),
            SlotType.NUMBER if spelling in phrasebook().numbers[2:] else None,
            spelling in _EVERYDAY or spelling == words(self._catalogue.name),
        )


def _by_fold(terms: Iterable[_Term]) -> dict[str, list[_Term]]:
    grouped = defaultdict(list)
    for term in terms:
        if folded := fold(term.spelling):
            grouped[folded].append(term)
    return dict(grouped)


def _merged(one: Mention, other: Mention) -> Mention:
    return Mention(
        one.start,
        one.end,
        one.text,
        one.values | other.values,
        one.holders | other.holders,
        one.labels | other.labels,
        one.type or other.type,
        one.is_everyday or other.is_everyday,
    )
