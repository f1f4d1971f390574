"""Turns a reply into a template, in which placeholders stand for its facts."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate

from pptod.dialogue import PLACEHOLDER

Span = tuple[int, int, str]
"""The character offsets of a value's start and end, and its slot."""

_PARENTHESES = str.maketrans("[]", "()")
_WORD = re.compile(r"[^\W_]+(?:(?<=\d)[:.,]\d+)*|&")  # "12:20" and "4.40" are one word each


def replace_spans(text: str, spans: Iterable[Span]) -> str:
    """`text` with `[slot]` for each span, and parentheses for its own brackets.

    Of spans that overlap, the one that starts first wins, then the longer, then the one listed first.
    A span that is empty or lies outside the text is ignored.
    """
    text = text.translate(_PARENTHESES)
    pieces: list[str] = []
    done = 0
    for start, end, slot in sorted(spans, key=lambda span: (span[0], -span[1])):
        if done <= start < end <= len(text):
            pieces += text[done:start], f"[{slot}]"
            done = end
    return "".join(pieces) + text[done:]


@lru_cache(maxsize=4096)
def spelling(text: str) -> str:
    """What "Guest House" and "guesthouse" share: the words, in lower case and run together."""
    return "".join(_WORD.findall(text)).lower().replace("&", "and")


class Phrases:
    """Many values, to be looked for in one pass over a text."""

    def __init__(self, values: Iterable[str]) -> None:
        self.spellings = {spelling(value) for value in values}
        self.prefixes = {prefix for each in self.spellings for prefix in accumulate(each)}


class Words:
    """A text in which values are found as runs of whole words, whatever their case, spacing and punctuation."""

    def __init__(self, text: str) -> None:
        self._matches = list(_WORD.finditer(text))
        self._words = [match[0].lower().replace("&", "and") for match in self._matches]

    def find(self, phrases: Phrases) -> Iterator[tuple[int, int, str]]:
        """The start, end and spelling of every mention, overlapping ones too."""
        for first, run in enumerate(self._words):
            last = first
            while run in phrases.prefixes:
                if run in phrases.spellings:
                    yield self._matches[first].start(), self._matches[last].end(), run
                last += 1
                if last == len(self._words):
                    break
                run += self._words[last]


def find_values(text: str, values: Iterable[tuple[str, str]]) -> list[Span]:
    """The mentions of each slot's value, with any sign or bracket that the value begins or ends with.

    Where two slots have one value, the one listed first gets it.
    """
    known: dict[str, tuple[str, str]] = {}
    for slot, value in values:
        known.setdefault(spelling(value), (slot, value.strip(" .,!?")))
    spans = []
    for start, end, said in Words(text).find(Phrases(known)):
        slot, value = known[said]
        words = list(_WORD.finditer(value))
        head, tail = value[: words[0].start()], value[words[-1].end() :]
        before, after = text.endswith(head, 0, start), text.startswith(tail, end)
        spans.append((start - len(head) * before, end + len(tail) * after, slot))
    return spans


def learnable(template: str) -> str | None:
    """None if it is empty or has kept a figure, which a model would learn to state of every row."""
    return None if re.search(r"\d", PLACEHOLDER.sub("", template)) else template or None


def delexicalised(text: str, values: Iterable[tuple[str, str]]) -> str | None:
    return learnable(replace_spans(text, find_values(text, values)))
