"""A user who works through an agenda, and reacts to the clerk's replies on the way. It speaks in acts."""

from collections.abc import Mapping
from random import Random

from pptod.dialogue import DONTCARE, Goal
from pptod.schema import SlotType
from pptod.simulation.acts import Message, Replies, Reply, Says, UserAct
from pptod.simulation.catalogue import Catalogue
from pptod.simulation.goals import draw_unknown, draw_value

# How often a user leaves the goal aside, in any one turn.
_DIGRESSIONS = {Says.OFF_TOPIC: 0.035, Says.UNCLEAR: 0.03, Says.RESTART: 0.015, Says.HUMAN: 0.012}
_OFFERS = (Replies.ONLY_MATCH, Replies.FIRST_MATCH, Replies.NEXT_MATCH, Replies.NAMED_MATCH)

Acts = tuple[UserAct, ...]


class AgendaUser:
    """Pursues one goal. `speak` and `hear` alternate until `speak` returns nothing."""

    def __init__(self, catalogue: Catalogue, goal: Goal, rng: Random) -> None:
        self._catalogue = catalogue
        self._goal = goal
        self._rng = rng
        self._begin()

    def _begin(self) -> None:
        self._said: dict[str, str] = {}
        self._heard: Reply | None = None
        self._is_fresh = self._is_done = False
        self._booking = dict(self._goal.booking)
        self._agenda = [self._question(slot) for slot in self._goal.requests]
        if self._catalogue.rows and self._catalogue.key not in self._goal.constraints:
            for _ in range(self._rng.choice((0, 0, 0, 0, 1, 1, 1, 2))):
                self._agenda.insert(self._rng.randint(0, len(self._agenda)), UserAct(Says.ANOTHER))

    def speak(self) -> Message | None:
        if self._is_done:
            return None
        acts = self._leave() if self._is_satisfied() else self._digress() or self._react()
        message = Message(self._catalogue.name, acts)
        self._said |= message.values
        return message if acts else None

    def hear(self, reply: Reply) -> None:
        # After an aside the earlier reply still stands, but a bare answer to it would no longer be understood.
        self._is_fresh = reply.name != Replies.ASIDE
        if self._is_fresh:
            self._heard = reply
        if reply.name == Replies.NO_OTHER or (reply.name == Replies.ONLY_MATCH and self._chance(0.8)):
            self._agenda = [act for act in self._agenda if act.name != Says.ANOTHER]
        self._is_done |= reply.is_booked

    def _is_satisfied(self) -> bool:
        if self._heard is None or self._heard.name in (Replies.REQUEST, Replies.NO_MATCH):
            return False
        return not (self._agenda or self._booking or self._strays())

    def _is_invited_to_book(self) -> bool:
        was_offered = self._is_fresh and self._heard is not None and self._heard.name in _OFFERS
        return was_offered and bool(self._catalogue.domain.book)

    def _leave(self) -> Acts:
        self._is_done = True
        return (UserAct(Says.DECLINE),) if self._is_invited_to_book() and self._chance(0.4) else ()

    def _chance(self, probability: float) -> bool:
        return self._rng.random() < probability

    def _some(self, values: Mapping[str, str], probability: float) -> dict[str, str]:
        """Some of the values not yet said."""
        return {slot: value for slot, value in values.items() if slot not in self._said and self._chance(probability)}

    def _strays(self) -> list[str]:
        """The constraints that were said but are not the goal's."""
        return [
            slot
            for slot, value in self._said.items()
            if slot not in self._booking and value not in (self._goal.constraints.get(slot), DONTCARE)
        ]

    def _digress(self) -> Acts:
        match next((name for name, probability in _DIGRESSIONS.items() if self._chance(probability)), None):
            case Says.OFF_TOPIC:
                return (UserAct(Says.OFF_TOPIC),)
            case Says.HUMAN:
                self._is_done = True
                return (UserAct(Says.HUMAN),)
            case Says.RESTART if self._heard:
                self._begin()
                return (UserAct(Says.RESTART),)
            case Says.UNCLEAR if self._heard and self._catalogue.categories:
                slot = self._rng.choice(self._catalogue.categories)
                mentions = self._rng.sample(self._catalogue.attributes[slot].vocabulary, 2)
                return (UserAct(Says.UNCLEAR, slots=(slot,), mentions=tuple(mentions)),)
        return ()

    def _react(self) -> Acts:
        if self._heard is None:
            return self._open()
        match self._heard.name:
            case Replies.NO_MATCH:
                return self._mend()
            case Replies.REQUEST:
                return self._answer(self._heard.slots[0])
            case Replies.QUESTION if self._is_fresh:
                return self._decide()
            case Replies.DECLINED | Replies.NOBOOK:
                return (self._change(Says.CORRECT),)
        return self._mend() or self._refine() or self._next_on_agenda()

    def _open(self) -> Acts:
        catalogue, wanted = self._catalogue, self._goal.constraints
        if not catalogue.has_table:
            return (
                UserAct(Says.ORDER if self._booking else Says.SEARCH, {**wanted, **self._some(self._booking, 0.5)}),
            )
        if catalogue.key and self._chance(0.3 if catalogue.key in wanted else 0.03):
            draw = draw_unknown if self._chance(0.6) else draw_value
            return (UserAct(Says.NAME, {catalogue.key: draw(catalogue, catalogue.key, self._rng)}),)
        if catalogue.key in wanted:
            return self._name()

        values = self._some(wanted, 0.7)
        if catalogue.subject and self._chance(0.08):
            values[catalogue.subject] = draw_unknown(catalogue, catalogue.subject, self._rng)
        elif catalogue.search and self._chance(0.3):
            slot = self._rng.choice(catalogue.search)
            values[slot] = draw_value(catalogue, slot, self._rng)
        # The last value is kept back, since a complete booking would be put to the user at once.
        return (UserAct(Says.SEARCH, values | self._some(dict(list(self._booking.items())[:-1]), 0.1)),)

    def _name(self) -> Acts:
        name = self._goal.constraints
        if self._agenda and self._chance(0.5):
            question = self._agenda.pop(0)
            return (UserAct(question.name, name, question.slots, question.mentions),)
        if self._booking and not self._agenda and self._chance(0.7):
            return (UserAct(Says.BOOK, {**name, **self._some(self._booking, 0.5)}),)
        return (UserAct(Says.NAME, name),)

    def _mend(self) -> Acts:
        """Takes back a constraint that is not the goal's."""
        strays, wanted = self._strays(), self._goal.constraints
        if not strays:
            return ()
        slot = strays[-1]
        if slot == self._catalogue.key:
            del self._said[slot]
            return self._name() if slot in wanted else (UserAct(Says.SEARCH, wanted),)
        if slot in wanted and self._chance(0.8):
            return (UserAct(Says.CORRECT, {slot: wanted[slot]}, (slot,), (self._said[slot],)),)
        return (UserAct(Says.WAIVE, {slot: DONTCARE}),)

    def _refine(self) -> Acts:
        is_booking = not self._said.keys().isdisjoint(self._booking)
        values = {} if is_booking else self._some(self._goal.constraints, 0.5)
        return (UserAct(Says.INFORM, values),) if values else ()

    def _answer(self, slot: str) -> Acts:
        wanted = self._booking if slot in self._catalogue.domain.book else self._goal.constraints
        if slot not in wanted:
            others = self._some(wanted, 0.4)
            act = UserAct(Says.SHRUG if self._is_fresh and self._chance(0.7) else Says.WAIVE, {slot: DONTCARE})
            return (UserAct(Says.INFORM, others) if others else act,)
        values = {slot: wanted[slot]} | self._some(wanted, 0.25)
        return (UserAct(Says.ANSWER if self._is_fresh and len(values) == 1 else Says.INFORM, values),)

    def _decide(self) -> Acts:
        if self._chance(0.72):
            return (UserAct(Says.CONFIRM),)
        if self._chance(0.45):
            self._is_done = self._chance(0.5)
            return (UserAct(Says.DECLINE),)
        return (self._change(self._rng.choice((Says.AMEND, Says.AMEND, Says.CORRECT))),)

    def _change(self, name: Says) -> UserAct:
        slot = self._rng.choice(list(self._booking))
        old = self._booking[slot]
        others = (draw_value(self._catalogue, slot, self._rng) for _ in range(20))
        self._booking[slot] = next((value for value in others if value != old), old)
        if self._booking[slot] == old:
            return UserAct(Says.BOOK)
        return UserAct(name, {slot: self._booking[slot]}, (slot,), (old,))

    def _next_on_agenda(self) -> Acts:
        if not self._agenda:
            name = Says.ACCEPT if self._is_invited_to_book() and self._chance(0.65) else Says.BOOK
            return (UserAct(name, self._some(self._booking, 0.35 if name == Says.ACCEPT else 0.55)),)
        act = self._agenda.pop(0)
        if act.name == Says.ANOTHER and self._is_invited_to_book() and self._chance(0.2):
            return (UserAct(Says.DECLINE), act)
        if self._agenda and act.name == self._agenda[0].name == Says.ASK and self._chance(0.3):
            return (UserAct(Says.ASK, slots=act.slots + self._agenda.pop(0).slots),)
        return (UserAct(Says.THANKS), act) if self._chance(0.04) else (act,)

    def _question(self, slot: str) -> UserAct:
        if self._catalogue.domain.slots[slot].type == SlotType.BOOLEAN:
            return UserAct(Says.CHECK, slots=(slot,), mentions=("yes",))
        if slot in self._catalogue.categories and self._chance(0.3):
            return UserAct(Says.CHECK, slots=(slot,), mentions=(draw_value(self._catalogue, slot, self._rng),))
        return UserAct(Says.ASK, slots=(slot,))
