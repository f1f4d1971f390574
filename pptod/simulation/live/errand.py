"""What a sensible person does next about one goal, given the reply just read."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from random import Random

from pptod.dialogue import DONTCARE, Goal, Row
from pptod.schema import SlotType
from pptod.simulation.acts import Says, UserAct
from pptod.simulation.goals import draw_value
from pptod.simulation.live.reading import Reader, Reading
from pptod.simulation.live.sentences import Claim, Sentence

# How many users do each thing that their goal does not call for. None does one twice.
_WHIMS = {"slip": 0.15, "another": 0.2, "digress": 0.12, "amend": 0.12, "change": 0.1, "cancel": 0.1}
_PATIENCE = 3  # tries at one thing
_DRAWS = 20


class Errand:
    """The table stands in for a person's knowledge of the place: it tells whether a named row suits the goal."""

    def __init__(self, reader: Reader, goal: Goal, rng: Random) -> None:
        self.goal = goal
        self.spoken: list[str] = []  # every value said
        self._reader = reader
        self._catalogue = reader.catalogue
        self._rng = rng
        self._whims = {name for name, share in _WHIMS.items() if rng.random() < share}
        self._tries: Counter[str] = Counter()
        self._said: dict[str, str] = {}
        self._is_begun = False
        self._rows: tuple[Row, ...] = ()  # those that the last name may stand for
        self._answered: set[str] = set()  # of those rows
        self._last: tuple[UserAct, ...] = ()
        self._is_booked = False
        self._wrong: dict[str, str] = {}  # the values that the booking should have, and has not
        self._is_cancelling = False

    def choose(self, reading: Reading) -> UserAct | None:
        """None once the goal is met, or given up."""
        self._note(reading)
        return self._next(reading) if self._is_begun else self._open()

    def say(self, act: UserAct) -> None:
        """`act` is the chosen one, or a part of it."""
        self._last = (act,)
        self._said |= act.values
        self.spoken += act.values.values()
        self._tries.update(act.slots if act.name in (Says.ASK, Says.CHECK) else ())

    def _note(self, reading: Reading) -> None:
        if (heard := reading.search) and self._catalogue.key not in heard:
            # What the assistant says it looked for is all that got through.
            self._said = {slot: v for slot, v in self._said.items() if slot not in self._catalogue.search} | dict(heard)
        for sentence in reading.sentences:
            if sentence.rows and not sentence.is_of_a_past_booking:
                # Rows may share a name, and then its other values tell them apart.
                misses = [len(sentence.unborne([*row.items()])) for row in sentence.rows]
                rows = tuple(row for row, each in zip(sentence.rows, misses, strict=True) if each == min(misses))
                self._answered = self._answered if any(row in self._rows for row in rows) else set()
                self._rows = rows
            self._answered |= {slot for row in self._rows for slot in sentence.tells(row, self._last)}
            if sentence.claim == Claim.BOOKED and not sentence.is_of_a_past_booking:
                self._is_booked, self._wrong = True, self._misstated(sentence, is_complete=False)
                self._is_cancelling = not (self.goal.booking and self._fits())
            elif sentence.claim in (Claim.CANCELLED, Claim.NONE_TO_CANCEL):
                self._is_booked = self._is_cancelling = False

    def _next(self, reading: Reading) -> UserAct | None:
        if reading.first(Claim.ASKS_TO_CANCEL):
            return UserAct(Says.CONFIRM if self._is_cancelling else Says.DECLINE)
        if self._is_cancelling:
            return UserAct(Says.CANCEL) if self._may_try("cancel") else None
        if question := reading.first(Claim.ASKS_TO_BOOK):
            return self._decide(question, reading)
        is_idle = not (self._is_booked or reading.first(Claim.PENDING) or reading.first(Claim.REFUSED))
        if is_idle and self._chance(0.3) and self._takes("digress"):
            return UserAct(Says.OFF_TOPIC)
        if self._is_booked:
            return self._ask() or self._revise(reading)
        return self._search(reading) or self._ask() or self._book(reading)

    def _open(self) -> UserAct:
        self._is_begun = True
        wanted = self.goal.constraints
        if not self._catalogue.has_table:
            return UserAct(Says.ORDER, {**wanted, **self._some(self.goal.booking, 0.5)})
        if self._catalogue.key in wanted:
            return UserAct(Says.NAME, wanted)
        values = self._some(wanted, 0.7) or dict(list(wanted.items())[:1])
        if values and self._takes("slip"):
            slot = self._rng.choice(list(values))
            values[slot] = draw_value(self._catalogue, slot, self._rng)
        return UserAct(Says.SEARCH, values)

    def _search(self, reading: Reading) -> UserAct | None:
        """None once a row that suits the goal is on offer."""
        wanted = self.goal.constraints
        if slip := next((slot for slot in wanted if self._said.get(slot, wanted[slot]) != wanted[slot]), None):
            return UserAct(Says.CORRECT, {slip: wanted[slip]}, (slip,), (self._said[slip],))
        if not self._catalogue.has_table:
            return None
        if reading.first(Claim.NO_MATCH):
            self._rows = ()
            if stray := next((slot for slot in self._catalogue.search if slot in reading.search.keys() - wanted), None):
                return UserAct(Says.WAIVE, {stray: DONTCARE})
            return self._restate(wanted)
        if len(self._rows) > 1 and (unsaid := self._some(wanted, 1)):
            return UserAct(Says.INFORM, unsaid)
        if self._fits() and all(map(self._reader.is_over, self._rows)):
            return UserAct(Says.ANOTHER)
        if self._fits():
            is_free = self._catalogue.key not in wanted and not self._some(wanted, 1) and not self._tries["book"]
            return UserAct(Says.ANOTHER) if is_free and self._takes("another") else None
        if self._catalogue.key in wanted:
            return self._restate(wanted)
        slot = next((slot for slot in reading.requested if slot in self._catalogue.search), None)
        if slot and self._may_try(f"give {slot}"):
            return self._answer(slot)
        if unsaid := self._some(wanted, 1):
            return UserAct(Says.INFORM, unsaid)
        if self._rows:
            return self._restate({s: v for s, v in wanted.items() if not self._reader.fits(self._rows[0], {s: v})})
        if reading.first(Claim.COUNT) and self._may_try("suggest"):
            return UserAct(Says.SUGGEST)
        return self._restate(wanted)

    def _restate(self, values: Mapping[str, str]) -> UserAct:
        """Says it again in other words. Where that does not help, the assistant holds something never said."""
        self._tries["search"] += 1
        if self._tries["search"] % (_PATIENCE + 1) == _PATIENCE:
            self._is_begun, self._said, self._rows = False, {}, ()
            return UserAct(Says.RESTART)
        if self._catalogue.key in values:
            return UserAct(Says.NAME, values)
        return UserAct(Says.INFORM if self._rows and values else Says.SEARCH, values or self.goal.constraints)

    def _answer(self, slot: str) -> UserAct:
        wanted = self.goal.constraints
        if slot not in wanted and (slot in self._said or self._chance(0.5)):
            # Some make up their mind only when asked.
            rows = [row for row in self._reader.matching(wanted) if slot in row]
            if rows:
                self.goal = replace(self.goal, constraints={**wanted, slot: self._rng.choice(rows)[slot]})
        if slot not in self.goal.constraints:
            return UserAct(Says.SHRUG, {slot: DONTCARE})
        return UserAct(Says.INFORM if slot in self._said else Says.ANSWER, {slot: self.goal.constraints[slot]})

    def _ask(self) -> UserAct | None:
        slots = [each for each in self.goal.requests if each not in self._answered and self._tries[each] < _PATIENCE]
        if not slots:
            return None
        slot, types = slots[0], {self._catalogue.domain.slots[each].type for each in slots}
        if self._catalogue.domain.slots[slot].type == SlotType.BOOLEAN:
            act = UserAct(Says.CHECK, slots=(slot,), mentions=("yes",))
        elif slot in self._catalogue.categories and not self._tries[slot] and self._chance(0.3):
            act = UserAct(Says.CHECK, slots=(slot,), mentions=(draw_value(self._catalogue, slot, self._rng),))
        else:
            is_all = SlotType.BOOLEAN not in types and self._chance(0.4)
            act = UserAct(Says.ASK, slots=tuple(slots) if is_all else (slot,))
        return act

    def _book(self, reading: Reading) -> UserAct | None:
        wanted = self.goal.booking
        if not wanted:
            return None
        if reading.first(Claim.PENDING) and self._may_try("retry"):
            return UserAct(Says.CONFIRM if reading.sentences[-1].is_question else Says.BOOK)
        if refusal := reading.first(Claim.REFUSED):
            if wrong := self._misstated(refusal, is_complete=False):
                return UserAct(Says.INFORM, wrong)
            return self._change_mind(Says.CORRECT)
        self._tries["book"] += 1
        if self._tries["book"] == 1 and self._catalogue.has_table:
            return UserAct(Says.ACCEPT if reading.invites else Says.BOOK, self._some(wanted, 0.5))
        if requested := {slot: wanted[slot] for slot in reading.requested if slot in wanted}:
            is_bare = len(requested) == 1 and requested.keys().isdisjoint(self._said)
            return UserAct(Says.ANSWER if is_bare else Says.INFORM, requested)
        if unsaid := self._some(wanted, 1):
            return UserAct(Says.BOOK, unsaid)
        is_asked_again = self._last[-1].name == Says.BOOK
        return UserAct(Says.BOOK, wanted if is_asked_again else {})

    def _decide(self, question: Sentence, reading: Reading) -> UserAct | None:
        """Agrees only to exactly what is wanted."""
        is_second = self._is_booked and not question.is_of_a_change
        if not self.goal.booking or is_second:
            self._is_cancelling = is_second and bool(self._wrong)
            return UserAct(Says.DECLINE)
        if not self._fits():
            return self._search(reading)
        if wrong := self._misstated(question, is_complete=True):
            return UserAct(Says.INFORM, wrong)
        if not self._is_booked and (act := self._ask()):
            return act
        if not self._is_booked and self._takes("amend"):
            return self._change_mind(Says.AMEND)
        return UserAct(Says.CONFIRM)

    def _revise(self, reading: Reading) -> UserAct | None:
        """What is left to do about a booking that is made."""
        if self._wrong and reading.first(Claim.REFUSED):
            return self._change_mind(Says.CHANGE)
        if self._wrong and self._may_try("change"):
            slot = next(iter(self._wrong))
            return UserAct(Says.CHANGE, {slot: self._wrong[slot]}, (slot,))
        if not self._wrong and self._takes("change"):
            return self._change_mind(Says.CHANGE)
        if self._wrong or self._takes("cancel"):
            self._is_cancelling = True
            if not self._wrong:
                self.goal = replace(self.goal, booking={})
            return UserAct(Says.CANCEL)
        return None

    def _change_mind(self, name: Says) -> UserAct:
        """Another value for one of the booking's, if there is any."""
        wanted = self.goal.booking
        for slot in self._rng.choices(list(wanted), k=_DRAWS):
            if (value := draw_value(self._catalogue, slot, self._rng)) != wanted[slot]:
                self.goal = replace(self.goal, booking={**wanted, slot: value})
                self._wrong |= {slot: value} if self._is_booked else {}
                return UserAct(name, {slot: value}, (slot,), (wanted[slot],))
        return UserAct(Says.BOOK)

    def _misstated(self, sentence: Sentence, is_complete: bool) -> dict[str, str]:
        """The booking's values that a sentence gives otherwise or, if it should list them all, leaves out."""
        return {
            slot: value
            for slot, value in self.goal.booking.items()
            if not sentence.gives(slot, value) and (is_complete or sentence.speaks_of(slot))
        }

    def _fits(self) -> bool:
        return not self._catalogue.has_table or any(self._reader.fits(row, self.goal.constraints) for row in self._rows)

    def _some(self, values: Mapping[str, str], probability: float) -> dict[str, str]:
        """Some of the values not yet said."""
        return {slot: value for slot, value in values.items() if slot not in self._said and self._chance(probability)}

    def _chance(self, probability: float) -> bool:
        return self._rng.random() < probability

    def _takes(self, whim: str) -> bool:
        is_due = whim in self._whims
        self._whims.discard(whim)
        return is_due

    def _may_try(self, thing: str) -> bool:
        self._tries[f"[{thing}]"] += 1
        return self._tries[f"[{thing}]"] <= _PATIENCE
