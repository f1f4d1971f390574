"""What a search asks of a table, and what it gets."""

from dataclasses import dataclass

from pptod.database.values import magnitude
from pptod.dialogue import Row
from pptod.schema import Slot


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

    @property
    def sign(self) -> int:
        return 1 if self.slot.match == "at_least" else -1

    @property
    def bound(self) -> float:
        return magnitude(self.slot.type, self.values[0])

    def holds(self, cell: str | None) -> bool:
        if cell is None or not self.is_bound:
            return cell in self.values
        return self.sign * (magnitude(self.slot.type, cell) - self.bound) >= 0
