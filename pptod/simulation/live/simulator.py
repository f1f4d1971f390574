"""What a kind of simulated user must offer. Goals, the back end and the judge are the same for all kinds."""

from collections.abc import Callable, Collection, Mapping, Sequence
from random import Random
from typing import Any, Protocol

from pptod.dialogue import Goal
from pptod.simulation.acts import Message
from pptod.simulation.live.reading import Reader
from pptod.simulation.live.transcript import Utterance
from pptod.simulation.user_wording import word_message

Readers = Mapping[str, Reader]
"""By domain, for every domain of the assistant's schema."""


class User(Protocol):
    """One conversation's user, with all that it remembers."""

    @property
    def goals(self) -> Mapping[str, Goal]:
        """By domain. A user may change them; the judge reads them when the conversation is over."""


class Simulator[U: User](Protocol):
    """Keeps no conversation. What a user says depends on its own goals, replies and `rng`, and not on its batch."""

    @property
    def domains(self) -> Collection[str]:
        """Those of the assistant's domains in which its users can pursue a goal."""

    def seat(self, goals: Mapping[str, Goal], rng: Random) -> U:
        """A user who pursues `goals` in their order, and takes every chance from `rng`."""

    def speak(self, users: Sequence[U], replies: Sequence[str]) -> Sequence[Utterance | None]:
        """Each user's answer to its reply, which is empty at first. None ends that conversation."""


MakeSimulator = Callable[[Readers], Simulator[Any]]


def utter(message: Message, readers: Readers, rng: Random, domain: str | None = None) -> Utterance:
    """Acts in the generator's words. `domain` is needed where the message has none, as with a goodbye."""
    catalogue = readers[domain or message.domain].catalogue
    return Utterance(word_message(message, catalogue, len(readers) == 1, rng), message)
