"""The distinct values of a column, indexed to find the one that a user means."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import OSA

from pptod.database.values import plain
from pptod.dialogue import fold

Key = TypeVar("Key", bound=Hashable)

_ARTICLES = ("the", "a", "an")
_MOST_TYPOS = 2
_SHORTEST_PART = 4  # letters of a partial name


class Vocabulary:
    """Each search returns every spelling that it cannot tell apart, in the table's order."""

    def __init__(self, values: Iterable[str]) -> None:
        self.values = tuple(dict.fromkeys(values))

    def equal(self, text: str) -> Sequence[str]:
        """The values that equal `text` most strictly: but for case, under `fold`, or without an article."""
        alike = self.alike(text)
        return [value for value in alike if plain(value) == plain(text)] or alike

    def alike(self, text: str) -> Sequence[str]:
        """The values that equal `text` under `fold` or, failing that, without a leading article."""
        if not fold(text):
            return [value for value in self.by_fold.get("", ()) if value == text]
        return self.by_fold.get(fold(text)) or self._by_stem.get(_stem(text), ())

    def mistyped(self, text: str) -> Sequence[str]:
        """The one value of which `text` is a misspelling."""
        stem = _stem(text)
        lengths = range(len(stem) - _MOST_TYPOS, len(stem) + _MOST_TYPOS + 1)
        close = [
            (distance, other)
            for length in lengths
            for other, distance, _ in process.extract(
                stem, self._stems.get((stem[:1], length), ()), scorer=OSA.distance, score_cutoff=_MOST_TYPOS, limit=2
            )
        ]
        least = min((distance for distance, _ in close), default=0)
        closest = [other for distance, other in close if distance == least]
        if len(closest) != 1:
            return ()
        return [value for value in self._by_stem[closest[0]] if self._has_typos(_words(text), _words(value))]

    def completed(self, text: str) -> Sequence[str]:
        """The one value that holds the words of `text` in a row."""
        words = _words(text)
        if len("".join(words)) < _SHORTEST_PART:
            return ()
        part = f" {' '.join(words)} "
        found: list[str] = []
        for value in min((self._by_word.get(word, ()) for word in words), key=len):
            if part in f" {' '.join(_words(value))} ":
                if found and _stem(value) != _stem(found[0]):
                    return ()
                found.append(value)
        return found

    @cached_property
    def by_fold(self) -> dict[str, list[str]]:
        return _grouped(self.values, lambda value: [fold(value)])

    @cached_property
    def longest(self) -> int:
        """The length of the longest value under `fold`."""
        return max(map(len, self.by_fold), default=0)

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        return _grouped(self.values, lambda value: [_stem(value)])

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        return _grouped(self.values, lambda value: set(_words(value)))

    @cached_property
    def _stems(self) -> dict[tuple[str, int], list[str]]:
        return _grouped(self._by_stem, lambda stem: [(stem[:1], len(stem))])

    def _has_typos(self, typed: list[str], meant: list[str]) -> bool:
        if len(typed) != len(meant):
            return min(map(len, typed + meant)) > 1 and _is_typo("".join(typed), "".join(meant))
        # A word that the column itself uses was meant as it stands.
        return all(
            word == other or (word not in self._by_word and _is_typo(word, other))
            for word, other in zip(typed, meant, strict=True)
        )


def _is_typo(typed: str, meant: str) -> bool:
    """One slip in a word long enough that the slip is unlikely to make another word."""
    length = max(len(typed), len(meant))
    if length < 5 or typed[0] != meant[0] or OSA.distance(typed, meant) > 1:
        return False
    if re.sub(r"\D", "", typed) != re.sub(r"\D", "", meant):
        return False
    if len(typed) != len(meant) or sorted(typed) == sorted(meant):
        return True
    # A replaced letter makes another word most often: Ireland and Iceland, Maria and Mario.
    changed = {letter for pair in zip(typed, meant, strict=True) if pair[0] != pair[1] for letter in pair}
    return length >= (6 if changed <= set("aeiouy") else 8)


def _words(text: str) -> list[str]:
    """The folded words of `text`, without a leading article."""
    words = re.findall(r"[a-z0-9]+", anyascii(text).lower().replace("'", ""))
    return words[1:] if len(words) > 1 and words[0] in _ARTICLES else words


def _stem(text: str) -> str:
    return "".join(_words(text))


def _grouped(values: Iterable[str], keys: Callable[[str], Iterable[Key]]) -> dict[Key, list[str]]:
    groups = defaultdict(list)
    for value in values:
        for key in keys(value):
            groups[key].append(value)
    return dict(groups)
