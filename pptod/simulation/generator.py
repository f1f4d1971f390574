"""Lets the agenda user and a rule clerk talk, and writes down what they say with every label."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from pptod.database import Database
from pptod.dialogue import Dialogue, Move, Turn
from pptod.schema import Schema
from pptod.simulation.acts import Message, Replies, Reply, Says, UserAct
from pptod.simulation.catalogue import Catalogue
from pptod.simulation.clerk import ASIDES, Clerk
from pptod.simulation.clerk_wording import with_reply
from pptod.simulation.free_clerk import FreeClerk
from pptod.simulation.free_wording import can_retell, with_retold_reply
from pptod.simulation.goals import draw_goal
from pptod.simulation.user import AgendaUser
from pptod.simulation.user_wording import Draft

_SECOND_DOMAIN = 0.35
_HELLO_ALONE = 0.05
_HELLO_FIRST = 0.2
_FREE_CLERK = 0.6  # the share of dialogues that teach tracking alone, with a clerk who speaks as people do
_FAREWELL = 0.35
_FAREWELLS = ((Says.THANKS,), (Says.THANKS, Says.BYE), (Says.BYE, Says.THANKS), (Says.BYE,))
_MOST_TURNS = 25  # a goal's turns; only a user whom no row can satisfy comes near


def generate_dialogues(schema: Schema, database: Database, count: int, seed: int) -> Iterator[Dialogue]:
    """`count` fully labelled dialogues. The first ones of a seed are the same whatever the count."""
    catalogues = {name: Catalogue(name, domain, database, timeless=True) for name, domain in schema.domains.items()}
    for number in range(count):
        rng = Random(f"{seed}-{number}")
        is_free = rng.random() < _FREE_CLERK
        clerk = FreeClerk(schema, database, rng, catalogues) if is_free else Clerk(schema, database, rng)
        conversation = _Conversation(schema, clerk, rng)
        topics = rng.sample(
            list(catalogues.values()), 2 if len(catalogues) > 1 and rng.random() < _SECOND_DOMAIN else 1
        )
        yield Dialogue(f"generated-{seed}-{number}", conversation.hold(topics))


class _Conversation:
    def __init__(self, schema: Schema, clerk: Clerk, rng: Random) -> None:
        self._schema = schema
        self._clerk = clerk
        self._proposed: dict[str, str] = {}  # the last reply's words for the values that it proposed
        self._rng = rng
        self._turns: list[Turn] = []

    def hold(self, topics: Sequence[Catalogue]) -> tuple[Turn, ...]:
        if self._rng.random() < _HELLO_ALONE:
            self._exchange(Message("", (UserAct(Says.HELLO),)), topics[0])
        for catalogue in topics:
            self._pursue(catalogue)
            if self._turns[-1].moves == (Move.HUMAN,) or self._turns[-1].reply is None:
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
        draft = Draft(catalogue, len(self._schema.domains) == 1, self._rng)
        text = draft.write(message)
        is_agreed = message.has(Says.AGREE) or message.has(Says.CONFIRM)
        turn = Turn(
            user=text,
            domain=self._clerk.active,
            state=self._clerk.state,
            said=self._proposed if is_agreed else draft.said(message.values),
            asked=message.asked,
            moves=message.moves,
        )
        if isinstance(self._clerk, FreeClerk) and can_retell(reply):
            turn, self._proposed = with_retold_reply(turn, reply, catalogue, self._rng)
        elif reply.name != Replies.AFTERWARDS:
            turn = with_reply(turn, reply, catalogue, self._schema)
        self._turns.append(turn)
        return reply
