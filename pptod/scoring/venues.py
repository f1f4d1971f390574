"""The standard MultiWOZ evaluator's database query, which is looser than the assistant's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from pptod.dialogue import Row
from pptod.scoring.standard import VOCABULARY, standard_value

VENUE_DOMAINS = ("attraction", "hotel", "restaurant", "train")

_FUZZY_SLOTS = ("name", "food", "departure", "destination")
_LEAST_SIMILARITY = 90
# The evaluator's names for columns that we name otherwise. It never filters on those named None.
_COLUMNS: dict[str, dict[str, str | None]] = {
    "attraction": {"price": "entrancefee", "openhours": None},
    "hotel": {"price": None},
    "train": {"id": "trainid"},
}


class Venues:
    """Finds the venues and trains that fit a state."""

    def __init__(self, tables: Mapping[str, Iterable[Row]]) -> None:
        self._tables = {domain: _Table(domain, list(rows)) for domain, rows in tables.items()}

    def find(self, domain: str, constraints: Mapping[str, str]) -> frozenset[str]:
        """What identifies each row that fits. An empty cell fits anything, and a name overrides nothing."""
        table = self._tables[domain]
        rows = table.everything.intersection(
            *(
                table.fitting(slot, standard_value(slot, value))
                for slot, value in constraints.items()
                if value not in VOCABULARY.unconstrained
            )
        )
        return frozenset(table.identities[row] for row in rows)


class _Table:
    """Rows by number, indexed by cell, so that a wanted value meets each distinct cell once."""

    def __init__(self, domain: str, rows: list[Row]) -> None:
        # Trains that share an id count as one train.
        self.identities = [row["id"] if domain == "train" else str(number) for number, row in enumerate(rows)]
        self.everything = frozenset(range(len(rows)))
        self._cells: dict[str | None, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._fitting: dict[tuple[str, str], frozenset[int]] = {}
        columns = _COLUMNS.get(domain, {})
        for number, row in enumerate(rows):
            for column, cell in row.items():
                self._cells[columns.get(column, column)][cell].append(number)

    def fitting(self, slot: str, wanted: str) -> frozenset[int]:
        if (slot, wanted) not in self._fitting:
            misfits = (rows for cell, rows in self._cells[slot].items() if not _fits(slot, cell, wanted))
            self._fitting[slot, wanted] = self.everything.difference(*misfits)
        return self._fitting[slot, wanted]


def _fits(slot: str, cell: str, wanted: str) -> bool:
    if slot == "arrive":
        return _minutes(cell) <= _minutes(wanted)
    if slot == "leave":
        return _minutes(cell) >= _minutes(wanted)
    if slot in _FUZZY_SLOTS:
        return _similarity(cell, wanted) >= _LEAST_SIMILARITY
    # The evaluator's copy of the tables mends the publisher's "mutliple sports".
    return standard_value(slot, cell) == wanted


def _minutes(time: str) -> int:
    clock = re.match(r"(\d\d):(\d\d)", time)
    return int(clock[1]) * 60 + int(clock[2]) if clock else 0


def _similarity(cell: str, wanted: str) -> int:
    """How well the shorter text matches a stretch of the longer, from 0 to 100.

    Like the evaluator's FuzzyWuzzy, it tries only the stretches that one alignment suggests. RapidFuzz's
    `partial_ratio` tries them all, and so accepts names that the evaluator refuses.
    """
    shorter, longer = sorted((cell, wanted), key=len)
    if not shorter:
        return 0
    starts = {max(block.b - block.a, 0) for block in Levenshtein.opcodes(shorter, longer).as_matching_blocks()}
    return round(max(fuzz.ratio(shorter, longer[start : start + len(shorter)]) for start in starts))
