"""The distinct values of a column, indexed to find the one that a user means."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from pptod.database.english import plain, root, words_of
from pptod.dialogue import fold

Shape = tuple[str, str, int]  # what a misspelling keeps or nearly keeps: the first letter, the digits, the length

_MOST_TYPOS = 2
_NOT_DIGITS = re.compile(r"\D+")


class Vocabulary:
    """Each search returns every spelling that it cannot tell apart, in the table's order."""

    def __init__(self, values: Iterable[str]) -> None:
        self.values = tuple(dict.fromkeys(values))

    def prepare(self, *, for_matching: bool) -> None:
        """Builds the indexes now, and not on first use."""
        _ = self.longest
        if for_matching:
            _ = self._by_root, self._stem_shapes, self._word_shapes

    def equal(self, text: str) -> Sequence[str]:
        """The values that equal `text` most strictly: but for case and a full stop, under `fold`, or word for word."""
        alike = self.alike(text)
        return [value for value in alike if plain(value).rstrip(".") == plain(text).rstrip(".")] or alike

    def alike(self, text: str) -> Sequence[str]:
        """The values that equal `text` under `fold` or, failing that, have its `words_of`."""
        if not fold(text):
            return [value for value in self.by_fold.get("", ()) if value == text]
        return self.by_fold.get(fold(text)) or self._by_stem.get("".join(words_of(text)), ())

    def inflected(self, text: str) -> Sequence[str]:
        """The one value that is `text` with another ending."""
        stems = self._by_root.get(root("".join(words_of(text))), ())
        return self._by_stem[stems[0]] if len(stems) == 1 else ()

    def mistyped(self, text: str) -> Sequence[str]:
        """The one value of which `text` is a misspelling."""
        words = words_of(text)
        stem = _closest("".join(words), self._stem_shapes, _MOST_TYPOS)
        return [value for value in self._by_stem.get(stem or "", ()) if stem and self._has_typos(words, value)]

    def completed(self, text: str) -> Sequence[str]:
        """The one value that holds the words of `text` in a row, even with a slip in one of them."""
        words = words_of(text)
        unknown = [word for word in words if word not in self._by_word]
        if len(unknown) == 1 and (meant := _closest(unknown[0], self._word_shapes, 1)) and _is_typo(unknown[0], meant):
            words[words.index(unknown[0])] = meant
        if not words:
            return ()
        part = f" {' '.join(words)} "
        found: list[str] = []
        for value in min((self._by_word.get(word, ()) for word in words), key=len):
            if part in self._spaced[value]:
                if found and self._spaced[value] != self._spaced[found[0]]:
                    return ()
                found.append(value)
        return found

    @cached_property
    def by_fold(self) -> dict[str, list[str]]:
        return _grouped(self.values, fold)

    @cached_property
    def longest(self) -> int:
        """The length of the longest value under `fold`."""
        return max(map(len, self.by_fold), default=0)

    @cached_property
    def _spaced(self) -> dict[str, str]:
        return {value: f" {' '.join(words_of(value))} " for value in self.values}

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        """A stem is a value's words, joined."""
        return _grouped(self.values, lambda value: self._spaced[value].replace(" ", ""))

    @cached_property
    def _by_root(self) -> dict[str, list[str]]:
        return _grouped(filter(None, self._by_stem), root)

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for value, spaced in self._spaced.items():
            for word in set(spaced.split()):
                groups[word].append(value)
        return dict(groups)

    @cached_property
    def _stem_shapes(self) -> dict[Shape, list[str]]:
        return _grouped(self._by_stem, _shape)

    @cached_property
    def _word_shapes(self) -> dict[Shape, list[str]]:
        return _grouped(self._by_word, _shape)

    def _has_typos(self, typed: list[str], value: str) -> bool:
        meant = self._spaced[value].split()
        if len(typed) != len(meant):
            return min(map(len, typed + meant)) > 1 and _is_typo("".join(typed), "".join(meant))
        # A word that the column itself uses was meant as it stands.
        return all(
            word == other or (word not in self._by_word and _is_typo(word, other))
            for word, other in zip(typed, meant, strict=True)
        )


def _closest(text: str, shapes: Mapping[Shape, Sequence[str]], slips: int) -> str | None:
    """The entry that is closer to `text` than any other, within so many slips."""
    letter, digits, length = _shape(text)
    close = sorted(
        (distance, other)
        for near in range(length - slips, length + slips + 1)
        for other, distance, _ in process.extract(
            text, shapes.get((letter, digits, near), ()), scorer=OSA.distance, score_cutoff=slips, limit=2
        )
    )
    return close[0][1] if len(close) == 1 or (close and close[0][0] < close[1][0]) else None


def _shape(text: str) -> Shape:
    return text[:1], _NOT_DIGITS.sub("", text), len(text)


def _is_typo(typed: str, meant: str) -> bool:
    """One slip in a word long enough that the slip is unlikely to make another word."""
    length = max(len(typed), len(meant))
    if length < 5 or _shape(typed)[:2] != _shape(meant)[:2] or OSA.distance(typed, meant) > 1:
        return False
    if len(typed) != len(meant) or sorted(typed) == sorted(meant):
        return True
    # A replaced letter makes another word most often: Ireland and Iceland, Maria and Mario.
    changed = {letter for pair in zip(typed, meant, strict=True) if pair[0] != pair[1] for letter in pair}
    return length >= (6 if changed <= set("aeiouy") else 8)


def _grouped[Key: Hashable](values: Iterable[str], key: Callable[[str], Key]) -> dict[Key, list[str]]:
    groups = defaultdict(list)
    for value in values:
        groups[key(value)].append(value)
    return dict(groups)
