"""Whether there is room for a booking."""

from collections.abc import Mapping

from pptod.booking.ledger import Ledger
from pptod.booking.records import Booking, Outcome, row_name
from pptod.database import typed_value
from pptod.dialogue import BookingStatus, fold
from pptod.schema import Domain, Slot, SlotType


def refusal(domain: Domain, booking: Booking, ledger: Ledger) -> Outcome | None:
    """None if the booking fits. One whose outcome is unknown holds its places; one that this replaces does not."""
    places = _places(domain, booking)
    if places is None:
        return None
    chosen = [name for name in domain.occasion if name in booking.values]
    typed = [booking.values[name] for name in chosen if domain.book[name].type in (SlotType.DATE, SlotType.TIME)]
    occasion = _occasion(domain, booking)
    left = places - sum(
        _taken(domain, entry.slots)
        for entry in ledger.standing(booking.domain, row_name(domain, booking.row), typed)
        if entry.id not in (booking.id, *booking.replaces) and _occasion(domain, entry.booking) == occasion
    )
    if _taken(domain, booking.values) <= left:
        return None
    slot = domain.counted if left > 0 else next(reversed(chosen), domain.key)
    return Outcome(status=BookingStatus.FAILED, slot=slot, left=max(left, 0))


def _places(domain: Domain, booking: Booking) -> int | None:
    """An empty cell sets no limit, and one that is no whole number ("closed") leaves no place."""
    if domain.capacity is None:
        return None
    if isinstance(domain.capacity.places, int):
        return domain.capacity.places
    cell = (booking.row or {}).get(domain.capacity_column or "")
    return None if cell is None else _whole(cell)


def _taken(domain: Domain, values: Mapping[str, str]) -> int:
    return max(_whole(values.get(domain.counted or "", "")), 1)


def _whole(text: str) -> int:
    number = typed_value(Slot(type=SlotType.INTEGER), text) or ""
    return int(number) if number.isdecimal() else 0


def _occasion(domain: Domain, booking: Booking) -> list[str]:
    values = {**(booking.row or {}), **booking.values}
    return [fold(values.get(name, "")) for name in domain.occasion]
