"""A booking, what became of it, and what makes one."""

from collections.abc import Mapping
from typing import Protocol

from pptod.dialogue import DONTCARE, BookingStatus, Row
from pptod.files import Strict
from pptod.schema import Domain


class Booking(Strict):
    id: str  # back ends are unique on it, so a request sent twice books once
    domain: str
    row: Row | None
    values: dict[str, str]
    replaces: tuple[str, ...] = ()  # the ids that stop standing when this one is made: it is a change


class Outcome(Strict):
    status: BookingStatus
    reference: str | None = None
    results: dict[str, str] = {}  # the domain's `returns`

    # Why a booking was refused, as far as is known.
    slot: str | None = None  # the value to change
    left: int | None = None  # the places that are still free
    is_gone: bool = False  # the booking to be changed no longer stands


class BookingBackend(Protocol):
    """A method that raises leaves the outcome unknown; a refusal is an outcome with the status `failed`.

    `book` makes a change whole or not at all.
    """

    def book(self, booking: Booking) -> Outcome: ...

    def cancel(self, booking: Booking) -> Outcome: ...


def booking_values(domain: Domain, values: Mapping[str, str]) -> dict[str, str]:
    """The part of a domain's state that a booking is made with."""
    return {slot: values[slot] for slot in domain.book if values.get(slot, DONTCARE) != DONTCARE}


def missing_slots(domain: Domain, values: Mapping[str, str]) -> tuple[str, ...]:
    given = booking_values(domain, values)
    return tuple(name for name, slot in domain.book.items() if name not in given and slot.unless not in given)


def row_name(domain: Domain, row: Row | None) -> str:
    """What a row is known by while its other cells are edited; "" for no row."""
    return row[domain.key] if row and domain.key else ""
