"""The agenda user, whom `simulate` seats by default."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from random import Random

from pptod.dialogue import Goal
from pptod.simulation.acts import Message, Says, UserAct
from pptod.simulation.live.errand import Errand
from pptod.simulation.live.reading import Reading
from pptod.simulation.live.real_wordings import RealWordings
from pptod.simulation.live.sentences import Claim
from pptod.simulation.live.simulator import Readers, utter
from pptod.simulation.live.transcript import Utterance

_MOST_TURNS = 20  # for one goal
_HELLO = 0.1
_FAREWELL = 0.4
_REDRAWS = 20
_BOOKS = re.compile(r"\b(?:book|reserve)\b", re.IGNORECASE)


class Agenda:
    """The simulator of rule users. They speak in `wordings` where they can."""

    def __init__(self, readers: Readers, wordings: RealWordings | None = None) -> None:
        self.domains = tuple(readers)
        self._readers = readers
        self._wordings = wordings

    def seat(self, goals: Mapping[str, Goal], rng: Random) -> RuleUser:
        return RuleUser(self._readers, self._wordings, goals, rng)

    def speak(self, users: Sequence[RuleUser], replies: Sequence[str]) -> list[Utterance | None]:
        return [user.speak(reply) for user, reply in zip(users, replies, strict=True)]


class RuleUser:
    """Pursues its goals one after the other, and knows of the assistant only what its replies say."""

    def __init__(self, readers: Readers, wordings: RealWordings | None, goals: Mapping[str, Goal], rng: Random) -> None:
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
        drafts = (utter(message, self._readers, self._rng) for _ in range(_REDRAWS))
        first = next(drafts)
        return next((each for each in chain([first], drafts) if not _BOOKS.search(each.text)), first)

    def _word(self, message: Message, name: str) -> Utterance:
        text = self._wordings and self._wordings.word(message.acts[-1], self._readers[name].catalogue, self._rng)
        return Utterance(text, message, is_real=True) if text else utter(message, self._readers, self._rng, name)
