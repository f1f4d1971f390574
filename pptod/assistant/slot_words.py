"""Which slots a text speaks of."""

import re
from collections import Counter

from pptod.dialogue import words
from pptod.schema import Domain, Slot, SlotType

_EMPTY_WORDS = ("a", "is", "has", "have", "of", "to", "for", "in", "with", "from", "that", "booking")
_ASKS_FOR = {
    SlotType.TIME: re.compile(r"\btime\b", re.IGNORECASE),
    SlotType.TEXT: re.compile(r"\b(?:where|site|location|station)\b", re.IGNORECASE),
}


def is_free_text(slot: Slot) -> bool:
    return slot.type == SlotType.TEXT and not slot.values


def features_of(text: str, domain: Domain) -> list[str]:
    """The yes-or-no columns that a text speaks of."""
    return [
        name
        for name in spoken_of(text, domain)
        if name in domain.columns and domain.columns[name].type == SlotType.BOOLEAN
    ]


def spoken_of(text: str, domain: Domain) -> list[str]:
    """The slots that a text speaks of, known by a word that only their name or description has."""
    cues = {
        name: {*words(name).split(), *re.findall(r"[a-z]{4,}", slot.description.lower())}
        for name, slot in domain.slots.items()
    }
    uses = Counter(word for each in cues.values() for word in each)
    said = {*re.findall(r"[a-z]+", text.lower()), *re.findall(r"[a-z]+", text.lower().replace("-", ""))}
    said -= {*re.findall(r"[a-z]+", domain.description.lower()), *_EMPTY_WORDS}
    return [name for name in domain.slots if any(uses[word] == 1 for word in cues[name] & said)]


def asked_for(question: str, domain: Domain) -> list[str]:
    """The slots that a question of where or what time fits best, though others share their words.

    "Where do you depart from?" and "What time do you depart?" differ only in the kind of answer.
    """
    kinds = [kind for kind, pattern in _ASKS_FOR.items() if pattern.search(question)]
    shared = {
        name: len(_stems(question) & _stems(f"{words(name)} {domain.slots[name].description}"))
        for name in domain.tracked
        if [domain.slots[name].type] == kinds
    }
    return [name for name, count in shared.items() if count == max(shared.values()) > 0]


def _stems(text: str) -> set[str]:
    return {word[:4] for word in re.findall(r"[a-z]{4,}", text.lower()) if word not in _EMPTY_WORDS}


def is_label_of_another(label: str, slot: str, domain: Domain) -> bool:
    """Whether the words before "is [slot]" describe some other slot better."""
    said = set(re.findall(r"[a-z]+", label.lower())) - {"the", "a"}
    shared = {
        name: said & {*words(name).split(), *re.findall(r"[a-z]+", about.description.lower())}
        for name, about in domain.slots.items()
    }
    idle = {*re.findall(r"[a-z]+", domain.description.lower()), *_EMPTY_WORDS}
    return slot in shared and any(len(each) > len(shared[slot]) and each - idle for each in shared.values())
