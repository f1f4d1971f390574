"""A user who works through an agenda, and reacts to the clerk's replies on the way. It speaks in acts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from pptod.dialogue import DONTCARE, Goal
from pptod.schema import SlotType
from pptod.simulation.acts import OFFERS, Message, Replies, Reply, Says, UserAct
from pptod.simulation.catalogue import Catalogue
from pptod.simulation.goals import draw_unknown, draw_value

# How often a user leaves the goal aside, in any one turn.
_DIGRESSIONS = {Says.OFF_TOPIC: 0.02, Says.UNCLEAR: 0.02, Says.RESTART: 0.008, Says.HUMAN: 0.008}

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
        self._is_fresh = self._is_done = self._is_booked = False
        self._booking = dict(self._goal.booking)
        self._agenda = [self._question(slot) for slot in self._goal.requests]
        if self._catalogue.rows and self._catalogue.key not in self._goal.constraints:
            for _ in range(self._rng.choice((0, 0, 0, 0, 0, 1, 1))):
                self._agenda.insert(self._rng.randint(0, len(self._agenda)), UserAct(Says.ANOTHER))

    def speak(self) -> Message | None:
        if self._is_done:
            return None
        if self._is_booked:
            acts = self._follow_up()
        else:
            acts = self._leave() if self._is_satisfied() else self._digress() or self._react()
        message = Message(self._catalogue.name, acts)
        # To name the row on offer is no new wish.
        self._said |= {
            slot: value for slot, value in message.values.items() if (slot, value) not in self._offer().items()
        }
        return message if acts else None

    def hear(self, reply: Reply) -> None:
        # After an aside the earlier reply still stands, but a bare answer to it would no longer be understood.
        self._is_fresh = reply.name != Replies.ASIDE
        if self._is_fresh:
            self._heard = reply
        if reply.name == Replies.NO_OTHER or (reply.name == Replies.ONLY_MATCH and self._chance(0.8)):
            self._agenda = [act for act in self._agenda if act.name != Says.ANOTHER]
        self._is_booked |= reply.is_booked

    def _is_satisfied(self) -> bool:
        if self._heard is None or self._heard.name in (Replies.REQUEST, Replies.NO_MATCH):
            return False
        return not (self._agenda or self._booking or self._strays())

    def _is_invited_to_book(self) -> bool:
        return self._is_fresh and self._heard is not None and self._heard.invites

    def _offer(self) -> dict[str, str]:
        """The name of the row on offer, as a state would hold it."""
        key, row = self._catalogue.key, self._heard and self._heard.row
        return {key: row[key]} if key and row and key not in self._goal.constraints else {}

    def _select(self) -> Acts:
        was_offered = self._is_fresh and self._heard is not None and self._heard.name in (*OFFERS, Replies.INFORM)
        is_apt = was_offered and self._offer() and not self._is_invited_to_book() and self._chance(0.45)
        return (UserAct(Says.SELECT, self._offer()),) if is_apt else ()

    def _leave(self) -> Acts:
        if acts := self._select():
            return acts
        self._is_done = True
        return (UserAct(Says.DECLINE),) if self._is_invited_to_book() and self._chance(0.6) else ()

    def _follow_up(self) -> Acts:
        self._is_done = True
        if self._chance(0.15):
            return (self._change(Says.CHANGE),)
        if self._chance(0.12):
            return (UserAct(Says.CANCEL),)
        return self._idle_question(0.15)

    def _idle_question(self, probability: float) -> Acts:
        askable = self._catalogue.askable
        is_apt = askable and self._heard is not None and self._heard.row and self._chance(probability)
        return (self._question(self._rng.choice(askable)),) if is_apt else ()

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
            if slot not in self._catalogue.domain.book and value not in (self._goal.constraints.get(slot), DONTCARE)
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
        if self._is_fresh and self._heard.proposal:
            return self._weigh(self._heard)
        match self._heard.name:
            case Replies.NO_MATCH:
                return self._mend()
            case Replies.REQUEST:
                return self._answer(self._heard.slots)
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
        if catalogue.key and self._chance(0.25 if catalogue.key in wanted else 0.02):
            draw = draw_unknown if self._chance(0.6) else draw_value
            return (UserAct(Says.NAME, {catalogue.key: draw(catalogue, catalogue.key, self._rng)}),)
        if catalogue.key in wanted and self._chance(0.85):
            return self._name()

        values = self._some({slot: value for slot, value in wanted.items() if slot != catalogue.key}, 0.6)
        if catalogue.unlisted and self._chance(0.15):
            slot = self._rng.choice(catalogue.unlisted)
            values[slot] = draw_unknown(catalogue, slot, self._rng)
        elif catalogue.search and self._chance(0.2):
            slot = self._rng.choice(catalogue.search)
            values[slot] = draw_value(catalogue, slot, self._rng)
        if self._chance(0.2):
            # One value is kept back, since a complete booking would be put to the user at once.
            passing = self._rng.sample(list(self._booking.items()), len(self._booking))[1:]
            values |= self._some(dict(passing), 0.7)
        return (UserAct(Says.SEARCH, values), *self._waive(values, 0.05))

    def _waive(self, besides: Mapping[str, str], probability: float) -> Acts:
        free = [
            slot for slot in self._catalogue.search if slot not in {**self._goal.constraints, **self._said, **besides}
        ]
        is_apt = free and self._chance(probability)
        return (UserAct(Says.WAIVE, {self._rng.choice(free): DONTCARE}),) if is_apt else ()

    def _name(self) -> Acts:
        name = self._goal.constraints
        if self._agenda and len(name) == 1 and self._chance(0.3):
            question = self._agenda.pop(0)
            return (UserAct(question.name, name, question.slots, question.mentions),)
        if self._booking and not self._agenda and self._chance(0.6):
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
        if slot in wanted and self._chance(0.85):
            others = self._some(self._search_wishes(), 0.15)
            return (UserAct(Says.CORRECT, {slot: wanted[slot], **others}, (slot,), (self._said[slot],)),)
        return (UserAct(Says.WAIVE, {slot: DONTCARE}),)

    def _search_wishes(self) -> dict[str, str]:
        return {slot: value for slot, value in self._goal.constraints.items() if slot != self._catalogue.key}

    def _refine(self) -> Acts:
        if self._catalogue.key in self._goal.constraints.keys() - self._said.keys():
            return self._name()
        is_booking = not self._said.keys().isdisjoint(self._booking)
        values = {} if is_booking else self._some(self._search_wishes(), 0.6)
        return (UserAct(Says.INFORM, values),) if values else ()

    def _answer(self, slots: Sequence[str]) -> Acts:
        is_booking = slots[0] in self._catalogue.domain.book
        if not is_booking and self._catalogue.key in self._goal.constraints:
            return self._name()
        wanted = self._booking if is_booking else self._search_wishes()
        values = {slot: wanted[slot] for slot in slots if slot in wanted} | self._some(wanted, 0.35)
        if values.keys() & set(slots):
            is_bare = self._is_fresh and [*values] == [*slots[:1]] == [*slots]
            return (UserAct(Says.ANSWER if is_bare else Says.INFORM, values),)
        rest = (UserAct(Says.INFORM, values),) if values else (UserAct(Says.SUGGEST),) if self._chance(0.4) else ()
        if self._catalogue.key in slots or (rest and self._chance(0.5)):
            return rest or (UserAct(Says.SUGGEST),)
        is_clear = self._is_fresh and len(slots) == 1 and self._chance(0.65)
        return (UserAct(Says.SHRUG if is_clear else Says.WAIVE, {slots[0]: DONTCARE}), *rest)

    def _weigh(self, reply: Reply) -> Acts:
        """Takes the clerk's proposal, or gives a value of one's own for one of its slots."""
        slot, wanted = self._rng.choice(list(reply.proposal)), {**self._goal.constraints, **self._booking}
        if self._chance(0.7) or wanted.get(slot) == reply.proposal[slot]:
            self._booking |= {each: value for each, value in reply.proposal.items() if each in self._booking}
            if reply.name == Replies.QUESTION:
                return (UserAct(Says.CONFIRM, reply.proposal), *self._idle_question(0.4))
            return (UserAct(Says.AGREE, reply.proposal),)
        if reply.name == Replies.NOBOOK:
            return (self._change(Says.CORRECT),)
        if slot in wanted and self._said.get(slot) != wanted[slot]:
            return (UserAct(Says.CORRECT, {slot: wanted[slot]}, (slot,), (reply.proposal[slot],)),)
        return self._mend() or (UserAct(Says.WAIVE, {slot: DONTCARE}),)

    def _decide(self) -> Acts:
        if self._chance(0.72):
            return (UserAct(Says.CONFIRM), *self._idle_question(0.15))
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
            return self._select() or self._ask_to_book()
        act = self._agenda.pop(0)
        while self._agenda and act.name == self._agenda[0].name == Says.ASK and self._chance(0.6):
            act = UserAct(Says.ASK, slots=act.slots + self._agenda.pop(0).slots)
        if self._is_invited_to_book() and self._chance(0.25):
            return (UserAct(Says.DECLINE), act)
        if act.name != Says.ANOTHER and self._chance(0.12):
            return (replace(act, values=self._offer()),)
        return (UserAct(Says.THANKS), act) if self._chance(0.04) else (act,)

    def _ask_to_book(self) -> Acts:
        values = self._some(self._booking, self._rng.choice((0, 0.5, 1, 1)))
        if self._is_invited_to_book() and self._chance(0.65):
            return (UserAct(Says.ACCEPT, values),)
        return (UserAct(Says.BOOK, (self._offer() if self._chance(0.2) else {}) | values),)

    def _question(self, slot: str) -> UserAct:
        if self._catalogue.domain.slots[slot].type == SlotType.BOOLEAN:
            return UserAct(Says.CHECK, slots=(slot,), mentions=("yes",))
        if slot in self._catalogue.categories and self._chance(0.3):
            return UserAct(Says.CHECK, slots=(slot,), mentions=(draw_value(self._catalogue, slot, self._rng),))
        return UserAct(Says.ASK, slots=(slot,))
