"""Tells a change of a standing booking from a second booking. The question then says which was understood."""

from pptod.assistant.cues import booking_meant, means_earlier, speaks_of_change, wants_both
from pptod.assistant.facts import after_booking
from pptod.assistant.session import Session
from pptod.assistant.tracking import Heard
from pptod.booking import Booking, missing_slots, row_name
from pptod.database import Database
from pptod.dialogue import BookingStatus, Move
from pptod.schema import Domain, Schema

_NO_CHANGE = {Move.CANCEL, Move.RESTART, Move.OFF_TOPIC, Move.HUMAN, Move.UNCLEAR}


def changes_unasked(domain: Domain) -> bool:
    """Whether the state simply is the booking, so that the desk follows it with no question."""
    return domain.keep_booked and not domain.confirm


def follow_change(session: Session, heard: Heard, database: Database) -> None:
    """Begins a change by putting the booking's values back into the state, under those just given."""
    name, message = session.topic, session.history[-1]
    meant = booking_meant(session, database.schema, name) if name else None
    if meant is None or heard.moves & _NO_CHANGE or changes_unasked(domain := database.schema.domains[name]):
        return
    thread, old = session.thread(name), meant.booking
    if wants_both(message, name, is_booking=Move.BOOK in heard.moves):
        thread.wanted, thread.changing = thread.wanted or bool(thread.changing), []
        return
    if thread.changing:
        if heard.moves & {Move.THANKS, Move.BYE} and not (thread.wanted or heard.changes):
            end_change(session, database.schema)
        return
    # While a new booking is put together, "change the time" speaks of that one.
    is_drafting = thread.wanted and meant.outcome.status == BookingStatus.CONFIRMED
    if not means_earlier(message) and (is_drafting or not _is_change(session, heard, domain, old)):
        return

    values = old.values | session.state.get(name, {})
    wishes = {slot: value for slot, value in heard.changes.items() if value and slot in domain.columns}
    keeps_row = old.row and not (is_drafting and domain.key in values) and database.fits(name, old.row, wishes)
    if keeps_row and domain.key:
        thread.offer, thread.mentioned = old.row, row_name(domain, old.row)
        if domain.key in domain.tracked:
            values[domain.key] = thread.mentioned
    session.state = {**session.state, name: values}
    # Until a change's outcome is known, the booking before it may stand in its place.
    thread.changing = [
        each.booking.id for each in session.standing() if each is meant or each.booking.id in old.replaces
    ]
    thread.wanted = True


def _is_change(session: Session, heard: Heard, domain: Domain, old: Booking) -> bool:
    given = {slot: value for slot, value in heard.changes.items() if value}
    if speaks_of_change(session.history[-1], with_values=bool(given)):
        return True
    if not given.keys() & domain.book.keys() or given.keys() & domain.search.keys():
        return False
    thread = session.thread(session.topic)
    row = session.state.get(session.topic, {}).get(domain.key or "") or row_name(domain, thread.offer)
    is_whole_request = Move.BOOK in heard.moves and not missing_slots(domain, given)
    return row in ("", row_name(domain, old.row)) and not is_whole_request


def end_change(session: Session, schema: Schema) -> bool:
    """Gives up the active domain's change, if there is one."""
    thread = session.thread(session.topic)
    if not thread.changing:
        return False
    domain = schema.domains[session.topic]
    session.state = after_booking(session.state, session.topic, domain)
    if domain.keep_booked and (old := booking_meant(session, schema, session.topic)):
        session.state = {**session.state, session.topic: session.state.get(session.topic, {}) | old.booking.values}
    thread.wanted, thread.changing = False, []
    return True
