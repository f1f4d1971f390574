"""Decides when to book, change or cancel, and calls the back end."""

import hashlib
import json
import logging
from dataclasses import dataclass, replace
from typing import Literal
from uuid import uuid4

from pptod.assistant.assent import is_plain_yes
from pptod.assistant.changes import changes_unasked, end_change
from pptod.assistant.cues import booking_meant, forbids_booking, speaks_of_change, wants_both
from pptod.assistant.facts import after_booking, asks_to_book
from pptod.assistant.search import Search
from pptod.assistant.session import Attempt, Question, Session
from pptod.assistant.tracking import Heard
from pptod.booking import Booking, BookingBackend, Outcome, StoreError, booking_values, missing_slots, row_name
from pptod.booking.backend import StoredBackend
from pptod.dialogue import BookingStatus, Move, Row
from pptod.schema import Domain, Schema

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Action:
    """What the desk did in a turn: one of these, or a try with an unknown outcome and the question to try again."""

    question: Question | None = None
    tried: Attempt | None = None
    dropped: Literal["book", "change", "cancel"] | None = None  # what will not be done
    is_unchanged: bool = False  # a change is wanted, but no value differs yet
    unanswered: Question | None = None  # the question of the reply before, where `question` takes its place


class Desk:
    def __init__(self, schema: Schema, backend: BookingBackend) -> None:
        self._schema = schema
        self._backend = backend

    def catch_up(self, session: Session, asked: Question | None) -> list[Attempt]:
        """Takes into the session what only the store knows: a yes whose reply was lost, and what staff cancelled."""
        if asked and is_plain_yes(session.history[-1], asked):
            return []  # the back end's answer will tell
        news = []
        if asked and (made := self._made(asked)) and made.outcome.status != _status(session, made.booking):
            self._settle(session, made)
            if made.outcome.status == BookingStatus.CONFIRMED:
                name = made.booking.domain
                session.state = after_booking(session.state, name, self._schema.domains[name])
            news.append(made)
        for each in session.standing():
            outcome, thread = self._recall(each.booking), session.thread(each.booking.domain)
            if outcome and outcome.status == BookingStatus.CANCELLED:
                news.append(Attempt(booking=each.booking, outcome=outcome, action="cancel"))
                session.record(news[-1])
                thread.changing = [id for id in thread.changing if id != each.booking.id]
        return news

    def resume(self, session: Session, asked: Question | None) -> Action | None:
        """A yes that was acted on before gets that booking's outcome, whatever the table and the clock say now."""
        is_repeated = asked and is_plain_yes(session.history[-1], asked) and self._made(asked)
        return self._book(session, asked.booking) if asked and is_repeated else None

    def _made(self, asked: Question) -> Attempt | None:
        outcome = None if asked.action == "cancel" else self._recall(asked.booking)
        stands = outcome and outcome.status in (BookingStatus.CONFIRMED, BookingStatus.UNKNOWN)
        return Attempt(booking=asked.booking, outcome=outcome) if outcome and stands else None

    def _recall(self, booking: Booking) -> Outcome | None:
        return self._backend.recall(booking) if isinstance(self._backend, StoredBackend) else None

    def attend(self, session: Session, heard: Heard, found: Search, asked: Question | None) -> Action:
        """`asked` is the question of the reply before, which only this turn can answer."""
        thread, message = session.thread(session.topic), session.history[-1]
        agreed = asked if asked and heard.moves == {Move.YES} and is_plain_yes(message, asked) else None
        if agreed and agreed.action == "cancel":
            return self._cancel(session, agreed.booking)
        if Move.CANCEL in heard.moves:
            was_wanted, thread.wanted = thread.wanted, False
            is_draft = asked and asked.action == "book" and not asked.is_retry
            end_change(session, self._schema)
            if not is_draft and (meant := booking_meant(session, self._schema)):
                return Action(question=Question(action="cancel", booking=meant.booking))
            return Action() if heard.changes else Action(dropped="book" if was_wanted else "cancel")
        if forbids_booking(message) or (Move.NO in heard.moves and Move.BOOK not in heard.moves and not heard.changes):
            was_draft, thread.wanted = thread.wanted and self._schema.domains[session.topic].confirm, False
            if end_change(session, self._schema):
                return Action(dropped="change")
            return Action(dropped=asked.action if asked else "book" if was_draft else None)
        if asked and asked.action == "cancel" and not (heard.changes or heard.moves & {Move.BOOK, Move.ANOTHER}):
            return Action(question=asked, unanswered=asked)
        action = self._go_on(session, heard, found, agreed) if session.topic else Action()
        return replace(action, unanswered=asked) if action.question and not action.tried else action

    def _go_on(self, session: Session, heard: Heard, found: Search, agreed: Question | None) -> Action:
        name = session.topic
        domain, thread, state = self._schema.domains[name], session.thread(name), session.state.get(name, {})
        requested = asks_to_book(domain, heard.changes, heard.moves)
        if _misses_change(session, domain, heard):
            return Action(is_unchanged=True)
        thread.wanted = thread.wanted or requested
        # The salt must be in the session before the message that books, which may be sent twice.
        if thread.wanted:
            session.add_salt()
        is_open = found.matches is not None and not found.is_settled
        if not thread.wanted or missing_slots(domain, state) or is_open:
            return Action()

        values = booking_values(domain, state)
        row = row_name(domain, found.row)
        earlier = [each for each in session.standing(name) if row_name(domain, each.booking.row) == row]
        same = next((each for each in reversed(earlier) if each.booking.values == values), None)
        is_made = same and same.outcome.status == BookingStatus.CONFIRMED
        if same and is_made and thread.changing == [same.booking.id] and same.booking.row == found.row:
            thread.wanted = False
            return Action(is_unchanged=True)
        replaces = thread.changing
        if changes_unasked(domain) and not wants_both(session.history[-1], name):
            replaces = [each.booking.id for each in earlier]
        # A retry keeps its id, so it cannot book twice.
        is_retry = same and not is_made and same.action != "cancel"
        booking = same.booking if same and is_retry else _new_booking(session, domain, found.row, values, replaces)

        if agreed and agreed.booking == booking.model_copy(update={"id": agreed.booking.id}):
            return self._book(session, agreed.booking)
        if domain.confirm or thread.changing:
            return Action(question=_question(booking, is_retry=bool(is_retry)))
        if is_made:
            thread.wanted = False
            return Action(tried=same)
        return self._book(session, booking) if requested or heard.changes or Move.YES in heard.moves else Action()

    def _book(self, session: Session, booking: Booking) -> Action:
        attempt = self._call(booking, "book")
        self._settle(session, attempt)
        is_unknown = attempt.outcome.status == BookingStatus.UNKNOWN
        return Action(_question(booking, is_retry=True) if is_unknown else None, attempt)

    def _settle(self, session: Session, attempt: Attempt) -> None:
        booking, outcome, thread = attempt.booking, attempt.outcome, session.thread(attempt.booking.domain)
        session.record(attempt)
        thread.wanted = outcome.status == BookingStatus.UNKNOWN
        if outcome.status == BookingStatus.UNKNOWN:
            thread.changing = []  # a further change must replace this attempt too
        if outcome.status == BookingStatus.CONFIRMED or outcome.is_gone:
            thread.changing = []
            for each in session.standing():
                if each.booking.id in booking.replaces:
                    session.record(Attempt(booking=each.booking, outcome=Outcome(status=BookingStatus.CANCELLED)))

    def _cancel(self, session: Session, booking: Booking) -> Action:
        """After a change with an unknown outcome, either the new booking or the old one stands. Both are cancelled."""
        old = [each.booking for each in session.standing() if each.booking.id in booking.replaces]
        attempts = [self._call(each, "cancel") for each in (*old, booking)]
        for attempt in attempts:
            if attempt.outcome.status != BookingStatus.FAILED:
                session.record(attempt)
        undone = next((each for each in attempts if each.outcome.status != BookingStatus.CANCELLED), None)
        if undone and undone.outcome.status == BookingStatus.UNKNOWN:
            return Action(Question(action="cancel", booking=undone.booking, is_retry=True), undone)
        return Action(tried=undone or attempts[-1])

    def _call(self, booking: Booking, action: Literal["book", "cancel"]) -> Attempt:
        try:
            outcome = self._backend.book(booking) if action == "book" else self._backend.cancel(booking)
        except StoreError:  # the turn fails whole, and its message may be sent again
            raise
        except Exception as error:  # whatever went wrong, the booking may or may not stand
            _log.warning("The back end raised %s for booking %s", type(error).__name__, booking.id)
            outcome = Outcome(status=BookingStatus.UNKNOWN)
        return Attempt(booking=booking, outcome=outcome, action=action)


