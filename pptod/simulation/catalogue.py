"""What one domain has to talk about: its rows, its slots' values and the words for its slots."""

import re
from dataclasses import dataclass

from pptod.database import Database, typed_value
from pptod.dialogue import words
from pptod.schema import Domain, Slot, SlotType
from pptod.simulation.phrasebook import Kind, phrasebook

_MOST_LABEL_WORDS = 4
_VERB = re.compile(r"^(has|is) ")
_CLAUSE = re.compile(r"(whether|if|how|what|when|where|which|who)\b")


@dataclass(frozen=True)
class Attribute:
    """A slot, with what its schema and table tell of how people speak of it."""

    slot: Slot
    vocabulary: tuple[str, ...]  # empty if it takes any value of its type
    kinds: tuple[Kind, ...]
    name: str  # "price"
    label: str  # "price in euros"
    noun: str  # the label without its unit
    unit: str  # "euros", or the "people" of "number of people"
    verb: str  # whether a row "has" a yes-or-no slot's label or "is" it


class Catalogue:
    def __init__(self, name: str, domain: Domain, database: Database) -> None:
        self.name = name
        self.domain = domain
        self.has_table = database.has_table(name)
        self.rows = tuple(database.rows(name)) if self.has_table else ()
        self.attributes = {each: self._attribute(each, slot) for each, slot in domain.slots.items()}
        self.key = domain.key if self.has_table and domain.key in domain.tracked else None  # if a state may hold it
        self.search = tuple(slot for slot in domain.search if slot != domain.key)
        self.askable = tuple(slot for slot in domain.columns if slot != domain.key and self.has_table)
        self.categories = tuple(
            slot
            for slot in self.search
            if domain.search[slot].type == SlotType.TEXT and len(self.attributes[slot].vocabulary) > 1
        )
        # The widest open category is taken to say what a row is ("pottery"), and is where an unknown word belongs.
        unlisted = [slot for slot in self.categories if not domain.search[slot].values]
        self.subject = max(unlisted, key=lambda slot: len(self.attributes[slot].vocabulary), default=None)

    def _attribute(self, name: str, slot: Slot) -> Attribute:
        vocabulary = tuple(typed_value(slot, value) or value for value in slot.values)
        if slot.type == SlotType.TEXT and not vocabulary:
            vocabulary = tuple(dict.fromkeys(row[name] for row in self.rows if name in row))
        is_closed = bool(vocabulary) and name != self.domain.key
        kinds = tuple(kind for kind in phrasebook().kinds.values() if kind.covers(name, slot, is_closed))

        label = words(slot.description).removeprefix("the ")
        if not 0 < len(label.split()) <= _MOST_LABEL_WORDS or _CLAUSE.match(label):
            label = words(name)
        verb = "is" if label.startswith("is ") else "has"
        label = _VERB.sub("", label)
        noun, unit = label, ""
        if slot.type in (SlotType.INTEGER, SlotType.NUMBER):
            noun, _, unit = label.partition(" in ")
            unit = unit or label.partition("number of ")[2]
        return Attribute(slot, vocabulary, kinds, _VERB.sub("", words(name)), label, noun, unit, verb)
