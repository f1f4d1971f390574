"""Finds the stretch of an utterance that a decoded value was copied from."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

from anyascii import anyascii
from rapidfuzz.distance import OSA, Postfix, Prefix

from pptod.dialogue import fold

_BRACKETS = {"(": ")", "[": "]", "{": "}", "<": ">", "“": "”", "«": "»"}
_UNSEEN = "<\\^`{}~"  # the model is shown other characters in their place
_SLIPS_FROM = (5, 16)  # the lengths from which a copy may have one wrong character, and two
_ANCHOR = 3  # characters that tie a garbled copy to its source
_MOST_SKIPPED = 12


class Words:
    """A text's words, and where each lies in the text and in the folded text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.spans: list[list[int]] = []
        words: list[list[str]] = []
        is_open = False
        for index, character in enumerate(text):
            piece, joins, is_mark = _classify(character)
            if (is_open and joins) or (is_mark and self.spans and self.spans[-1][1] == index):
                self.spans[-1][1] = index + 1
                words[-1].append(piece)
            elif piece:
                self.spans.append([index, index + 1])
                words.append([piece])
                is_open = joins
            else:
                is_open = False
        self.folded = "".join(piece for word in words for piece in word)
        self.offsets = [0, *accumulate(sum(map(len, word)) for word in words)]

    def __len__(self) -> int:
        return len(self.spans)

    def runs(self, first: int, shortest: int, longest: int) -> Iterator[tuple[int, str]]:
        """The runs of words from `first` whose folded length is in range, longest first: their last word and text."""
        start = self.offsets[first]
        low, high = bisect_left(self.offsets, start + max(shortest, 1)), bisect_right(self.offsets, start + longest)
        for stop in reversed(range(low, high)):
            yield stop - 1, self.folded[start : self.offsets[stop]]

    def around(self, first: int, last: int) -> tuple[int, int]:
        return self.spans[first][0], self.spans[last][1]


def copied_span(text: str, utterances: Sequence[str], *, slips: bool = True) -> str | None:
    """`text` exactly as it was typed. The closest copy wins, and of equally close ones the latest."""
    wanted = fold(text)
    tolerated = sum(len(wanted) >= length for length in _SLIPS_FROM) if slips else 0
    best: tuple[int, str] | None = None
    for utterance in reversed(utterances):
        words = Words(utterance)
        found = [
            (distance, -first, last)
            for first in range(len(words))
            for last, run in words.runs(first, len(wanted) - tolerated, len(wanted) + tolerated)
            if run[:1] == wanted[:1] and (distance := OSA.distance(run, wanted, score_cutoff=tolerated)) <= tolerated
        ]
        if found and (best is None or min(found)[0] < best[0]):
            distance, first, last = min(found)
            best = distance, with_punctuation(utterance, *words.around(-first, last), like=text)
            if distance == 0:
                break
    return best[1] if best else None


def garbled_span(text: str, utterance: str) -> str | None:
    """The shortest span of which `text` is a copy that skipped or repeated its middle, as small models' copies do."""
    wanted, words = fold(text), Words(utterance)
    found = []
    for first in range(len(words)):
        for last, run in words.runs(first, _ANCHOR, len(wanted) + _MOST_SKIPPED):
            if run[:_ANCHOR] != wanted[:_ANCHOR]:
                break
            head, tail = Prefix.similarity(run, wanted), Postfix.similarity(run, wanted)
            is_skip = len(run) > len(wanted) and head + tail >= len(wanted)
            is_stutter = len(run) < len(wanted) and tail >= _ANCHOR and head + tail >= len(run)
            if (is_skip and tail) or is_stutter:
                found.append((len(run), first, last))
    return with_punctuation(utterance, *words.around(*min(found)[1:]), like=text) if found else None


def with_punctuation(utterance: str, start: int, end: int, *, like: str) -> str:
    """The span, with the marks that stand at the edges of `like` and the other halves of its brackets."""
    like = anyascii(like).strip()
    letters = [index for index, character in enumerate(like) if character.isalnum()]
    for mark in reversed(like[: letters[0]]):
        if start and _shown_as(utterance[start - 1], mark):
            start -= 1
    for mark in like[letters[-1] + 1 :]:
        if end < len(utterance) and _shown_as(utterance[end], mark):
            end += 1
    inside = utterance[start:end]
    unclosed = {closing: inside.count(opening) - inside.count(closing) for opening, closing in _BRACKETS.items()}
    unclosed['"'] = inside.count('"') % 2
    while end < len(utterance) and unclosed.get(utterance[end], 0) > 0:
        unclosed[utterance[end]] -= 1
        end += 1
    while start and unclosed.get(closing := _BRACKETS.get(utterance[start - 1], ""), 0) < 0:
        unclosed[closing] += 1
        start -= 1
    if unclosed['"'] and utterance[start - 1 : start] == '"':
        start -= 1
    return utterance[start:end]


def _shown_as(character: str, mark: str) -> bool:
    return anyascii(character) == mark or (character in _UNSEEN and mark != " ")


@lru_cache(maxsize=8192)
def _classify(character: str) -> tuple[str, bool, bool]:
    """The character folded, whether it joins its neighbours into a word, and whether it is an accent."""
    # Chinese and Japanese are written without spaces, so each of their wide characters is a word.
    joins = character.isalnum() and unicodedata.east_asian_width(character) != "W"
    return fold(character), joins, unicodedata.category(character).startswith("M")
