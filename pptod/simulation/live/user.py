"""The users that `simulate` can seat, and the one it seats by default."""

import re
from collections.abc import Callable, Mapping
from itertools import chain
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
        self._heard = ""

    @property
    def goals(self) -> dict[str, Goal]:
        return {name: errand.goal for name, errand in self._errands.items()}

    def speak(self, reply: str) -> Utterance | None:
        is_repeated, self._heard = reply == self._heard, reply
        while self._open:
            name = self._open[0]
            errand = self._errands[name]
            reading = self._readers[name].read(reply if self._turns else "", errand.spoken)
            if reading.first(Claim.HANDOFF):
                break
            if self._turns < _MOST_TURNS and (act := errand.choose(reading)):
                act = self._wordings.narrowed(act, self._readers[name].catalogue) if self._wordings else act
                errand.say(act)
                self._turns += 1
                greets = not reply and not self._wordings and self._rng.random() < _HELLO
                message = Message(name, (UserAct(Says.HELLO), act) if greets else (act,))
                return self._answer(message, reading, is_repeated)
            del self._open[0]
            self._turns = 0
            if not self._open and self._rng.random() < _FAREWELL:
                return self._word(Message("", (UserAct(self._rng.choice((Says.THANKS, Says.BYE))),)), name)
        return None

    def _answer(self, message: Message, reading: Reading, is_repeated: bool) -> Utterance:
        if is_repeated and message.has(Says.CONFIRM):  # asked the same again, a person answers in a word
            return Utterance("Yes", message)
        if not reading.first(Claim.ASKS_TO_CANCEL):
            return self._word(message, message.domain)
        # "Yes, book it" is no answer to "Shall I cancel?", and a corpus's yes is always to a booking.
        drafts = (self._invent(message, message.domain) for _ in range(_REDRAWS))
        first = next(drafts)
        return next((each for each in chain([first], drafts) if not _BOOKS.search(each.text)), first)

    def _word(self, message: Message, name: str) -> Utterance:
        text = self._wordings and self._wordings.word(message.acts[-1], self._readers[name].catalogue, self._rng)
        return Utterance(text, message, is_real=True) if text else self._invent(message, name)

    def _invent(self, message: Message, name: str) -> Utterance:
        catalogue = self._readers[name].catalogue
        return Utterance(word_message(message, catalogue, len(self._readers) == 1, self._rng), message)
