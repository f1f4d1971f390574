"""What the state trackers share: the records that they read, and how they are run and scored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import torch

from pptod.baselines.baseline import Assets, Baseline, Data, Evaluation
from pptod.baselines.ontology import Ontology
from pptod.corpora import Corpus
from pptod.database import Database
from pptod.dialogue import Dialogue, State
from pptod.errors import InputError
from pptod.scoring import Prediction, score

BATCH = 32  # dialogues, at inference


@dataclass(frozen=True)
class Exchange:
    """A user's message, with what the assistant said before it. The assistant's acts are labels, so none is here."""

    system: str
    user: str
    state: State | None = None  # the label: never there at inference, and not on every turn in training


Exchanges = Sequence[Exchange]


def exchanges(dialogue: Dialogue) -> list[Exchange]:
    before = [dialogue.opening, *(turn.reply for turn in dialogue.turns)]
    return [Exchange(system or "", turn.user, turn.state) for system, turn in zip(before, dialogue.turns, strict=False)]


def previous_states(dialogue: Dialogue) -> list[State | None]:
    """The labelled state that each turn met."""
    before: list[State | None] = [{}, *(turn.state for turn in dialogue.turns)]
    pairs = zip(before, dialogue.turns, strict=False)
    return [state if turn.previous is None else turn.previous for state, turn in pairs]


def by_dialogue[Item](turns: Iterable[Item], dialogues: Sequence[Exchanges]) -> list[list[Item]]:
    """Splits up what there is for each turn of all these dialogues."""
    remaining = iter(turns)
    return [list(islice(remaining, len(dialogue))) for dialogue in dialogues]


class Tracker(Baseline):
    """A method overrides `predict` if it reads a dialogue in one pass, or `follow` if it reads a turn at a time."""

    role = "tracker"
    labels = "states"
    selects_by = "joint_goal_accuracy"

    def __init__(self, recipe: Any, database: Database, assets: Assets) -> None:
        super().__init__(recipe, database, assets)
        self.ontology = Ontology.from_json(assets["ontology"])

    @property
    def tracked(self) -> Sequence[tuple[str, str]]:
        """The slots that it can fill. Its schema may have more, which no train label spoke of."""
        return self.ontology.slots

    @classmethod
    def learns_from(cls, dialogue: Dialogue) -> bool:
        return any(turn.state for turn in dialogue.turns)

    @classmethod
    def gather(cls, recipe: Any, data: Data) -> dict[str, Any]:
        ontology = cls.ontology_of(recipe, data)
        if not ontology.slots:
            raise InputError("No training dialogue with a state is left. Give more --data, or a larger --fraction.")
        return {"ontology": ontology.as_json()}

    @classmethod
    def ontology_of(cls, recipe: Any, data: Data) -> Ontology:
        return Ontology.gather(data)

    def predict(self, dialogues: Sequence[Exchanges]) -> list[list[State]]:
        """The state after every turn of each dialogue."""
        states: list[list[State]] = [[{}] for _ in dialogues]
        for end in range(1, max(map(len, dialogues)) + 1):
            going = [index for index, dialogue in enumerate(dialogues) if len(dialogue) >= end]
            found = self.follow([dialogues[index][:end] for index in going], [states[index][-1] for index in going])
            for index, state in zip(going, found, strict=True):
                states[index].append(state)
        return [each[1:] for each in states]

    def follow(self, dialogues: Sequence[Exchanges], previous: Sequence[State]) -> list[State]:
        """The state after the last turn of each dialogue. `previous` is the tracker's own of the turn before."""
        return [states[-1] for states in self.predict(dialogues)]

    @torch.no_grad()
    def track(self, histories: Sequence[Sequence[str]], previous: Sequence[State]) -> list[State]:
        """For the assistant, whose histories alternate and end with the user's message."""
        padded = [["", *history][len(history) % 2 == 0 :] for history in histories]
        return self.follow([list(map(Exchange, each[::2], each[1::2], strict=True)) for each in padded], previous)

    @torch.no_grad()
    def states(self, dialogues: Iterable[Dialogue]) -> dict[str, list[State]]:
        """By dialogue id, in batches of like length. The labels are taken out first."""
        ordered = sorted((each for each in dialogues if each.turns), key=lambda dialogue: len(dialogue.turns))
        states: dict[str, list[State]] = {}
        for start in range(0, len(ordered), BATCH):
            batch = ordered[start : start + BATCH]
            found = self.predict([[replace(turn, state=None) for turn in exchanges(each)] for each in batch])
            states.update(zip((each.id for each in batch), found, strict=True))
        return states

    def evaluate(self, corpus: Corpus, dialogues: Sequence[Dialogue]) -> Evaluation:
        states = self.states(dialogues)
        predictions = {each.id: [Prediction(state=state) for state in states.get(each.id, ())] for each in dialogues}
        return Evaluation(score(predictions, corpus, dialogues), predictions)
