"""Makes any text safe for T5's tokenizer."""

from functools import lru_cache

from anyascii import anyascii

from pptod.dialogue import words

# The printable ASCII that T5 has no token for. Without `<`, no text can spell a control token either.
_STAND_INS = str.maketrans({"<": "(", "{": "(", "}": ")", "\\": "/", "`": "'", "~": "-", "^": " "})
_STAND_INS |= dict.fromkeys((*range(32), 127), " ")


def plain(text: str) -> str:
    """`text` in characters that the tokenizer keeps. Value matching restores a value's own spelling afterwards."""
    return " ".join(anyascii(" ".join(text.split())).translate(_STAND_INS).split())


@lru_cache(maxsize=4096)
def label(name: str) -> str:
    """A domain, slot or intent name as a prompt shows it."""
    return plain(words(name)).lower()
