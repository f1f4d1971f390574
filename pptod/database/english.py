"""What matching knows of English words: their spellings, their endings and the numbers among them."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii
from text_to_num import alpha2digit

LONGEST_VALUE = 80  # characters of a time, date or number

QUALIFIERS = frozenset(
    {"north", "south", "east", "west", "new", "old", "upper", "lower", "non", "no", "not", "free", "semi", "very"}
)
"""Words that make another thing of what they stand beside: York is not New York."""

FILLERS = (
    "in on at to from for near around an some something somewhere please one place spot area side part end region "
    "district city town kind type sort style level range priced cuisine food"
)
"""Words that may stand around any value and leave it the same."""

INDIFFERENCE = re.compile(
    r"any(?:thing|where|one| \w+)?|either|what ?ever|whenever|no preference|do not care|does(?: not|n['’]?t) matter"
)

_OPENERS = ("a", "an", "dr", "doctor", "prof", "professor")
_JOINERS = ("and", "of", "the")
_SHORT_FORMS = {"st": "street", "saint": "street", "rd": "road", "ave": "avenue", "mt": "mount"}  # "St" is either
_BRITISH = {
    r"(?<=[tb])re(?=s?\b)": "er",
    r"(?<=\w{3})our": "or",
    r"(?<=\w{3})is(?=e|ing|ation)": "iz",
    r"\bgrey": "gray",
}
_IS_BRITISH = re.compile("|".join(_BRITISH))
_ENDING = re.compile(r"(?<=\w{4})(?:ie|y|ely|ally|ly|ern|est|ing|ed|al|e)$")
_WORD = re.compile(r"[a-z0-9]+")


def plain(text: str) -> str:
    """`text` without regard to letter case, to the width of characters and to runs of spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@lru_cache(maxsize=1024)
def in_digits(text: str) -> str:
    """`plain` text with its number words as digits."""
    return str(alpha2digit(plain(text), "en", threshold=0))


def words_of(text: str) -> list[str]:
    """The folded words of `text`, each in one of its spellings, without those that people leave out of a name."""
    text = anyascii(text).lower().replace("'", "")
    words = _WORD.findall(text)
    if _IS_BRITISH.search(text):
        words = list(map(_american, words))
    words = [_SHORT_FORMS.get(word, word) for word in words if word not in _JOINERS] or words
    return words[1:] if len(words) > 1 and words[0] in _OPENERS else words


def root(word: str) -> str:
    """What "moderate" and "moderately", "museum" and "museums", or "center" and "central" share."""
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    return word[:-2] + "r" if word.endswith("ter") else _ENDING.sub("", word)


def _american(word: str) -> str:
    for british, american in _BRITISH.items():
        word = re.sub(british, american, word)
    return word