def _misses_change(session: Session, domain: Domain, heard: Heard) -> bool:
    """Where no question would show it, the user would take the old booking's confirmation for that of the change."""
    standing = session.standing(session.topic)
    is_settled = standing and standing[-1].outcome.status == BookingStatus.CONFIRMED
    if not (changes_unasked(domain) and is_settled) or session.thread(session.topic).wanted or heard.changes:
        return False
    message = session.history[-1]
    return not heard.asked and speaks_of_change(message, with_values=any(map(str.isdigit, message)))


def _question(booking: Booking, is_retry: bool) -> Question:
    return Question(action="change" if booking.replaces else "book", booking=booking, is_retry=is_retry)


def _status(session: Session, booking: Booking) -> BookingStatus | None:
    return next((each.outcome.status for each in session.attempts if each.booking.id == booking.id), None)


def _new_booking(
    session: Session, domain: Domain, row: Row | None, values: dict[str, str], replaces: list[str]
) -> Booking:
    """The id follows from the session, so the same session sent again names the same booking."""
    # Not the row's other cells: the booking itself may change them, as when a back end counts places down.
    which = [row_name(domain, row), *((row or {}).get(slot) for slot in domain.occasion)]
    facts = json.dumps([session.salt, len(session.attempts), session.topic, which, values, replaces], sort_keys=True)
    id = hashlib.sha256(facts.encode()).hexdigest()[:32]
    return Booking(id=id, domain=session.topic, row=row, values=values, replaces=tuple(replaces))


def after_replay(session: Session) -> Session:
    """A dry run's session, fit for a real back end: without its bookings, which were never made, or its salt."""
    clean = session.model_copy(deep=True)
    asked = clean.question
    clean.question, clean.attempts, clean.salt = None, [], ""
    for thread in clean.threads.values():
        thread.wanted, thread.changing = thread.wanted and not thread.changing, []
        if thread.wanted:
            clean.add_salt()
    if asked and asked.action == "book":
        clean.question = Question(action="book", booking=asked.booking.model_copy(update={"id": uuid4().hex}))
    return clean
