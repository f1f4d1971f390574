"""What holds a domain's table, and swaps it whole when its source has changed."""

import logging
from collections.abc import Iterator
from pathlib import Path
from threading import Lock

from pptod.database.cells import Sheet, typed_rows
from pptod.database.table import Table
from pptod.database.table_files import read_sheet
from pptod.errors import InputError
from pptod.schema import Domain

_log = logging.getLogger(__name__)


class Holder:
    """Holds rows that never change."""

    def __init__(self, domain: Domain, sheet: Sheet) -> None:
        self._domain = domain
        self._table = Table(domain, typed_rows(domain, sheet))
        self._lock = Lock()
        self.problem: str | None = None  # why the source's present rows are not the ones held

    def current(self) -> Table:
        return self._table

    def versions(self) -> Iterator[Table]:
        """The current table and then, for a search that it left empty-handed, any that was on its way."""
        yield self.current()

    def refresh(self) -> None:
        """Reads the source again if it has changed."""

    def _replace(self, sheet: Sheet) -> None:
        table = Table(self._domain, typed_rows(self._domain, sheet))
        table.prepare(self._table)
        self._table, self.problem = table, None

    def _keep(self, error: InputError) -> None:
        if str(error) != self.problem:
            _log.warning("%s The rows read before stay in use.", error)
        self.problem = str(error)


class FileHolder(Holder):
    def __init__(self, domain: Domain, path: Path) -> None:
        self._path = path
        self._stamp = stamp(path)
        super().__init__(domain, read_sheet(path, domain))

    def refresh(self) -> None:
        if not self._lock.acquire(blocking=False):
            return  # another thread is at it, and the old table serves meanwhile
        try:
            if (latest := stamp(self._path)) != self._stamp:
                self._stamp = latest
                self._replace(read_sheet(self._path, self._domain))
        except InputError as error:
            self._keep(error)
        finally:
            self._lock.release()


def stamp(path: Path) -> tuple[int, ...]:
    """Differs once the file is written, replaced or removed."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
