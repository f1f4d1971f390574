"""What a search asks of a table, and what it gets."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from pptod.database.values import magnitude
from pptod.database.vocabulary import Vocabulary
from pptod.dialogue import Row
from pptod.schema import Slot, SlotType


@dataclass(frozen=True)
class Lookup:
    matches: int
    rows: tuple[Row, ...]  # the first few


@dataclass(frozen=True)
class Condition:
    """A cell equals one of `values` or, where the slot is a bound, lies within the only one."""

    name: str
    slot: Slot
    values: tuple[str, ...]

    @property
    def is_bound(self) -> bool:
        return self.slot.match != "equal" and bool(self.values)

    def holds(self, cell: str | None) -> bool:
        if cell is None or not self.is_bound:
            return cell in self.values
        value, bound = magnitude(self.slot.type, cell), magnitude(self.slot.type, self.values[0])
        return (min if self.slot.match == "at_least" else max)(value, bound) == bound


def time_bound(conditions: Sequence[Condition]) -> Condition | None:
    """The condition whose closest row comes first."""
    return next((each for each in conditions if each.is_bound and each.slot.type is SlotType.TIME), None)


class Table(Protocol):
    def rows(self) -> Iterator[Row]: ...

    def vocabulary(self, name: str) -> Vocabulary: ...

    def search(self, conditions: Sequence[Condition], exclude: Collection[str], limit: int) -> Lookup: ...
