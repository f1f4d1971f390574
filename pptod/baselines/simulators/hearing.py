"""Turns the reading of a reply into system acts, as the corpus would have labelled them."""

from collections import defaultdict

from pptod.baselines.simulators import acts
from pptod.baselines.simulators.acts import Items
from pptod.baselines.simulators.mind import Mind
from pptod.baselines.simulators.topic import Topic
from pptod.dialogue import Item, Row
from pptod.simulation.live.reading import Reader, Reading
from pptod.simulation.live.sentences import Claim


class Hearing:
    """One user's. It knows the table, and so whether a row that is only named suits the goal."""

    def __init__(self, reader: Reader, topic: Topic) -> None:
        self._reader = reader
        self._topic = topic
        self._row: Row | None = None

    def acts(self, reply: str, mind: Mind) -> Items:
        if not reply:
            return (Item(acts.WELCOME),)
        reading = self._reader.read(reply, mind.said.values())
        if reading.first(Claim.NO_MATCH) and not any(each.rows for each in reading.sentences):
            self._row = None
            return acts.refusal_of(reading.search or mind.said)
        return (*self._offer(reading, mind), *self._questions(reading)) or (Item(acts.REQMORE),)

    def _offer(self, reading: Reading, mind: Mind) -> Items:
        before, told = self._row, set()
        is_spoken_of = bool(reading.first(Claim.NO_OTHER))
        for sentence in reading.sentences:
            if sentence.rows:
                # Rows may share a name, and then its other values tell them apart.
                misses = [(len(sentence.unborne([*row.items()])), row != before) for row in sentence.rows]
                self._row, is_spoken_of = sentence.rows[misses.index(min(misses))], True
            if self._row and sentence.claim != Claim.SEARCHED:
                told |= sentence.tells(self._row, ())
        if not self._row or not (is_spoken_of or told):
            return ()
        # A corpus's system describes a new row, and any row after a wish. That is how its users see a misfit.
        if self._row != before or any(each.act == acts.INFORM for each in mind.last):
            told |= mind.goal.constraints.keys()
        return acts.offer_of(self._row, sorted(told), self._topic)

    def _questions(self, reading: Reading) -> Items:
        proposed = defaultdict(list)
        for sentence in reading.sentences:
            if sentence.is_question and sentence.claim is None and not sentence.names:
                for mention in sentence.values:
                    for slot in (each for each in self._topic.constraints if each in mention.holders):
                        proposed[slot].append(mention.text)
        items = [
            Item(acts.EXPLICIT if len(values) == 1 else acts.SELECT, slot, value)
            for slot, values in proposed.items()
            for value in values
        ]
        asked = (slot for slot in reading.requested if slot in self._topic.constraints and slot not in proposed)
        return (*items, *(Item(acts.REQUEST, slot) for slot in asked))
