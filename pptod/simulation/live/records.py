"""A dry back end for one conversation, which notes every request and now and then lets one fail."""

from collections.abc import Iterable
from random import Random

from pptod.booking import Booking, DryBackend, Outcome
from pptod.dialogue import BookingStatus
from pptod.schema import Schema
from pptod.simulation.live.transcript import Call


class RecordingBackend:
    """`mishaps` is the share of conversations whose first booking is refused or, as often, times out."""

    def __init__(self, schema: Schema, mishaps: float, rng: Random) -> None:
        self.calls: list[Call] = []
        self._dry = DryBackend(schema)
        self._mishap = rng.choice((BookingStatus.FAILED, BookingStatus.UNKNOWN)) if rng.random() < mishaps else None
        self._is_late = rng.random() < 0.5  # the request that times out goes through

    def book(self, booking: Booking) -> Outcome:
        mishap = None if self.calls else self._mishap
        if self.calls and self._mishap == BookingStatus.FAILED and is_alike(booking, self.calls[0].booking):
            mishap = BookingStatus.FAILED
        outcome = Outcome(status=mishap) if mishap else self._dry.book(booking)
        is_done = mishap is None or (mishap == BookingStatus.UNKNOWN and self._is_late)
        self.calls.append(Call("book", booking, outcome, is_done))
        return outcome

    def cancel(self, booking: Booking) -> Outcome:
        outcome = self._dry.cancel(booking)
        self.calls.append(Call("cancel", booking, outcome, is_done=True))
        return outcome


def is_alike(one: Booking, other: Booking) -> bool:
    return (one.domain, one.row, one.values) == (other.domain, other.row, other.values)


def standing(calls: Iterable[Call]) -> dict[str, Booking]:
    """The bookings that the back end holds after these requests, by their ids."""
    held: dict[str, Booking] = {}
    for call in calls:
        if call.is_done:
            gone = call.booking.replaces if call.action == "book" else (call.booking.id,)
            held = {key: each for key, each in held.items() if key not in gone}
            held |= {call.booking.id: call.booking} if call.action == "book" else {}
    return held
