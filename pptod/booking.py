"""Bookings and the back ends that make them. Code books; a model never does."""

import hashlib
from collections.abc import Mapping
from typing import Protocol

from pptod.dialogue import DONTCARE, BookingStatus, Row
from pptod.files import Strict
from pptod.schema import Domain, Schema


class Booking(Strict):
    id: str  # back ends are unique on it, so a request sent twice books once
    domain: str
    row: Row | None
    values: dict[str, str]


class Outcome(Strict):
    status: BookingStatus
    reference: str | None = None
    results: dict[str, str] = {}  # the domain's `returns`


class BookingBackend(Protocol):
    """A method that raises leaves the outcome unknown; a refusal is an outcome with the status `failed`."""

    def book(self, booking: Booking) -> Outcome: ...

    def cancel(self, booking: Booking) -> Outcome: ...


class DryBackend:
    """Accepts every booking and stores none. One id always gets the same reference."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema

    def book(self, booking: Booking) -> Outcome:
        digest = hashlib.sha256(booking.id.encode())
        returns = self._schema.domains[booking.domain].returns
        results = {name: s.values[digest.digest()[0] % len(s.values)] for name, s in returns.items() if s.values}
        return Outcome(status=BookingStatus.CONFIRMED, reference=digest.hexdigest()[:8].upper(), results=results)

    def cancel(self, booking: Booking) -> Outcome:
        return Outcome(status=BookingStatus.CANCELLED, reference=self.book(booking).reference)


def booking_values(domain: Domain, values: Mapping[str, str]) -> dict[str, str]:
    """The part of a domain's state that a booking is made with."""
    return {slot: values[slot] for slot in domain.book if values.get(slot, DONTCARE) != DONTCARE}


def missing_slots(domain: Domain, values: Mapping[str, str]) -> tuple[str, ...]:
    given = booking_values(domain, values)
    return tuple(name for name, slot in domain.book.items() if name not in given and slot.unless not in given)
