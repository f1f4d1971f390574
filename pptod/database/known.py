"""Finds the value of a column, or of a slot's list, that a user's words stand for."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache

from pptod.database.english import FILLERS, QUALIFIERS, root, words_of
from pptod.database.synonyms import everyday_synonyms
from pptod.database.table import Table
from pptod.database.vocabulary import Vocabulary
from pptod.schema import Schema, SlotType

_MOST_TRIMMED = 4  # words at either end
_SHORTEST_PART = 4  # letters


class Known:
    """The values that one text slot is known to take."""

    def __init__(self, schema: Schema, tables: Mapping[str, Table], domain: str, name: str) -> None:
        self._domain, self._name = domain, name
        self._described = schema.domains[domain]
        self._slot = slot = self._described.slots[name]
        self._table = tables.get(domain) if name in self._described.columns else None
        self._is_key = self._table is not None and name == self._described.key
        self.vocabularies = [] if self._table is None else [self._table.vocabulary(name)]
        if ways := (*slot.values, *slot.synonyms, *(way for others in slot.synonyms.values() for way in others)):
            self.vocabularies.append(vocabulary_of(ways))
        # Free text in a domain without a table, such as a taxi's destination, is often another domain's row.
        self._elsewhere = [
            table.vocabulary(key)
            for other, table in tables.items()
            if domain not in tables and not slot.values
            if (key := schema.domains[other].key) and key in schema.domains[other].tracked
        ]

    def whole(self, text: str) -> Sequence[str]:
        """The spellings of the value that `text` is, as a variant, with a slip or in an everyday word."""
        searches = [Vocabulary.alike] if self._is_key else [Vocabulary.alike, Vocabulary.inflected]
        found = [
            (search, vocabulary) for search in (*searches, Vocabulary.mistyped) for vocabulary in self.vocabularies
        ]
        found += [(search, other) for search in (Vocabulary.alike, Vocabulary.mistyped) for other in self._elsewhere]
        return next(filter(None, (search(vocabulary, text) for search, vocabulary in found)), self._everyday(text))

    def loosely(self, text: str) -> Sequence[str]:
        """The spellings of the value that `text` is with idle words around it, or is a part of."""
        if not self.vocabularies:
            return ()
        words = words_of(text)
        cores = self._cores(words)
        if found := next(filter(None, map(self.whole, cores)), ()):
            return found
        if all(map(self._is_idle, words)) or set(words) <= QUALIFIERS:
            return ()
        # "Thai" is a cuisine, even if one row alone has it in its name.
        if self._is_key and any(map(self._is_kind, (text, *cores[-1:]))):
            return ()
        for vocabulary in self.vocabularies:
            for part in (words, *(core.split() for core in cores[-1:])):
                found = vocabulary.completed(" ".join(part))
                if found and self._may_be_left_out(
                    [word for word in words_of(found[0]) if word not in part], part, words
                ):
                    return found
        return ()

    def _everyday(self, text: str) -> Sequence[str]:
        """Where a column has both "cheap" and "budget", "affordable" is neither."""
        ways = () if self._is_key else everyday_synonyms(text)
        for vocabulary in self.vocabularies:
            if found := {tuple(spellings) for way in ways if (spellings := vocabulary.alike(way))}:
                return found.pop() if len(found) == 1 else ()
        return ()

    def _may_be_left_out(self, rest: list[str], part: list[str], said: list[str]) -> bool:
        """So "the Acorn" is the Acorn Guest House or Acorn View, and "the Acorn hotel" only the first."""
        if all(map(self._is_idle, rest)) or self._is_kind(" ".join(rest)):
            return True
        is_telling = part == said and len("".join(part)) >= _SHORTEST_PART
        return is_telling and (self._is_key or QUALIFIERS.isdisjoint(rest))

    def _cores(self, words: list[str]) -> list[str]:
        """What is left as idle words go from either end, the longest first."""
        starts = [count for count in range(_MOST_TRIMMED + 1) if all(map(self._is_idle, words[:count]))]
        stops = [len(words) - count for count in range(_MOST_TRIMMED + 1)]
        stops = [stop for stop in stops if stop > 0 and all(map(self._is_idle, words[stop:]))]
        cores = [words[start:stop] for start in starts for stop in stops if 0 < stop - start < len(words)]
        return [" ".join(core) for core in sorted(cores, key=len, reverse=True)]

    def _is_idle(self, word: str) -> bool:
        return word not in QUALIFIERS and root(word) in self._idle

    @cached_property
    def _idle(self) -> set[str]:
        """Words that say what sort of thing a value is, and not which: the "food" of "Thai food"."""
        texts = (self._domain, self._described.description, self._name, self._slot.description, self._slot.unit)
        return {root(word) for text in (*texts, FILLERS) for word in words_of(text)}

    def _is_kind(self, text: str) -> bool:
        names = [name for name, slot in self._described.search.items() if slot.type is SlotType.TEXT]
        return self._table is not None and any(
            self._table.vocabulary(name).alike(text) for name in names if name != self._name
        )


@lru_cache(maxsize=256)
def vocabulary_of(ways: tuple[str, ...]) -> Vocabulary:
    return Vocabulary(ways)
