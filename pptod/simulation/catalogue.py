"""What one domain has to talk about: its rows, its slots' values and the words for its slots."""

import re
from dataclasses import dataclass
from datetime import date

from pptod.database import Database, typed_value
from pptod.dialogue import words
from pptod.schema import Domain, Slot, SlotType
from pptod.simulation.phrasebook import Kind, phrasebook

_MOST_LABEL_WORDS = 4
_VERB = re.compile(r"^(has|is) ")
_PLURAL_OR_NUMBER = re.compile(r"(?:(?<=[^isu])s)?(?: \d+)?$")
_FEATURE = re.compile(r"\b(?:whether|if) .*?\b(has .+)")
_UNIT = re.compile(r"\bnumber of (\w+)|\bin (\w+)$")
_SORT = re.compile(r"(?:kind|type|sort|category|style) of ")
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
    head: str  # the "craft" of "kind of craft"
    verb: str  # whether a row "has" a yes-or-no slot's label or "is" it
    today: date | None


class Catalogue:
    """A `timeless` one has no today, so what is drawn from it is the same on any day."""

    def __init__(self, name: str, domain: Domain, database: Database, timeless: bool = False) -> None:
        self.name = name
        self.thing = _PLURAL_OR_NUMBER.sub("", words(name)) or words(name)
        self.domain = domain
        self.today = None if timeless else database.now(name).date()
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
        self.unlisted = tuple(slot for slot in self.categories if not domain.search[slot].values)
        # The widest category that is no place or the like is taken to say what a row is ("pottery").
        general = [slot for slot in self.unlisted if not any(kind.cues for kind in self.attributes[slot].kinds)]
        self.subject = max(general, key=lambda slot: len(self.attributes[slot].vocabulary), default=None)

    def _attribute(self, name: str, slot: Slot) -> Attribute:
        vocabulary = tuple(typed_value(slot, value) or value for value in slot.values)
        if slot.type == SlotType.TEXT and not vocabulary:
            vocabulary = tuple(dict.fromkeys(row[name] for row in self.rows if name in row))
        is_closed = bool(vocabulary) and name != self.domain.key and name not in self.domain.inform
        kinds = tuple(kind for kind in phrasebook().kinds.values() if kind.covers(name, slot, is_closed))

        description = words(slot.description).removeprefix("the ")
        label = (
            feature[1] if slot.type == SlotType.BOOLEAN and (feature := _FEATURE.search(description)) else description
        )
        if not 0 < len(label.split()) <= _MOST_LABEL_WORDS or _CLAUSE.match(label):
            label = words(name)
        verb = "is" if label.startswith("is ") else "has"
        noun = label = _VERB.sub("", label)
        unit = ""
        if slot.type in (SlotType.INTEGER, SlotType.NUMBER):
            noun = label.partition(" in ")[0]
            unit = slot.unit or (found[found.lastindex or 0] if (found := _UNIT.search(description)) else "")
        head = _SORT.sub("", noun) if _SORT.match(noun) else words(name)
        return Attribute(slot, vocabulary, kinds, _VERB.sub("", words(name)), label, noun, unit, head, verb, self.today)
