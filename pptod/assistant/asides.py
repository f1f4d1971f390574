"""The replies to messages that the turn cannot act on."""

from collections.abc import Sequence

from pptod.assistant import wording
from pptod.assistant.cues import changes_own_booking
from pptod.assistant.limits import Breach, in_the_past
from pptod.assistant.reply import Reply
from pptod.assistant.search import Search
from pptod.assistant.session import Session
from pptod.assistant.tracking import Heard
from pptod.assistant.wording import fill, say
from pptod.database import Database
from pptod.dialogue import Move, Update

_ACT = "clarify"


def aside(
    session: Session, heard: Heard, found: Search, breaches: Sequence[Breach], database: Database
) -> Reply | None:
    domain = wording.speaker(database.schema, session.topic)
    if breaches:
        return Reply([*(each.reason for each in breaches), say(domain, "request", breaches[0].slot)], _ACT)
    if heard.unclear:
        return Reply([say(domain, "which", heard.unclear)], _ACT, is_at_a_loss=not heard.changes)
    if heard.unsure:
        return Reply([say(domain, "unsure", heard.unsure)], _ACT, is_at_a_loss=True)
    if Move.RESTART in heard.moves and not session.state:
        return Reply([say(domain, "restarted")], _ACT)
    if found.is_last:
        searched = wording.searched(domain, session.state.get(session.topic, {}))
        return Reply([*searched, say(domain, "no_other"), say(domain, "try_again")], _ACT)
    thread = session.thread(session.topic)
    is_begun = thread.wanted or (session.state.get(session.topic, {}).keys() & domain.book) - heard.changes.keys()
    if domain.confirm and not (is_begun or session.standing()) and changes_own_booking(session.history[-1]):
        # Booking the new values would leave the customer with two.
        return Reply([say(domain, "no_booking")], _ACT)
    if text := wording.for_moves(heard.moves, database.schema, session.topic):
        return Reply([fill(text, {})], _ACT, is_at_a_loss=True)
    is_booking = Move.BOOK in heard.moves or (thread.wanted and not heard.moves & {Move.NO, Move.CANCEL})
    if is_booking and found.row and found.is_settled:
        for breach in in_the_past(domain, found.row, database.now(session.topic)):
            thread.wanted = False
            return Reply([breach.reason, say(domain, "try_again")], _ACT)
    return None


def is_empty(update: Update, topic: str) -> bool:
    """Whether the tracker made nothing at all of a message."""
    return not (any(update.changes.values()) or update.asked or update.moves or update.domain not in ("", topic))
