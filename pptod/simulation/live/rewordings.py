"""Finds a domain's own `responses` in a reply. No pattern of English could tell what they mean."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pptod.dialogue import PLACEHOLDER, fold
from pptod.responses import RESPONSES
from pptod.simulation.live.sentences import LABEL

Span = tuple[int, int]

_FEWEST_LETTERS = 3  # a wording with fewer, such as "[value].", would fit any sentence


@dataclass(frozen=True)
class Reworded:
    kind: str  # its key in `RESPONSES`
    slot: str  # the one that it is worded for, or ""
    span: Span
    fillings: tuple[Span, ...]  # what stands in place of its placeholders

    def is_filled(self, position: int) -> bool:
        return any(start <= position < end for start, end in self.fillings)

    def without_fixed_words(self, text: str) -> str:
        start, end = self.span
        inside = (text[at] if self.is_filled(at) or text[at].isspace() else LABEL for at in range(start, end))
        return text[:start] + "".join(inside) + text[end:]

    def default_with(self, frame: str) -> str:
        """The first sentence of the wording that it replaces, filled with its own `frame`."""
        first = re.split(r"(?<=[.?]) ", RESPONSES[self.kind].text)[0]
        return PLACEHOLDER.sub(lambda _: frame, first)


class Rewordings:
    def __init__(self, responses: Mapping[str, str]) -> None:
        fixed = {key: PLACEHOLDER.split(" ".join(text.split()))[::2] for key, text in responses.items()}
        letters = {key: len(fold("".join(parts))) for key, parts in fixed.items()}
        # A filling may change the article before it, and the case of a first letter.
        self._patterns = {
            key: re.compile("(.+?)".join(map(_loosely, fixed[key])), re.IGNORECASE | re.DOTALL)
            for key in sorted(fixed, key=lambda key: -letters[key])
            if letters[key] >= _FEWEST_LETTERS
        }

    def group(self, text: str, spans: Sequence[Span]) -> Iterator[tuple[Span, Reworded | None]]:
        """The sentences of `text`, with those of one response joined."""
        waiting = list(spans)
        while waiting:
            reworded = self._at_start(text, waiting)
            start, end = reworded.span if reworded else waiting[0]
            yield (start, end), reworded
            resumed = len(text) - len(text[end:].lstrip())
            waiting = [(max(first, resumed), last) for first, last in waiting if last > resumed]

    def _at_start(self, text: str, spans: Sequence[Span]) -> Reworded | None:
        start, ends = spans[0][0], [end for _, end in spans]
        for key, pattern in self._patterns.items():
            # Only a response that ends without a full stop can end inside a sentence.
            tries = (*(pattern.fullmatch(text, start, end) for end in ends), pattern.match(text, start))
            for found in filter(None, tries):
                fillings = tuple(found.span(number + 1) for number in range(pattern.groups))
                is_whole_words = not text[found.end() : found.end() + 1].strip()
                if is_whole_words and not any(first < end < last for first, last in fillings for end in ends):
                    kind, _, slot = key.partition(".")
                    return Reworded(kind, slot, found.span(), fillings)
        return None


def _loosely(words: str) -> str:
    return re.sub(r"\b[Aa]n?(?=\\ $)", "an?", re.escape(words)).replace("\\ ", r"\s+")
