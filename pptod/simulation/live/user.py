"""The users that `simulate` can seat, and the one it seats by default."""

import re
from collections.abc import Callable, Mapping
from random import Random
from typing import Protocol

from pptod.dialogue import Goal
from pptod.simulation.acts import Message, Says, UserAct
from pptod.simulation.live.errand import Errand
from pptod.simulation.live.reading import Reader, Reading
from pptod.simulation.live.real_wordings import RealWordings
from pptod.simulation.live.sentences import Claim
from pptod.simulation.live.transcript import Utterance
from pptod.simulation.user_wording import word_message

_MOST_TURNS = 20  # for one goal
_HELLO = 0.1
_FAREWELL = 0.4
_REDRAWS = 20
_BOOKS = re.compile(r"\b(?:book|reserve)\b", re.IGNORECASE)


class User(Protocol):
    @property
    def goals(self) -> Mapping[str, Goal]:
        """By domain. A user may change them; the judge reads them when the conversation is over."""

    def speak(self, reply: str) -> Utterance | None:
        """The answer to `reply`, which is empty at first. None ends the conversation."""


UserFactory = Callable[[Mapping[str, Goal], Random], User]


class RuleUser:
    """Pursues its goals one after the other, and knows of the assistant only what its replies say."""

    def __init__(
        self, readers: Mapping[str, Reader], wordings: RealWordings | None, goals: Mapping[str, Goal], rng: Random
    ) -> None:
        self._readers = readers
        self._wordings = wordings
        self._rng = rng
        self._errands = {name: Errand(readers[name], goal, rng) for name, goal in goals.items()}
        self._open = list(goals)
        self._turns = 0  # spent on the first open goal

    @property
    def goals(self) -> dict[str, Goal]:
        return {name: errand.goal for name, errand in self._errands.items()}

    def speak(self, reply: str) -> Utterance | None:
        while self._open:
            name = self._open[0]
            errand = self._errands[name]
            reading = self._readers[name].read(reply if self._turns else "", errand.spoken)
            if reading.first(Claim.HANDOFF):
                break
            if self._turns < _MOST_TURNS and (acts := errand.react(reading)):
                self._turns += 1
                greets = not reply and not self._wordings and self._rng.random() < _HELLO
                return self._answer(Message(name, (UserAct(Says.HELLO), *acts) if greets else acts), reading)
            del self._open[0]
            self._turns = 0
            if not self._open and self._rng.random() < _FAREWELL:
                return self._word(Message("", (UserAct(self._rng.choice((Says.THANKS, Says.BYE))),)), name)
        return None

    def _answer(self, message: Message, reading: Reading) -> Utterance:
        drafts = (self._word(message, message.domain) for _ in range(_REDRAWS))
        utterance = next(drafts)
        if reading.first(Claim.ASKS_TO_CANCEL) and _BOOKS.search(utterance.text):
            # "Yes, book it" is no answer to "Shall I cancel?"
            return next((each for each in drafts if not _BOOKS.search(each.text)), utterance)
        return utterance

    def _word(self, message: Message, name: str) -> Utterance:
        catalogue = self._readers[name].catalogue
        if self._wordings and (text := self._wordings.word(message, catalogue, self._rng)):
            return Utterance(text, message, is_real=True)
        return Utterance(word_message(message, catalogue, len(self._readers) == 1, self._rng), message)
