"""What a reply says first, so that nobody is wrong about which bookings stand."""

from collections.abc import Sequence

from pptod.assistant import wording
from pptod.assistant.cues import asks_if_booked
from pptod.assistant.reply import takes_leave
from pptod.assistant.session import Attempt, Session
from pptod.assistant.tracking import Heard
from pptod.assistant.wording import Sentence
from pptod.dialogue import BookingStatus, Move, State, difference, words
from pptod.schema import Schema


def notices(session: Session, before: State, heard: Heard, news: Sequence[Attempt], schema: Schema) -> list[Sentence]:
    """`before` is the state that the message found, and `news` is what the store knew and the session did not."""
    domain, is_asked = wording.speaker(schema, session.topic), asks_if_booked(session.history[-1])
    is_open = domain.confirm and session.thread(session.topic).wanted and not session.thread(session.topic).changing
    told = [*news, *(session.standing() if is_asked or Move.RESTART in heard.moves else ())]
    sentences = reminders(told, schema)
    if is_open and (is_asked or takes_leave(heard)) and not undecided(session):
        sentences.append(wording.say(domain, "not_yet"))
    elif is_asked and not told:
        sentences.append(wording.say(domain, "no_booking"))
    # "Book it for six. I also need a cab": only the active domain books.
    for name, changes in difference(before, session.state).items():
        if name != session.topic and any(map(changes.get, schema.domains[name].book)):
            sentences.append(wording.say(schema.domains[name], "left_unbooked", label=words(name)))
    return sentences


def reminders(attempts: Sequence[Attempt], schema: Schema) -> list[Sentence]:
    return [wording.reminder(each.booking, each.outcome, schema.domains[each.booking.domain]) for each in attempts]


def undecided(session: Session) -> list[Attempt]:
    return [each for each in session.attempts if each.outcome.status == BookingStatus.UNKNOWN]
