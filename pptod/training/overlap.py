"""Recognises a dialogue that another corpus holds too, by its opening: however it is tokenised or goes on."""

from collections.abc import Iterable
from hashlib import blake2b
from itertools import accumulate

from pptod.dialogue import Dialogue, fold

# Strangers often begin with the same line, and go on with the same "yes". An opening is longer than that.
_OPENING_MESSAGES = 2
_OPENING_LETTERS = 60


class HeldOut:
    """Keeps only a hash of the users' words, so a test set's labels are never looked at."""

    def __init__(self, dialogues: Iterable[Dialogue]) -> None:
        self._hashes = set(map(_fingerprint, dialogues))

    def __contains__(self, dialogue: Dialogue) -> bool:
        return _fingerprint(dialogue) in self._hashes

    def plus(self, dialogues: Iterable[Dialogue]) -> HeldOut:
        both = HeldOut(dialogues)
        both._hashes |= self._hashes
        return both


def _fingerprint(dialogue: Dialogue) -> bytes:
    text = ""
    for count, text in enumerate(accumulate(fold(turn.user) for turn in dialogue.turns), 1):
        if count >= _OPENING_MESSAGES and len(text) >= _OPENING_LETTERS:
            break
    return blake2b(text.encode(), digest_size=8).digest()
