"""Guesses an output's next tokens, so that a decoder can check several in one pass. A guess never changes an output."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

ORDER = 4
"""The most tokens that a guess looks back on."""
_LEAST_USES = 3  # rarer phrases seldom come again, and might be one person's words

Phrases = Mapping[tuple[int, ...], int]
"""Up to `ORDER` tokens, and the token that most often follows them."""


def common_phrases(sequences: Iterable[Sequence[int]]) -> dict[tuple[int, ...], int]:
    uses = Counter(
        tuple(sequence[end - length : end + 1])
        for sequence in sequences
        for end in range(1, len(sequence))
        for length in range(1, min(ORDER, end) + 1)
    )
    phrases = {tokens[:-1]: tokens[-1] for tokens, count in reversed(uses.most_common()) if count >= _LEAST_USES}
    # A longer phrase that says what its own ending says adds nothing, but a pair outranks a copy from the input.
    return {tokens: after for tokens, after in phrases.items() if len(tokens) < 3 or phrases.get(tokens[1:]) != after}


class Drafter:
    """Continues as the training targets did; where they have no such phrase, as the input does."""

    def __init__(self, phrases: Phrases, source: Sequence[int]) -> None:
        self._phrases = phrases
        self._copies = dict(pairwise(source))

    def __call__(self, tokens: Sequence[int], count: int) -> list[int]:
        written = tuple(tokens[-ORDER:])
        for _ in range(count):
            written += (self._next(written),)
        return list(written[-count:])

    def _next(self, written: tuple[int, ...]) -> int:
        for length in range(ORDER, 1, -1):
            if (token := self._phrases.get(written[-length:])) is not None:
                return token
        return self._copies.get(written[-1]) or self._phrases.get(written[-1:], written[-1])
