"""Lets the agenda user and the rule clerk talk, and writes down what they say with every label."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from pptod.database import Database
from pptod.dialogue import Dialogue, Move, Turn
from pptod.schema import Schema
from pptod.simulation.acts import Message, Reply, Says, UserAct
from pptod.simulation.catalogue import Catalogue
from pptod.simulation.clerk import ASIDES, Clerk
from pptod.simulation.clerk_wording import with_reply
from pptod.simulation.goals import draw_goal
from pptod.simulation.user import AgendaUser
from pptod.simulation.user_wording import word_message

_SECOND_DOMAIN = 0.35
_HELLO_ALONE = 0.07
_HELLO_FIRST = 0.25
_FAREWELL = 0.4
_FAREWELLS = ((Says.THANKS,), (Says.THANKS,), (Says.THANKS, Says.BYE), (Says.BYE,))
_MOST_TURNS = 25  # a goal's turns; only a user whom no row can satisfy comes near


def generate_dialogues(schema: Schema, database: Database, count: int, seed: int) -> Iterator[Dialogue]:
    """`count` fully labelled dialogues. The first ones of a seed are the same whatever the count."""
    catalogues = [Catalogue(name, domain, database) for name, domain in schema.domains.items()]
    for number in range(count):
        rng = Random(f"{seed}-{number}")
        conversation = _Conversation(schema, database, rng)
        topics = rng.sample(catalogues, 2 if len(catalogues) > 1 and rng.random() < _SECOND_DOMAIN else 1)
        yield Dialogue(f"generated-{seed}-{number}", conversation.hold(topics))


class _Conversation:
    def __init__(self, schema: Schema, database: Database, rng: Random) -> None:
        self._schema = schema
        self._clerk = Clerk(schema, database, rng)
        self._rng = rng
        self._turns: list[Turn] = []

    def hold(self, topics: Sequence[Catalogue]) -> tuple[Turn, ...]:
        if self._rng.random() < _HELLO_ALONE:
            self._exchange(Message("", (UserAct(Says.HELLO),)), topics[0])
        for catalogue in topics:
            self._pursue(catalogue)
            if self._turns[-1].moves == (Move.HUMAN,):
                return tuple(self._turns)
        if self._rng.random() < _FAREWELL:
            self._exchange(Message("", tuple(map(UserAct, self._rng.choice(_FAREWELLS)))), topics[-1])
        return tuple(self._turns)

    def _pursue(self, catalogue: Catalogue) -> None:
        user = AgendaUser(catalogue, draw_goal(catalogue, self._rng), self._rng)
        for _ in range(_MOST_TURNS):
            if (message := user.speak()) is None:
                return
            if not self._turns and set(message.moves).isdisjoint(ASIDES) and self._rng.random() < _HELLO_FIRST:
                message = replace(message, acts=(UserAct(Says.HELLO), *message.acts))
            user.hear(self._exchange(message, catalogue))

    def _exchange(self, message: Message, catalogue: Catalogue) -> Reply:
        reply = self._clerk.respond(message)
        turn = Turn(
            user=word_message(message, catalogue, len(self._schema.domains) == 1, self._rng),
            domain=self._clerk.active,
            state=self._clerk.state,
            asked=message.asked,
            moves=message.moves,
        )
        self._turns.append(with_reply(turn, reply, catalogue, self._schema))
        return reply
