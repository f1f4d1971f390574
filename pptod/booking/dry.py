"""The back end of scoring, simulation and replays."""

import hashlib

from pptod.booking.records import Booking, Outcome
from pptod.dialogue import BookingStatus
from pptod.schema import Schema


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
        return Outcome(status=BookingStatus.CANCELLED, reference=DryBackend.book(self, booking).reference)
