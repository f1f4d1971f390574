"""Which slots a question asks the user for."""

import re
from collections import Counter
from collections.abc import Collection
from math import fsum

from pptod.dialogue import words
from pptod.schema import SlotType
from pptod.simulation.catalogue import Attribute, Catalogue

_STEM = 4  # letters, so that "leaving" and "leave" are one
_EMPTY = frozenset(("the", "has", "for", "with", "that", "booking", "would", "like", "what", "which", "of", "to", "in"))
_OF_TYPE = {SlotType.TIME: ("when", "time"), SlotType.DATE: ("when", "day", "date"), SlotType.INTEGER: ("many",)}


def requested_slots(question: str, labelled: Collection[str], catalogue: Catalogue) -> list[str]:
    """Those that it names; or else those that its words suit best, the likeliest first."""
    slots = [slot for slot in catalogue.domain.tracked if slot != catalogue.domain.key]
    cues = {slot: _cues(slot, catalogue.attributes[slot]) for slot in slots}
    uses = Counter(cue for each in cues.values() for cue in each)
    said = _stems(question) - _stems(f"{catalogue.name} {catalogue.domain.description}")
    scores = {slot: (slot in labelled) + fsum(1 / uses[cue] for cue in cues[slot] & said) for slot in slots}
    best = max(scores.values(), default=0)
    ranked = sorted(slots, key=lambda slot: -scores[slot])
    return [slot for slot in ranked if scores[slot] and (scores[slot] == best or slot in labelled)]


def _cues(name: str, attribute: Attribute) -> set[str]:
    slot = attribute.slot
    alike = (cue for kind in attribute.kinds for cue in kind.cues)
    return _stems(" ".join((name, slot.description, *alike, *_OF_TYPE.get(slot.type, ()))))


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in re.findall("[a-z]{2,}", words(text)) if word not in _EMPTY}
