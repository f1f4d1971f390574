"""Decides when to book or cancel, and calls the back end."""

import logging
import re
import uuid
from dataclasses import dataclass

from pptod.assistant.facts import asks_to_book
from pptod.assistant.search import Search
from pptod.assistant.session import Question, Session
from pptod.assistant.tracking import Heard
from pptod.booking import Booking, BookingBackend, Outcome, booking_values, missing_slots
from pptod.dialogue import BookingStatus, Move
from pptod.prompting import plain
from pptod.schema import Domain

_log = logging.getLogger(__name__)
_YES = re.compile(r"\W*(?:yes|yeah|yep|sure|ok|okay|correct|go ahead|please do)(?:\W+(?:please|thanks|thank you))*\W*")
_HEDGE = re.compile(
    r"\b(?:no|nope|not|dont|never|but|wait|hold|if|unless|instead|actually|maybe|change|except)\b|n't\b|[?\d]"
)


@dataclass(frozen=True)
class Action:
    """What the desk did in a turn: at most one of these."""

    question: Question | None = None
    tried: tuple[Booking, Outcome] | None = None
    declined: Question | None = None


def attend(
    session: Session, heard: Heard, found: Search, domain: Domain, backend: BookingBackend, asked: Question | None
) -> Action:
    """`asked` is the question of the reply before, which only this turn can answer."""
    thread = session.thread(session.topic)
    values = session.state.get(session.topic, {})
    if asked and asked.booking.domain != session.topic:
        asked = None
    agreed = asked is not None and _is_unqualified_yes(heard, session.history[-1], asked)

    if asked and agreed and asked.action == "cancel":
        return _try(session, asked, backend)
    if not heard.changes and not agreed and heard.moves & {Move.NO, Move.CANCEL}:
        if asked or thread.wanted:
            thread.wanted = False
            return Action(declined=asked)
        if Move.CANCEL in heard.moves and thread.booking:
            return Action(question=Question(action="cancel", booking=thread.booking))

    requested = asks_to_book(domain, heard.changes, heard.moves)
    thread.wanted = thread.wanted or requested
    if not thread.wanted or missing_slots(domain, values) or (found.matches is not None and not found.is_settled):
        return Action()

    booking = Booking(id=uuid.uuid4().hex, domain=session.topic, row=found.row, values=booking_values(domain, values))
    if thread.booking and thread.outcome and _is_same(booking, thread.booking):
        if thread.outcome.status == BookingStatus.CONFIRMED and not domain.confirm:
            thread.wanted = False
            return Action(tried=(thread.booking, thread.outcome))
        if thread.outcome.status == BookingStatus.UNKNOWN:
            booking = thread.booking  # a retry under the same id cannot book twice
    if asked and asked.action == "book" and _is_same(booking, asked.booking):
        if agreed:
            return _try(session, asked, backend)
        booking = asked.booking
    question = Question(action="book", booking=booking)
    if domain.confirm:
        return Action(question=question)
    is_prompted = requested or heard.changes or Move.YES in heard.moves
    return _try(session, question, backend) if is_prompted else Action()


def _is_same(one: Booking, other: Booking) -> bool:
    return (one.row, one.values) == (other.row, other.values)


def _is_unqualified_yes(heard: Heard, message: str, asked: Question) -> bool:
    """The model must hear a yes and nothing else, and the words must hold no sign of doubt."""
    text = plain(message).lower()
    if any(
        slot in asked.booking.values or (asked.booking.row or {}).get(slot) != v for slot, v in heard.changes.items()
    ):
        return False
    if _YES.fullmatch(text):
        return True
    allowed = {Move.YES, Move.THANKS, Move.BYE, Move.BOOK if asked.action == "book" else Move.CANCEL}
    return Move.YES in heard.moves and heard.moves <= allowed and not heard.asked and not _HEDGE.search(text)


def _try(session: Session, question: Question, backend: BookingBackend) -> Action:
    booking = question.booking
    try:
        outcome = backend.book(booking) if question.action == "book" else backend.cancel(booking)
    except Exception as error:  # whatever went wrong, the booking may or may not stand
        _log.warning("The back end raised %s for booking %s", type(error).__name__, booking.id)
        outcome = Outcome(status=BookingStatus.UNKNOWN)
    thread = session.thread(booking.domain)
    thread.wanted = False
    if outcome.status == BookingStatus.CANCELLED:
        thread.booking = thread.outcome = None
    elif question.action == "book" and outcome.status != BookingStatus.FAILED:
        thread.booking, thread.outcome = booking, outcome
    return Action(tried=(booking, outcome))
