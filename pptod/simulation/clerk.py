"""A clerk who follows the rules of a served turn, with a policy simple enough for a small model to learn quickly."""

from dataclasses import replace
from random import Random

from pptod.assistant.facts import after_booking
from pptod.booking import Booking, DryBackend, Outcome, booking_values, missing_slots
from pptod.database import Database
from pptod.dialogue import BookingStatus, Move, Row, State
from pptod.schema import Domain, Schema, SlotType
from pptod.simulation.acts import OFFERS, Message, Replies, Reply, Says

ASIDES = (Move.RESTART, Move.OFF_TOPIC, Move.HUMAN, Move.UNCLEAR)
_COURTESIES = {Says.BYE: Replies.BYE, Says.THANKS: Replies.WELCOME, Says.HELLO: Replies.GREET}
_ENOUGH_CONSTRAINTS = 2  # with fewer, and many matches, the clerk asks for one more
_REFUSED = 0.1  # the share of bookings that fail, where none is confirmed first


class Clerk:
    """Keeps the state of one dialogue. `rng` only plays the booking back end."""

    def __init__(self, schema: Schema, database: Database, rng: Random) -> None:
        self._schema = schema
        self._database = database
        self._rng = rng
        self._last = Reply(Replies.GREET)
        self._begin()

    def _begin(self) -> None:
        self._state: State = {}
        self._turn_to("")

    def _turn_to(self, domain: str) -> None:
        self.active = domain
        self._row: Row | None = None
        self._shown: set[str] = set()
        self._is_booking = False

    @property
    def state(self) -> State:
        return {name: dict(values) for name, values in self._state.items() if values}

    def respond(self, message: Message) -> Reply:
        if self._last.is_booked:
            self._state = after_booking(self._state, self.active, self._domain)
        self._last = self._reply(message)
        return self._last

    @property
    def _domain(self) -> Domain:
        return self._schema.domains[self.active]

    @property
    def _values(self) -> dict[str, str]:
        return self._state.setdefault(self.active, {})

    def _reply(self, message: Message) -> Reply:
        moves = message.moves
        if Move.RESTART in moves:
            self._begin()
        if any(move in ASIDES for move in moves):
            return self._with_lookup(Reply(Replies.ASIDE))
        if message.has(Says.CHANGE) or message.has(Says.CANCEL):
            self._values.update(message.values)
            return Reply(Replies.AFTERWARDS)
        if all(act.name in _COURTESIES for act in message.acts):
            return self._with_lookup(Reply(_COURTESIES[message.acts[-1].name]))
        if message.domain != self.active:
            self._turn_to(message.domain)
        self._track(message)
        return self._with_lookup(self._decide(message))

    def _with_lookup(self, reply: Reply) -> Reply:
        if not self.active or not self._database.has_table(self.active):
            return reply
        return replace(reply, matches=self._database.lookup(self.active, self._values).matches, row=self._row)

    def _track(self, message: Message) -> None:
        key, values = self._domain.key or "", message.values
        constraints = {slot: value for slot, value in values.items() if slot not in self._domain.book}
        if self._row is None or not self._database.fits(self.active, self._row, constraints):
            self._row = None
        if self._row is None or Move.ANOTHER in message.moves:
            self._values.pop(key, None)
            self._is_booking &= not self._database.has_table(self.active)
        if constraints:
            self._shown = set()
        self._values.update(values)
        if Move.BOOK in message.moves:
            self._is_booking = True
            if self._row and key in self._domain.tracked:
                self._values[key] = self._row[key]

    def _decide(self, message: Message) -> Reply:
        if message.has(Says.SELECT):
            return Reply(Replies.REQMORE)
        if message.moves == (Move.NO,) and not message.asked:
            is_asked = self._last.name == Replies.QUESTION
            return Reply(Replies.DECLINED, booking=self._last.booking) if is_asked else Reply(Replies.REQMORE)
        found = self._search(message) if self._database.has_table(self.active) else Reply(Replies.REQMORE)
        if found.name == Replies.NO_MATCH:
            return found
        if Move.NO in message.moves:
            self._is_booking = False
        if message.asked and (not self._is_booking or missing_slots(self._domain, self._values)):
            return Reply(Replies.INFORM, message.asked, names_row=bool(message.values))
        if self._is_booking:
            return self._book(message)
        return replace(found, invites=found.name in OFFERS and bool(self._domain.book))

    def _search(self, message: Message) -> Reply:
        """Puts a row on offer, unless none matches or too many do."""
        key, wants_another = self._domain.key or "", Move.ANOTHER in message.moves
        if self._row and wants_another:
            self._shown.add(self._row[key])
        lookup = self._database.lookup(self.active, self._values, exclude=self._shown, limit=1)
        if not lookup.rows:
            return Reply(Replies.NO_OTHER if lookup.matches else Replies.NO_MATCH)
        is_vague = lookup.matches > self._domain.count_buckets[1] and key not in self._values
        if is_vague and not self._row and not message.has(Says.SUGGEST) and (slot := self._narrowing_slot()):
            return Reply(Replies.REQUEST, (slot,))
        # A new bound reorders the rows, and the closest one leads.
        is_reordered = any(self._domain.slots[slot].match != "equal" for slot in message.values)
        if not self._row or wants_another or is_reordered:
            self._row = lookup.rows[0]
        if key in self._values:
            return Reply(Replies.NAMED_MATCH)
        if wants_another:
            return Reply(Replies.NEXT_MATCH)
        return Reply(Replies.ONLY_MATCH if lookup.matches == 1 else Replies.FIRST_MATCH)

    def _narrowing_slot(self) -> str | None:
        search = {name: slot for name, slot in self._domain.search.items() if name != self._domain.key}
        if len(search.keys() & self._values.keys()) >= _ENOUGH_CONSTRAINTS:
            return None
        unsaid = (name for name, slot in search.items() if name not in self._values and slot.type != SlotType.BOOLEAN)
        return next(unsaid, None)

    def _book(self, message: Message) -> Reply:
        domain = self._domain
        if missing := missing_slots(domain, self._values):
            return Reply(Replies.REQUEST, missing[:1])
        values = booking_values(domain, self._values)
        booking = Booking(id=self._rng.randbytes(8).hex(), domain=self.active, row=self._row, values=values)
        if domain.confirm and not (self._last.name == Replies.QUESTION and self._agrees(message)):
            return Reply(Replies.QUESTION, booking=booking)
        if not domain.confirm and self._rng.random() < _REFUSED:
            return Reply(Replies.NOBOOK, booking=booking, outcome=Outcome(status=BookingStatus.FAILED))
        self._is_booking = False
        outcome = DryBackend(self._schema).book(booking)
        return Reply(Replies.BOOKED if domain.confirm else Replies.BOOK, booking=booking, outcome=outcome)

    def _agrees(self, message: Message) -> bool:
        return message.moves == (Move.YES,) and not message.values and not message.asked
