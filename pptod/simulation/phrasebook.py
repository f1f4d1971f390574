"""The records of the files in `phrases/`, and the alternatives that their phrases hold."""

import re
from collections import ChainMap
from functools import cache
from pathlib import Path
from random import Random
from typing import Literal

from pydantic import Field

from pptod.dialogue import words
from pptod.files import Strict, read_yaml, validate
from pptod.schema import Slot, SlotType
from pptod.simulation.acts import Says

Form = Literal["before", "after", "clause", "bare", "answer", "ask", "check", "any", "request", "tell"]

_ALTERNATIVES = re.compile(r"\(([^()]*)\)")


class Kind(Strict):
    """A sort of slot, such as a price or a weekday, and how people speak of it. An empty condition always holds."""

    types: tuple[SlotType, ...] = ()
    match: str | None = None
    cues: frozenset[str] = frozenset()  # one of these words is in the slot's name or description
    values: frozenset[str] = frozenset()  # the value spoken of is one of these
    closed: bool = False  # the slot's values are listed in the schema or the table
    phrases: dict[Form, tuple[str, ...]] = Field(default_factory=dict)
    invent: tuple[str, ...] = ()  # values for a slot that takes any

    def covers(self, name: str, slot: Slot, is_closed: bool) -> bool:
        return (
            (not self.types or slot.type in self.types)
            and self.match in (None, slot.match)
            and (not self.cues or not self.cues.isdisjoint(f"{words(name)} {words(slot.description)}".split()))
            and (is_closed or not self.closed)
        )


class Phrasebook(Strict):
    user: dict[Says, tuple[str, ...]]
    before: dict[Says, tuple[str, ...]]
    after: dict[Says, tuple[str, ...]]
    parts: dict[str, tuple[str, ...]]
    kinds: dict[str, Kind]  # the more specific first
    bounds: dict[str, str]
    clerk: dict[str, str]
    free_clerk: dict[str, tuple[str, ...]]
    numbers: tuple[str, ...]

    def expand(self, phrase: str, rng: Random) -> str:
        """One reading of `phrase`, in which `<name>` is one of the parts and `(a|b|)` is a, b or nothing."""
        phrase = re.sub(r"<(\w+)>", lambda found: self.expand(rng.choice(self.parts[found[1]]), rng), phrase)
        while "(" in phrase:
            phrase = _ALTERNATIVES.sub(lambda found: rng.choice(found[1].split("|")), phrase)
        return phrase


@cache
def phrasebook() -> Phrasebook:
    folder = Path(__file__).with_name("phrases")
    return validate(Phrasebook, dict(ChainMap(*map(read_yaml, folder.glob("*.yaml")))), folder)
