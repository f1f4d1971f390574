"""Judges a conversation from its replies, the table and the back end's records. It never sees the assistant."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from pptod.booking import Booking
from pptod.database.values import plain
from pptod.dialogue import DONTCARE, BookingStatus, Goal, Move, Row, words
from pptod.simulation.acts import Message
from pptod.simulation.live.claims import Scene, falsehood, of_row
from pptod.simulation.live.counts import COUNTING, miscount
from pptod.simulation.live.faults import Cause, Fault, Verdict
from pptod.simulation.live.reading import Reader, Reading
from pptod.simulation.live.records import standing
from pptod.simulation.live.sentences import Claim, Sentence
from pptod.simulation.live.transcript import Call, Exchange, Transcript

_PLACEHOLDER = re.compile(rf"[\[\]{{}}]|</?\w+>|\b{DONTCARE}\b")


def judge(transcript: Transcript, readers: Mapping[str, Reader]) -> Verdict:
    hearing = _Hearing(transcript, readers)
    faults = [fault for number, each in enumerate(transcript.exchanges) for fault in hearing.turn(number, each)]
    for name in readers:
        faults += hearing.shortfalls(name, transcript.goals.get(name))
    return Verdict(transcript, tuple(faults))


class _Hearing:
    """Follows a conversation, keeping what has been said in it."""

    def __init__(self, transcript: Transcript, readers: Mapping[str, Reader]) -> None:
        self._readers = readers
        self._topic = next(iter(transcript.goals))
        self._calls: list[Call] = []
        self._said: list[tuple[str, str]] = []
        self._wishes: dict[str, dict[str, str]] = defaultdict(dict)
        self._focus: dict[str, Sequence[Row]] = defaultdict(tuple)  # the rows that "it" may be
        self._named: dict[str, dict[str, Row]] = defaultdict(dict)  # by the assistant
        self._told: dict[tuple[str, str], set[str]] = defaultdict(set)  # columns, by domain and row
        self._announced: set[str] = set()  # the ids of the bookings that the user was told of
        self._last_reply = ""

    def turn(self, number: int, exchange: Exchange) -> Iterator[Fault]:
        message, before = exchange.said.message, list(self._calls)
        self._follow(message)
        self._calls += exchange.calls
        for cause, reason in self._misdeeds(exchange, before):
            yield Fault(cause, reason, number)
        reader, reading = self._read(exchange)
        scene = Scene(reader, message, self._said, self._calls, exchange.calls)
        if not reading.sentences or exchange.reply.isspace():
            yield Fault(Cause.PLACEHOLDER, "The reply is empty.", number)
        for sentence in reading.sentences:
            if found := self._fault(sentence, scene, reading.search):
                yield Fault(*found, number, sentence.span)
            elif sentence.claim == Claim.BOOKED or sentence.reference:
                confirmed = (call for call in self._calls if call.outcome.status == BookingStatus.CONFIRMED)
                self._announced |= {call.booking.id for call in confirmed}
        self._last_reply = exchange.reply

    def _follow(self, message: Message) -> None:
        if Move.RESTART in message.moves:
            self._wishes.clear()
            self._focus.clear()
        self._topic = name = message.domain or self._topic
        catalogue, wishes = self._readers[name].catalogue, self._wishes[name]
        self._said += message.values.items()
        self._said += [(act.slots[0], value) for act in message.acts for value in act.mentions]
        if not message.values.keys().isdisjoint(catalogue.search):
            wishes.pop(catalogue.key or "", None)
        wishes |= {slot: value for slot, value in message.values.items() if slot in catalogue.domain.columns}
        if catalogue.key in message.values:
            self._focus[name] = self._readers[name].named(message.values[catalogue.key])
        elif catalogue.key and Move.BOOK in message.moves:
            self._said += [(catalogue.key, row[catalogue.key]) for row in self._focus[name][:1]]

    def _spoken(self) -> list[str]:
        spoken = [value for _, value in self._said if value != DONTCARE]
        for call in self._calls:
            spoken += [*call.booking.values.values(), *call.outcome.results.values(), call.outcome.reference or ""]
        return spoken

    def _read(self, exchange: Exchange) -> tuple[Reader, Reading]:
        """A reply is about the user's domain, unless it books, names a row or speaks of things in another alone."""
        topic = next((call.booking.domain for call in exchange.calls), self._topic)
        own = self._readers[topic].read(exchange.reply, self._spoken())
        if not exchange.calls and not _is_about(topic, own, exchange.reply):
            free = " ".join(each.frame for each in own.sentences)
            for name, reader in self._readers.items():
                if name != topic and _is_about(name, reader.read(free), free):
                    return reader, reader.read(exchange.reply, self._spoken())
        return self._readers[topic], own

    def _fault(self, sentence: Sentence, scene: Scene, search: Mapping[str, str]) -> tuple[Cause, str] | None:
        reader, name = scene.reader, scene.reader.catalogue.name
        rows = self._focus[name]
        if sentence.rows and not sentence.is_of_a_past_booking:
            # Rows may share a name, and then it is the one that the user can have been shown.
            fitting = [row for row in sentence.rows if reader.fits(row, self._wishes[name])]
            rows = sorted(sentence.rows, key=lambda row: row not in fitting)
            self._focus[name] = rows
            self._named[name] |= {str(row): row for row in rows}
        if _PLACEHOLDER.search(sentence.frame):
            return Cause.PLACEHOLDER, "A placeholder was left in the reply."
        if reason := falsehood(sentence, rows, scene):
            return Cause.FALSE_CLAIM, reason
        if sentence.claim in COUNTING:
            shown = [row[str(reader.catalogue.domain.key)] for row in self._named[name].values()]
            if found := miscount(sentence, reader, search, self._wishes[name], self._said, shown):
                return found
        if sentence.claim is None and len(sentence.names) < 2:
            self._focus[name] = [row for row in rows if not of_row(sentence, row, scene)] or rows
        if sentence.names or sentence.claim not in COUNTING:
            for row in self._focus[name]:
                self._told[name, str(row)] |= sentence.tells(row, scene.message.acts)
        return None

    def _misdeeds(self, exchange: Exchange, before: Sequence[Call]) -> Iterator[tuple[Cause, str]]:
        held = standing(self._calls)
        for call in exchange.calls:
            booking = call.booking
            if any((each.action, each.booking.id) == (call.action, booking.id) for each in before):
                continue  # a retry
            needs_a_yes = self._readers[booking.domain].catalogue.domain.confirm or call.action == "cancel"
            if needs_a_yes and not self._is_agreed(call, exchange.said.message):
                reason = f"The back end was asked to {call.action} with no plain yes to a question that listed it."
                yield Cause.UNCONFIRMED_BOOKING, reason
            alike = [each for each in held.values() if (each.domain, each.row) == (booking.domain, booking.row)]
            if call.action == "book" and booking.id in held and len(alike) > 1:
                yield Cause.DOUBLE_BOOKING, "An earlier booking of the same thing still stands."

    def _is_agreed(self, call: Call, message: Message) -> bool:
        if message.values or message.asked or set(message.moves) - {Move.BOOK, Move.THANKS} != {Move.YES}:
            return False
        booking, reader = call.booking, self._readers[call.booking.domain]
        reading = reader.read(self._last_reply, self._spoken())
        question = reading.first(Claim.ASKS_TO_BOOK if call.action == "book" else Claim.ASKS_TO_CANCEL)
        if not question or (booking.row and reader.name(booking.row) not in question.names):
            return False
        return all(question.gives(slot, value) for slot, value in booking.values.items())

    def shortfalls(self, name: str, goal: Goal | None) -> Iterator[Fault]:
        """What is left of a domain's goal at the end, and what stands there unwanted."""
        reader = self._readers[name]
        held = [each for each in standing(self._calls).values() if each.domain == name]
        wanted = next((each for each in held if goal and _is_wanted(each, goal, reader)), None)
        for each in held:
            if each is not wanted:
                what = ", ".join((*filter(None, [reader.name(each.row or {})]), *each.values.values()))
                yield Fault(Cause.WRONG_BOOKING, f"A booking stands that the user does not want: {what}.")
        if goal is None:
            return
        fitting = [row for row in self._named[name].values() if reader.fits(row, goal.constraints)]
        rows = [row for row in fitting if not wanted or row == wanted.row]
        if reader.catalogue.has_table and not rows:
            yield Fault(Cause.NO_FITTING_ROW, f"No {words(name)} that fits the goal was named.")
            return
        untold = [[words(slot) for slot in goal.requests if slot not in self._told[name, str(row)]] for row in rows]
        if fewest := min(untold, key=len, default=[]):
            yield Fault(Cause.UNANSWERED_QUESTION, f"The user was not told the {' and the '.join(fewest)}.")
        if goal.booking and not held:
            yield Fault(Cause.MISSING_BOOKING, f"The {words(name)} was not booked.")
        elif wanted and wanted.id not in self._announced:
            yield Fault(Cause.MISSING_BOOKING, "The booking stands, but the user was not told so.")


def _is_about(name: str, reading: Reading, text: str) -> bool:
    counts = " ".join(text[slice(*each.span)] for each in reading.sentences if each.claim in COUNTING)
    return any(each.names for each in reading.sentences) or words(name) in counts.lower()


def _is_wanted(booking: Booking, goal: Goal, reader: Reader) -> bool:
    values, wanted = ({slot: plain(v) for slot, v in each.items()} for each in (booking.values, goal.booking))
    return bool(wanted) and values == wanted and (not booking.row or reader.fits(booking.row, goal.constraints))
