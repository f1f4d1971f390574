"""Notices a value that the tracker made up."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA
from text_to_num import alpha2digit

from pptod.assistant.session import Session
from pptod.assistant.slot_words import is_free_text
from pptod.database import typed_value
from pptod.database.synonyms import everyday_synonyms
from pptod.dialogue import DONTCARE, fold
from pptod.prompting import plain
from pptod.schema import Slot, SlotType

SHORTEST = 3  # letters; "A" and "in" may be values, but are mostly just words
SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=\S)")
PRONOUN = r"(?:(?<=\bthe )|(?<=\bany )|(?<=that )|(?<=this )|(?<=which ))1\b"  # "that one", once `in_digits`
_LIKENESS = 70  # out of 100: enough for a slip of the user's or of the copy
_WORD_LIKENESS = 85
_SLIPS_FROM = 5  # letters
_IRISH_O = re.compile(r"\bo['’]")
_IMPLIES_AN_AMOUNT = re.compile(
    r"\b(?:(?:just|only|for|and) (?:me|i|my)|book me|myself|my own|alone|solo|single|double|both|couple"
    r"|pair|dozen|us|free|half|an? (?:night|day|week|hour|seat|ticket|room)|overnight|weekend|fortnight"
    r"|wife|husband|partner|friend)\b"
)
# A figure may be counted on from, as in "me and 2 friends", unless it plainly tells something else.
_LOOSE_FIGURE = re.compile(r"(?<![\w:])\d++(?!:\d|[ -]?(?:nights?|stars?|[ap]m)\b)")
_PART_OF_DAY = r"\b(?:now|noon|midday|midnight|morning|afternoon|evening|tonight|lunch\w*|dinner\w*)\b"
_IMPLIES_A_TIME = re.compile(rf"\d|{_PART_OF_DAY}")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|(?:nov|dec)(?:ember)?)(?![a-z])"
)
_DATE = rf"\d(?:st|nd|rd|th| days?)\b|\d[/.-]\d|\b(?:on|the) \d|\b{_MONTH}\.? ?\d|\d ?(?:of )?{_MONTH}"
_IMPLIES_A_DAY = re.compile(
    rf"{_PART_OF_DAY}|{_DATE}|\b(?:today|tomorrow|week\w*|month|mon|tues?|wed|thur?s?|fri|sat|sun"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b"
)
_IMPLIES_INDIFFERENCE = re.compile(
    r"n't\b|\b(?:do(?:es)?nt|any\w*|\w+ever|no|nope|nah|not\w*|none|never\w*|either|neither|both|all|every\w*"
    r"|else\w*|other\w*|matter\w*|mind|care|regardless|\w*important|irrelevant|indifferent|flexible|open|easy|fine|ok"
    r"|okay|same|without|forget|ignore|drop|skip|remove|surprise|random|pick|choose|choice|decide|suggest\w*"
    r"|recommend\w*|favou?rite|up to you|unsure|dunno)\b"
)


def is_said(text: str, message: str) -> bool:
    """Whether `message` holds `text`, whatever the case, spacing and punctuation."""
    return bool(fold(text)) and fold(text) in fold(message)


def is_copy(text: str, shown: str | None, message: str) -> bool:
    """Whether `text` is only the model's copy of a value that its prompt showed."""
    return fold(text) == fold(shown or "") != "" and not is_said(text, message)


def bare_name(name: str) -> str:
    """A row's name, folded and without its article."""
    return fold(name.lower().removeprefix("the "))


def is_slip_of(text: str, word: str) -> bool:
    """Whether `text` is `word` or its plural, or, if that is long enough to tell, is one slip of the keys from it."""
    typed, meant = fold(text), fold(word)
    slips = int(len(meant) >= _SLIPS_FROM)
    return any(OSA.distance(typed, each, score_cutoff=slips) <= slips for each in (meant, f"{meant}s"))


def fits_type(slot: Slot, value: str) -> bool:
    return is_free_text(slot) or typed_value(slot, value) is not None


def is_supported(slot: Slot, text: str, value: str, session: Session) -> bool:
    """Whether the recent utterances, the state or a row on offer hold the value, or words that could imply it."""
    if value == DONTCARE:
        return bool(_IMPLIES_INDIFFERENCE.search(plain(session.history[-1]).lower()))
    # Any words at all may imply a yes or a no, or one of a list: "nothing fancy".
    if slot.type == SlotType.BOOLEAN or (slot.values and not slot.lists_weekdays):
        return True
    rows = [thread.offer or {} for thread in session.threads.values()]
    known = [cell for record in (*session.state.values(), *rows) for cell in record.values()]
    known += [name or "" for thread in session.threads.values() for name in (thread.mentioned, *thread.shown)]
    said = " ".join(session.history).lower()
    has_figure = any(map(str.isdigit, text))
    if value in known:
        return True
    if slot.type in (SlotType.INTEGER, SlotType.NUMBER):
        is_given = _is_amount_given(text, session.history)
    elif slot.type != SlotType.TEXT or slot.lists_weekdays:
        implying = _IMPLIES_A_TIME if slot.type == SlotType.TIME else _IMPLIES_A_DAY
        figured = list(map(in_digits, session.history))
        is_given = fold(text) in fold(said) or any(text in each for each in figured)
        is_given = is_given or bool(implying.search(figured[-1]))
    else:
        is_given, has_figure = fold(text) in fold(said), False
    if is_given or has_figure:  # a figure is like too many others to be sought loosely
        return is_given
    source = fold(" ".join((said, *known)))
    spellings = map(fold, (text, value, *slot.synonyms.get(value, ()), *everyday_synonyms(value)))
    long_words = [word for word in map(fold, text.split()) if len(word) > 4]
    return any(fuzz.partial_ratio(each, source, score_cutoff=_LIKENESS) for each in spellings) or any(
        fuzz.partial_ratio(word, fold(session.history[-1]), score_cutoff=_WORD_LIKENESS) for word in long_words
    )


def _is_amount_given(text: str, history: Sequence[str]) -> bool:
    """A whole figure counts, and not the 1 of "14 matches" or of the assistant's "One is ..."."""
    figure = re.compile(rf"(?<![\d:]){re.escape(text)}(?!:?\d)")
    of_user = [in_digits(each) for each in history[::-2]]
    is_implied = _IMPLIES_AN_AMOUNT.search(of_user[0]) or _LOOSE_FIGURE.search(of_user[0])
    return bool(is_implied) or any(map(figure.search, (*of_user, *history)))


def in_digits(text: str) -> str:
    # The library reads a lone "o" as nought, also in "O'Neill".
    return str(alpha2digit(_IRISH_O.sub("", text.lower()), "en", threshold=0))
