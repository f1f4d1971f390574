"""A clerk with a person's habits: it asks for several things at once, proposes values, and may not offer to book.

No model learns to reply like it. Its dialogues teach a tracker to follow replies that are not its own.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from pptod.booking import missing_slots
from pptod.database import Database
from pptod.dialogue import Move
from pptod.schema import Schema, SlotType
from pptod.simulation.acts import OFFERS, Message, Replies, Reply
from pptod.simulation.catalogue import Catalogue
from pptod.simulation.clerk import Clerk
from pptod.simulation.goals import draw_value


class FreeClerk(Clerk):
    def __init__(self, schema: Schema, database: Database, rng: Random, catalogues: Mapping[str, Catalogue]) -> None:
        super().__init__(schema, database, rng)
        self._catalogues = catalogues

    def _decide(self, message: Message) -> Reply:
        reply, chance = super()._decide(message), self._rng.random()
        match reply.name:
            case Replies.REQUEST if reply.slots[0] in self._domain.book:
                return self._ask_for(missing_slots(self._domain, self._values), is_booking=True)
            case Replies.REQUEST:
                return self._ask_for(self._unsaid(), is_booking=False)
            case Replies.NO_MATCH if chance < 0.3:
                return replace(reply, proposal=self._propose(self._some(self._domain.search.keys() & self._values, 1)))
            case Replies.NOBOOK if chance < 0.5:
                return replace(reply, proposal=self._propose(self._some(self._domain.book.keys() & self._values, 1)))
        may_invite = reply.name in (*OFFERS, Replies.INFORM, Replies.REQMORE) and Move.NO not in message.moves
        is_likely = 0.8 if reply.name == Replies.REQMORE else 0.3
        return replace(reply, invites=may_invite and bool(self._domain.book and self._row) and chance < is_likely)

    def _narrowing_slot(self) -> str | None:
        is_curious = self._rng.random() < 0.9 - 0.15 * len(self._values)
        return next(iter(self._unsaid()), None) if is_curious else None

    def _agrees(self, message: Message) -> bool:
        return message.moves == (Move.YES,) and message.values == self._last.proposal

    def _unsaid(self) -> list[str]:
        return [slot for slot in self._catalogues[self.active].search if slot not in self._values]

    def _some(self, slots: Sequence[str] | set[str], most: int) -> tuple[str, ...]:
        return tuple(self._rng.sample(sorted(slots), min(most, len(slots))))

    def _ask_for(self, open_slots: Sequence[str], is_booking: bool) -> Reply:
        chance = self._rng.random()
        if is_booking and len(open_slots) <= 2 and chance < 0.4:
            proposal = self._propose(open_slots)
            if len(proposal) == len(open_slots):
                return Reply(Replies.QUESTION, proposal=proposal)
        slots = self._some(open_slots, self._rng.choice((1, 1, 1, 2, 2, 3)))
        if chance > 0.9 and (proposal := self._propose(slots[:1])):
            return Reply(Replies.REQUEST, slots[:1], proposal=proposal)
        return Reply(Replies.REQUEST, slots)

    def _propose(self, slots: Sequence[str]) -> dict[str, str]:
        """New values for those of `slots` that a clerk could guess: no name, and no yes or no."""
        catalogue = self._catalogues[self.active]
        guessable = (
            slot
            for slot in slots
            if (attribute := catalogue.attributes[slot]).slot.type != SlotType.BOOLEAN
            and (attribute.vocabulary or attribute.slot.type != SlotType.TEXT)
            and slot != self._domain.key
        )
        drawn = {slot: draw_value(catalogue, slot, self._rng) for slot in guessable}
        return {slot: value for slot, value in drawn.items() if value != self._values.get(slot)}
