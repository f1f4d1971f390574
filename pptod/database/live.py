"""A copy in memory of a table of a user's own database, kept up with it.

A turn cannot wait for a scan of a large table, and the user's tables are not ours to index.
"""

import weakref
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from threading import Thread
from time import monotonic, sleep
from typing import Any
from zoneinfo import ZoneInfo

from pptod.database.cells import Sheet, find_columns
from pptod.database.connection import DatabaseUnavailable
from pptod.database.holders import Holder
from pptod.database.source import Source
from pptod.database.table import Table
from pptod.errors import InputError
from pptod.schema import Domain

MOST_ROWS = 1_000_000
SMALL = 2000  # rows up to which a change is read before the table is used
WATCH_SECONDS = 1.0  # between two looks at a larger table, which is read again in the background
_REST = 4  # times as long as the last look took, so that a busy database is not scanned without pause
_VIEW_SECONDS = 60  # a view may depend on the clock, and so change with no write


class LiveHolder(Holder):
    def __init__(self, domain: Domain, source: Source) -> None:
        self._domain = domain
        self._source = source
        self._relation = source.find(str(domain.table))
        columns = find_columns(domain, self._relation.headers, self._relation.place)
        self._headers = list(dict.fromkeys(columns.values()))  # the key's is the first
        self._check_size()
        self._read_at = self._counted_at = self._version()
        self._digest = source.digest(self._relation, self._headers)
        self._watcher: Thread | None = None
        records = source.records(self._relation, self._headers)
        self._digest = self._digest or hash(repr(records))
        self._count = len(records)
        super().__init__(domain, self._sheet(records))

    def current(self) -> Table:
        version = self._version()  # also finds out that the database is away
        if self._count <= SMALL and version != self._read_at:
            self.update()
        if self._count > SMALL and not (self._watcher and self._watcher.is_alive()):
            self._watcher = Thread(target=_watch, args=(weakref.ref(self),), name="table watcher", daemon=True)
            self._watcher.start()
        return self._table

    def versions(self) -> Iterator[Table]:
        table = self.current()
        yield table
        if self._count > SMALL and (version := self._version()) not in (self._read_at, self._counted_at):
            with self._keeping():
                if self._source.count(self._relation) != self._count:
                    self.update()
            self._counted_at = version
        if self._table is not table:
            yield self._table

    def refresh(self) -> None:
        with suppress(DatabaseUnavailable):  # a turn that needs the table is told
            self.current()

    def update(self) -> None:
        with self._lock:
            version = self._version()
            if version == self._read_at:
                return
            with self._keeping():
                self._read()
            self._read_at = version

    @contextmanager
    def _keeping(self) -> Iterator[None]:
        """A table that is broken or gone leaves the last good rows. A database that is away is the caller's to know."""
        try:
            yield
        except DatabaseUnavailable:
            raise
        except InputError as error:
            self._digest = None
            self._keep(error)

    def _read(self) -> None:
        digest = self._source.digest(self._relation, self._headers)
        if digest and digest == self._digest:
            return
        self._check_size()
        records = self._source.records(self._relation, self._headers)
        digest = digest or hash(repr(records))
        if digest != self._digest:
            self._replace(self._sheet(records))
        self._digest, self._count = digest, len(records)

    def _version(self) -> Hashable:
        return self._source.version(), self._relation.is_view and monotonic() // _VIEW_SECONDS

    def _check_size(self) -> None:
        if self._source.count(self._relation) > MOST_ROWS:
            raise InputError(f"{self._relation.place}: over {MOST_ROWS:,} rows. Name a view of those on offer.")

    def _sheet(self, records: list[tuple[Any, ...]]) -> Sheet:
        zone = ZoneInfo(self._domain.timezone) if self._domain.timezone else None
        named = [
            {
                header: cell.astimezone(zone) if isinstance(cell, datetime) and cell.tzinfo else cell
                for header, cell in zip(self._headers, record, strict=True)
            }
            for record in records
            if record[0] is not None and str(record[0]).strip()  # a row without a name cannot be spoken of
        ]
        return Sheet(self._relation.place, named, headers=self._headers, key_header=self._headers[0])


def _watch(reference: weakref.ref[LiveHolder]) -> None:
    """Ends once the table is out of use."""
    took = 0.0
    while True:
        sleep(max(WATCH_SECONDS, _REST * took))
        holder, started = reference(), monotonic()
        if holder is None:
            return
        with suppress(InputError):  # the next turn is told that the database is away
            holder.update()
        took = monotonic() - started
        del holder
