"""A table that is held in memory."""

from collections.abc import Collection, Iterator, Sequence
from threading import Lock
from typing import TYPE_CHECKING

from pptod.database.search import Condition, Lookup
from pptod.database.vocabulary import Vocabulary
from pptod.dialogue import Row
from pptod.schema import Domain

if TYPE_CHECKING:
    from pptod.database.index import Index


class MemoryTable:
    """Vocabularies and the SQL index are built on first use, so that only reading rows costs nothing more."""

    def __init__(self, domain: Domain, rows: Sequence[Row]) -> None:
        self._domain = domain
        self._rows = rows
        self._vocabularies: dict[str, Vocabulary] = {}
        self._index: Index | None = None
        self._lock = Lock()

    def rows(self) -> Iterator[Row]:
        return (dict(row) for row in self._rows)

    def vocabulary(self, name: str) -> Vocabulary:
        if name not in self._vocabularies:
            self._vocabularies[name] = Vocabulary(row[name] for row in self._rows if name in row)
        return self._vocabularies[name]

    def search(self, conditions: Sequence[Condition], exclude: Collection[str], limit: int) -> Lookup:
        from pptod.database.index import Index

        with self._lock:
            self._index = self._index or Index(self._domain, self._rows)
            matches, positions = self._index.search(conditions, exclude, limit)
        return Lookup(matches, tuple(dict(self._rows[position]) for position in positions))
