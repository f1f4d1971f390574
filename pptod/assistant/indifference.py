"""Reads "any area is fine" and "I do not care where", which corpora label too seldom for a tracker to learn."""

import re
from collections.abc import Mapping

from pptod.assistant.slot_words import spoken_of
from pptod.dialogue import DONTCARE
from pptod.schema import Domain

_MINDS_NOT = r"(?:n't|\bdont|\bnot) (?:really )?(?:care|mind|matter)"
_WHAT = r"((?:(?!(?:and|but|as|just|i|in|that|other|except|apart|besides|so|if)\b)\w+ ?){1,4})"
_OF_A_SLOT = re.compile(
    r"\bany ((?:\w+ ){1,4})(?:is|would be|will) (?:fine|ok|okay|good|do)\b|((?:\b\w+ ){1,3})(?:doesn't|does not) matter"
    rf"|{_MINDS_NOT} (?:about|what|which) {_WHAT}"
)
_OF_THE_PLACE = re.compile(rf"{_MINDS_NOT} where\b|\banywhere (?:is fine|will do)\b")
_PLACE = "area location district neighbourhood region"


def waived(text: str, domain: Domain) -> list[str]:
    """The slots that are said not to matter. `text` is plain and in lower case."""
    phrases = [*map("".join, _OF_A_SLOT.findall(text)), *([_PLACE] if _OF_THE_PLACE.search(text) else ())]
    return [slot for each in phrases for slot in spoken_of(each, domain) if slot in domain.search]


def with_indifference(changes: Mapping[str, str | None], text: str, domain: Domain) -> dict[str, str | None]:
    meant = dict.fromkeys(waived(text, domain), DONTCARE)
    heard = [slot for slot, value in changes.items() if value == DONTCARE]
    # The tracker heard that something does not matter, but not what.
    misfiled = heard if len(heard) == len(meant) == 1 else ()
    return {slot: value for slot, value in changes.items() if slot not in misfiled} | meant
