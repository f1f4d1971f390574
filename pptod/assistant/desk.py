"""Decides when to book or cancel, and calls the back end."""

import hashlib
import json
import logging
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pptod.assistant.cues import booking_meant, forbids_booking, is_plain_yes
from pptod.assistant.facts import asks_to_book
from pptod.assistant.search import Search
from pptod.assistant.session import Attempt, Question, Session
from pptod.assistant.tracking import Heard
from pptod.booking import Booking, BookingBackend, Outcome, booking_values, missing_slots
from pptod.dialogue import BookingStatus, Move, Row
from pptod.schema import Schema

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Action:
    """What the desk did in a turn: at most one of these."""

    question: Question | None = None
    tried: Attempt | None = None
    dropped: Literal["book", "cancel"] | None = None  # what will not be done


class Desk:
    def __init__(self, schema: Schema, backend: BookingBackend) -> None:
        self._schema = schema
        self._backend = backend

    def attend(self, session: Session, heard: Heard, found: Search, asked: Question | None) -> Action:
        """`asked` is the question of the reply before, which only this turn can answer."""
        thread, message = session.thread(session.topic), session.history[-1]
        agreed = asked if asked and heard.moves == {Move.YES} and is_plain_yes(message, asked) else None
        if agreed and agreed.action == "cancel":
            return Action(tried=self._cancel(session, agreed.booking))
        if Move.CANCEL in heard.moves:
            was_wanted, thread.wanted = thread.wanted, False
            if not (asked and asked.action == "book") and (meant := booking_meant(session, self._schema)):
                return Action(question=Question(action="cancel", booking=meant.booking))
            return Action() if heard.changes else Action(dropped="book" if was_wanted else "cancel")
        if forbids_booking(message) or (Move.NO in heard.moves and Move.BOOK not in heard.moves and not heard.changes):
            thread.wanted = False
            return Action(dropped=asked.action if asked else None)
        return self._go_on(session, heard, found, agreed) if session.topic else Action()

    def _go_on(self, session: Session, heard: Heard, found: Search, agreed: Question | None) -> Action:
        name = session.topic
        domain, thread, state = self._schema.domains[name], session.thread(name), session.state.get(name, {})
        requested = asks_to_book(domain, heard.changes, heard.moves)
        thread.wanted = thread.wanted or requested
        if not thread.wanted:
            return Action()
        session.salt = session.salt or secrets.token_hex(16)
        if missing_slots(domain, state) or (found.matches is not None and not found.is_settled):
            return Action()

        values = booking_values(domain, state)
        earlier = [each for each in session.standing() if (each.booking.domain, each.booking.row) == (name, found.row)]
        same = next((each for each in earlier if each.booking.values == values), None)
        is_made = same and same.outcome.status == BookingStatus.CONFIRMED
        # A retry keeps its id, so it cannot book twice.
        booking = same.booking if same and not is_made else _new_booking(session, found.row, values)
        if domain.confirm:
            if agreed and agreed.booking == booking:
                return Action(tried=self._book(session, booking))
            return Action(question=Question(action="book", booking=booking))
        if is_made:
            thread.wanted = False
            return Action(tried=same)
        if not (requested or heard.changes or Move.YES in heard.moves):
            return Action()
        attempt = self._book(session, booking)
        # Where a booking's values stay in the state, changing one changes that booking.
        if domain.keep_booked and attempt.outcome.status == BookingStatus.CONFIRMED and found.row:
            for each in earlier:
                if each is not same:
                    self._cancel(session, each.booking)
        return Action(tried=attempt)

    def _book(self, session: Session, booking: Booking) -> Attempt:
        session.thread(booking.domain).wanted = False
        return _record(session, _call(self._backend.book, booking))

    def _cancel(self, session: Session, booking: Booking) -> Attempt:
        attempt = _call(self._backend.cancel, booking)
        return attempt if attempt.outcome.status == BookingStatus.FAILED else _record(session, attempt)


def _new_booking(session: Session, row: Row | None, values: dict[str, str]) -> Booking:
    """The id follows from the session, so the same session sent again names the same booking."""
    facts = json.dumps([session.salt, len(session.attempts), session.topic, row, values], sort_keys=True)
    return Booking(id=hashlib.sha256(facts.encode()).hexdigest()[:32], domain=session.topic, row=row, values=values)


def _call(method: Callable[[Booking], Outcome], booking: Booking) -> Attempt:
    try:
        return Attempt(booking=booking, outcome=method(booking))
    except Exception as error:  # whatever went wrong, the booking may or may not stand
        _log.warning("The back end raised %s for booking %s", type(error).__name__, booking.id)
        return Attempt(booking=booking, outcome=Outcome(status=BookingStatus.UNKNOWN))


def _record(session: Session, attempt: Attempt) -> Attempt:
    session.attempts = [*(each for each in session.attempts if each.booking.id != attempt.booking.id), attempt]
    return attempt
