"""Notices a value that the tracker made up."""

from rapidfuzz import fuzz

from pptod.assistant.session import Session
from pptod.dialogue import DONTCARE, fold
from pptod.schema import Slot, SlotType

_LIKENESS = 70  # out of 100: enough for a slip of the user's or of the copy


def is_supported(slot: Slot, text: str, value: str, session: Session) -> bool:
    """Whether the recent utterances, the state or a row on offer hold the value, or something like it.

    Only names and other open text are checked: "just me" is a number, and "nothing fancy" one of a list.
    """
    if value == DONTCARE or slot.type != SlotType.TEXT or slot.values:
        return True
    rows = [thread.offer or {} for thread in session.threads.values()]
    known = [cell for record in (*session.state.values(), *rows) for cell in record.values()]
    named = [thread.mentioned or "" for thread in session.threads.values()]
    source = fold(" ".join((*session.history, *known, *named)))
    spellings = map(fold, (text, value, *slot.synonyms.get(value, ())))
    return any(not each or fuzz.partial_ratio(each, source, score_cutoff=_LIKENESS) for each in spellings)
