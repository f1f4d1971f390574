"""Real bookings: in the product's own table, and through the user's function or webhook where one is named."""

import logging
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pptod.booking import capacity
from pptod.booking.hooks import PAYLOAD_VERSION, Caller, Rejected, open_caller
from pptod.booking.ledger import Entry, Ledger, open_ledger
from pptod.booking.records import Booking, BookingBackend, Outcome, row_name
from pptod.booking.store import Store, StoreError
from pptod.dialogue import BookingStatus
from pptod.errors import InputError
from pptod.schema import Hook, Schema

_log = logging.getLogger(__name__)
_FAILED = Outcome(status=BookingStatus.FAILED)
_UNKNOWN = Outcome(status=BookingStatus.UNKNOWN)
_GRACE = 1.0  # seconds, after a time-out, in which the caller stores it


def open_backend(schema: Schema, folder: Path, store: Store) -> BookingBackend:
    """Imports the functions that `schema` names, so it must be the user's own. The store is not yet touched."""
    callers = {}
    for name, domain in schema.domains.items():
        place = f"{folder}, at domains.{name}.backend"
        if isinstance(domain.backend, Hook):
            callers[name] = open_caller(domain.backend, folder, place)
        elif domain.backend:
            raise InputError(f"{place}: a checkpoint does not hold its back end. Give your own domain.yaml.")
    return StoredBackend(schema, store, callers)


class StoredBackend:
    """Raises StoreError only before a function or webhook is called; what goes wrong later is an unknown outcome."""

    def __init__(self, schema: Schema, store: Store, callers: Mapping[str, Caller]) -> None:
        self._schema = schema
        self._store = store
        self._callers = callers

    def book(self, booking: Booking) -> Outcome:
        return self._in_turn(booking, self._begin_booking)

    def cancel(self, booking: Booking) -> Outcome:
        return self._in_turn(booking, self._begin_cancelling)

    def recall(self, booking: Booking) -> Outcome | None:
        """What the product's table says of a booking. None for one that it lacks, or that was changed to another."""
        with open_ledger(self._store, to_write=False) as ledger:
            entry = ledger.get(booking.id)
        return entry.outcome if entry and not entry.replaced_by else None

    def _in_turn(
        self, booking: Booking, begin: Callable[[Ledger, Booking, Entry | None], Outcome | dict[str, Any]]
    ) -> Outcome:
        """`begin` gives the outcome, or the payload with which to ask for it. One caller at a time asks of an id."""
        while True:
            with open_ledger(self._store, to_write=True) as ledger:
                before = ledger.get(booking.id)
                if before is None or before.busy_until <= time.time():
                    begun = begin(ledger, booking, before)
                    claimed = ledger.get(booking.id)
                    break
            time.sleep(0.05)
        return begun if isinstance(begun, Outcome) else self._ask(booking, begun, before, claimed)

    def _begin_booking(self, ledger: Ledger, booking: Booking, before: Entry | None) -> Outcome | dict[str, Any]:
        if before and (before.status in (BookingStatus.CONFIRMED, BookingStatus.CANCELLED) or before.is_cancelling):
            return before.outcome
        domain, caller = self._schema.domains[booking.domain], self._callers.get(booking.domain)
        entry = before or ledger.add(booking, row_name(domain, booking.row), is_external=caller is not None)
        replaced = [ledger.get(id) for id in booking.replaces]
        if not (before and before.stands):  # else it may be made already, and holds its places
            is_gone = not all(each and each.stands for each in replaced)
            gone = Outcome(status=BookingStatus.FAILED, is_gone=True) if is_gone else None
            if refusal := gone or capacity.refusal(domain, booking, ledger):
                return _settle(ledger, booking, refusal)
        if caller is None:
            is_ours = not any(each and each.is_external for each in (entry, *replaced))
            if is_ours:
                return _settle(ledger, booking, Outcome(status=BookingStatus.CONFIRMED))
            return before.outcome if before else _settle(ledger, booking, _FAILED)
        ledger.update(entry.id, BookingStatus.UNKNOWN, busy_until=time.time() + caller.timeout + _GRACE)
        return _payload("change" if replaced else "book", entry, [each for each in replaced if each])

    def _begin_cancelling(self, ledger: Ledger, booking: Booking, before: Entry | None) -> Outcome | dict[str, Any]:
        if before is None or before.replaced_by:
            return _FAILED
        if not before.stands:
            return before.outcome
        if not before.is_external:
            return ledger.update(before.id, BookingStatus.CANCELLED).outcome
        if (caller := self._callers.get(booking.domain)) is None:
            return _FAILED
        until = time.time() + caller.timeout + _GRACE
        ledger.update(before.id, BookingStatus.UNKNOWN, is_cancelling=True, busy_until=until)
        return _payload("cancel", before, [])

    def _ask(self, booking: Booking, payload: dict[str, Any], before: Entry | None, claimed: Entry | None) -> Outcome:
        try:
            answer = self._callers[booking.domain].call(payload)
        except Exception as error:
            # An error's own text may quote a secret or the customer.
            _log.warning("Booking %s: the back end gave %s", booking.id, _kind(error))
            # That a retry was turned away at the door says nothing of the first try.
            is_retry = before is not None and before.status == BookingStatus.UNKNOWN
            answer = _FAILED if isinstance(error, Rejected) and not is_retry else _UNKNOWN
        try:
            with open_ledger(self._store, to_write=True) as ledger:
                if ledger.get(booking.id) != claimed:  # our time ran out, and a later caller's answer counts
                    return _UNKNOWN
                if before and payload["action"] == "cancel":
                    return _settle_cancelling(ledger, before, answer)
                returns = self._schema.domains[booking.domain].returns
                results = {name: value for name, value in answer.results.items() if name in returns}
                return _settle(ledger, booking, answer.model_copy(update={"results": results}))
        except StoreError as error:
            _log.warning("Booking %s: its outcome was not stored. %s", booking.id, error)
            return _UNKNOWN


def _kind(error: Exception) -> str:
    return str(error) if isinstance(error, Rejected | InputError) else type(error).__name__


def _settle(ledger: Ledger, booking: Booking, answer: Outcome) -> Outcome:
    if answer.status != BookingStatus.CONFIRMED:
        ledger.update(booking.id, answer.status, busy_until=0)
        return answer.model_copy(update={"reference": None})
    entry = ledger.update(
        booking.id, answer.status, busy_until=0, backend_reference=answer.reference, results=answer.results
    )
    for id in booking.replaces:
        ledger.update(id, BookingStatus.CANCELLED, replaced_by=entry.told_reference, is_cancelling=False)
    return entry.outcome


def _settle_cancelling(ledger: Ledger, before: Entry, answer: Outcome) -> Outcome:
    if answer.status == BookingStatus.FAILED:
        # A back end that refuses to cancel a booking has it. One that was never settled stays unknown.
        status = BookingStatus.CONFIRMED if before.is_cancelling else before.status
        ledger.update(before.id, status, busy_until=0, is_cancelling=False)
        return _FAILED
    is_unknown = answer.status == BookingStatus.UNKNOWN
    return ledger.update(before.id, answer.status, busy_until=0, is_cancelling=is_unknown).outcome


def _payload(action: str, entry: Entry, replaced: list[Entry]) -> dict[str, Any]:
    return {
        "version": PAYLOAD_VERSION,
        "action": action,
        "id": entry.id,
        "reference": entry.told_reference,
        "domain": entry.domain,
        "row": entry.cells,
        "values": entry.slots,
        "replaces": [{"id": each.id, "reference": each.told_reference} for each in replaced],
    }
