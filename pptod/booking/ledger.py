"""The product's own table of bookings. Every attempt is written here, whichever back end decides it."""

import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sql

from pptod.booking.records import Booking, Outcome
from pptod.booking.store import Store
from pptod.dialogue import BookingStatus, Row

VERSION = 1
_STANDING = (BookingStatus.CONFIRMED, BookingStatus.UNKNOWN)
# No vowels, so that no word is spelt, and nothing that looks or sounds like another of them.
_LETTERS = "CFHJKLMQRWXY"
_DIGITS = "234679"

_metadata = sql.MetaData()
_table = sql.Table(
    "pptod_bookings",
    _metadata,
    sql.Column("id", sql.Text, primary_key=True),
    sql.Column("reference", sql.Text, nullable=False, unique=True),
    sql.Column("backend_reference", sql.Text, index=True),
    sql.Column("status", sql.Text, nullable=False),
    sql.Column("domain", sql.Text, nullable=False),
    sql.Column("row_name", sql.Text, nullable=False),
    sql.Column("cells", sql.JSON),
    sql.Column("slots", sql.JSON, nullable=False),
    sql.Column("results", sql.JSON, nullable=False),
    sql.Column("replaces", sql.JSON, nullable=False),
    sql.Column("replaced_by", sql.Text),
    sql.Column("is_external", sql.Boolean, nullable=False),
    sql.Column("is_cancelling", sql.Boolean, nullable=False),
    sql.Column("busy_until", sql.Double, nullable=False),
    sql.Column("created", sql.Text, nullable=False),
    sql.Column("updated", sql.Text, nullable=False),
    sql.Index("pptod_bookings_by_row", "domain", "row_name"),
)


@dataclass(frozen=True)
class Entry:
    id: str
    reference: str
    backend_reference: str | None
    status: BookingStatus
    domain: str
    row_name: str
    cells: Row | None
    slots: dict[str, str]
    results: dict[str, str]
    replaces: list[str]
    replaced_by: str | None  # the reference of the booking that it was changed to
    is_external: bool  # a function or a webhook decides it
    is_cancelling: bool  # it is a cancellation whose outcome is unknown
    busy_until: float  # the time, in seconds, up to which someone waits for that back end
    created: str  # ISO 8601, in UTC
    updated: str

    @property
    def stands(self) -> bool:
        """It is made, or may be."""
        return self.status in _STANDING

    @property
    def told_reference(self) -> str:
        return self.backend_reference or self.reference

    @property
    def booking(self) -> Booking:
        return Booking(id=self.id, domain=self.domain, row=self.cells, values=self.slots, replaces=tuple(self.replaces))

    @property
    def outcome(self) -> Outcome:
        is_settled = self.status in (BookingStatus.CONFIRMED, BookingStatus.CANCELLED)
        return Outcome(status=self.status, reference=self.told_reference if is_settled else None, results=self.results)


class Ledger:
    """The table within one transaction."""

    def __init__(self, connection: sql.Connection) -> None:
        self._connection = connection

    def entries(self) -> list[Entry]:
        return self._select(sql.true())

    def get(self, id: str) -> Entry | None:
        return next(iter(self._select(_table.c.id == id)), None)

    def find(self, reference: str) -> list[Entry]:
        """The entries with this reference or id. Only a back end's own references can repeat."""
        ours = _table.c.reference == "".join(filter(str.isalnum, reference)).upper()
        return self._select(ours) or self._select(
            (_table.c.backend_reference == reference) | (_table.c.id == reference)
        )

    def standing(self, domain: str, row_name: str, holding: Collection[str]) -> list[Entry]:
        """A row's standing bookings. To read fewer, only those whose values hold each ASCII text of `holding`."""
        return self._select(
            _table.c.domain == domain,
            _table.c.row_name == row_name,
            _table.c.status.in_([status.value for status in _STANDING]),
            *(sql.cast(_table.c.slots, sql.Text).contains(text, autoescape=True) for text in holding),
        )

    def add(self, booking: Booking, row_name: str, is_external: bool) -> Entry:
        """Stores an attempt whose outcome is not yet known."""
        entry = Entry(
            id=booking.id,
            reference=self._unused_reference(),
            backend_reference=None,
            status=BookingStatus.UNKNOWN,
            domain=booking.domain,
            row_name=row_name,
            cells=booking.row,
            slots=booking.values,
            results={},
            replaces=list(booking.replaces),
            replaced_by=None,
            is_external=is_external,
            is_cancelling=False,
            busy_until=0,
            created=_now(),
            updated=_now(),
        )
        self._connection.execute(_table.insert(), asdict(entry) | {"status": entry.status.value})
        return entry

    def update(self, id: str, status: BookingStatus, **fields: Any) -> Entry:
        change = _table.update().where(_table.c.id == id).values(status=status.value, updated=_now(), **fields)
        self._connection.execute(change)
        return self._select(_table.c.id == id)[0]

    def _select(self, *conditions: sql.ColumnElement[bool]) -> list[Entry]:
        rows = self._connection.execute(_table.select().where(*conditions).order_by(_table.c.created))
        return [Entry(**{**row, "status": BookingStatus(row["status"])}) for row in rows.mappings()]

    def _unused_reference(self) -> str:
        while True:
            # The leading letter keeps a spreadsheet from reading it as a number.
            reference = secrets.choice(_LETTERS) + "".join(secrets.choice(_LETTERS + _DIGITS) for _ in range(5))
            if not self._select(_table.c.reference == reference):
                return reference


@contextmanager
def open_ledger(store: Store, *, to_write: bool) -> Iterator[Ledger]:
    """Writers take turns, across processes, so what one has read stays true until it commits."""
    store.ensure("bookings", _metadata, VERSION)
    with store.transaction("bookings" if to_write else None) as connection:
        yield Ledger(connection)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
