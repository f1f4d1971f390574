"""A table's rows at one moment, indexed for lookup and matching."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pptod.database.english import plain
from pptod.database.search import Condition, Lookup
from pptod.database.values import magnitude
from pptod.database.vocabulary import Vocabulary
from pptod.dialogue import Row, fold
from pptod.schema import Domain, Slot, SlotType

_UNMEASURED = (SlotType.TEXT, SlotType.BOOLEAN)


def ordering(domain: Domain) -> str | None:
    """The slot that `order_by` names, by its own name or by its column's."""
    wanted = fold(domain.order_by or "")
    names = [(name, name) for name in domain.columns] + [(slot.column, name) for name, slot in domain.columns.items()]
    return next((name for way, name in names if way and fold(way) == wanted), None)


class _Column:
    """Each row's cell as the position of its value among the distinct ones; -1 for an empty cell."""

    def __init__(self, slot: Slot, cells: Sequence[str | None]) -> None:
        self.slot = slot
        self.vocabulary = Vocabulary(cell for cell in cells if cell is not None)
        self._code_of: dict[str | None, int] = {value: code for code, value in enumerate(self.vocabulary.values)}
        self._codes = np.array([self._code_of.get(cell, -1) for cell in cells], dtype=np.int32)

    def among(self, values: Collection[str]) -> NDArray[np.bool_]:
        return np.isin(self._codes, [self._code_of[value] for value in values if value in self._code_of], kind="sort")

    @cached_property
    def magnitudes(self) -> NDArray[np.float64]:
        """What orders the rows; NaN for an empty cell. Text is in the order of `values`, and else alphabetical."""
        values = self.vocabulary.values
        if self.slot.type in _UNMEASURED:
            in_order = dict.fromkeys(
                (*self.slot.values, *sorted(values, key=lambda value: (fold(value), plain(value))))
            )
            ranks = {value: float(rank) for rank, value in enumerate(in_order)}
            sizes = [ranks[value] for value in values]
        else:
            sizes = [magnitude(self.slot.type, value) for value in values]
        return np.array([*sizes, np.nan])[self._codes]


class Table:
    """Never changes, so threads share it. Indexes are built on first use, or by `prepare`."""

    def __init__(self, domain: Domain, rows: Sequence[Row]) -> None:
        self._domain = domain
        self._rows = rows
        self._columns: dict[str, _Column] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def rows(self) -> Iterator[Row]:
        return (dict(row) for row in self._rows)

    def vocabulary(self, name: str) -> Vocabulary:
        return self._column(name).vocabulary

    def prepare(self, before: Table | None = None) -> None:
        """Builds what a turn would wait for. A column whose values are as `before` keeps their index."""
        for name, slot in self._domain.columns.items():
            column = self._column(name)
            if before is not None and before.vocabulary(name).values == column.vocabulary.values:
                column.vocabulary = before.vocabulary(name)
            if slot.type is SlotType.TEXT or name == self._domain.key:
                column.vocabulary.prepare(for_matching=name == self._domain.key or name in self._domain.search)
            if slot.match != "equal" or name == ordering(self._domain):
                _ = column.magnitudes

    def search(self, conditions: Sequence[Condition], exclude: Collection[str], limit: int) -> Lookup:
        fitting = np.ones(len(self), dtype=np.bool_)
        for condition in conditions:
            column = self._column(condition.name)
            if condition.is_bound:
                compare = np.greater_equal if condition.sign > 0 else np.less_equal
                fitting &= compare(column.magnitudes, condition.bound)
            else:
                fitting &= column.among(condition.values)
        matches = int(np.count_nonzero(fitting))
        if exclude:
            fitting &= ~self._column(str(self._domain.key)).among(exclude)
        positions = self._first(np.flatnonzero(fitting), conditions, limit)
        return Lookup(matches, tuple(dict(self._rows[position]) for position in positions))

    def _first(self, positions: NDArray[np.intp], conditions: Sequence[Condition], limit: int) -> list[int]:
        """By `order_by`, then by closeness to a bound on a time or date, then in the table's order."""
        orders = [
            (each.name, each.sign)
            for each in conditions
            if each.is_bound and each.slot.type in (SlotType.DATE, SlotType.TIME)
        ]
        if name := ordering(self._domain):
            orders.insert(0, (name, -1 if str(self._domain.order_by).startswith("-") else 1))
        if not orders or not len(positions) or limit < 1:
            return positions[:limit].tolist()
        keys = [np.nan_to_num(sign * self._column(name).magnitudes[positions], nan=np.inf) for name, sign in orders]
        last = min(limit, len(positions)) - 1
        is_early = keys[0] <= np.partition(keys[0], last)[last]  # spares sorting the rest
        return positions[is_early][np.lexsort([key[is_early] for key in reversed(keys)])[:limit]].tolist()

    def _column(self, name: str) -> _Column:
        if name not in self._columns:
            self._columns[name] = _Column(self._domain.columns[name], [row.get(name) for row in self._rows])
        return self._columns[name]
