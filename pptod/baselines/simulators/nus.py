"""The neural user simulator (Kreyssig et al. 2018), who speaks text and may change its goal."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from pydantic import Field

from pptod.baselines.baseline import Assets, Evaluation
from pptod.baselines.simulators import acts
from pptod.baselines.simulators.acts import Items
from pptod.baselines.simulators.encoder_decoder import EncoderDecoderUser
from pptod.baselines.simulators.episodes import Beat, Episode, goal_changes
from pptod.baselines.simulators.mind import Mind
from pptod.baselines.simulators.model import UserRecipe
from pptod.baselines.simulators.topic import KnownTable, Topic
from pptod.baselines.simulators.users import Answer, Seat, Users, sayable
from pptod.baselines.words import Vocabulary
from pptod.corpora import Corpus
from pptod.database import Database
from pptod.dialogue import PLACEHOLDER, Dialogue, Goal, Item
from pptod.simulation.live import Readers, Utterance
from pptod.training.recipe import Positive

LEAVE = "<leave>"
"""Ends a goodbye, so that no list of words has to tell when the user hangs up."""

_TOKEN = re.compile(r"\[[^\[\]]+\]|\w+(?:['’]\w+)*|[.,?!]")


class NusRecipe(UserRecipe):
    temperature: Positive = Field(0.7, description="at which words are drawn; lower is more regular and less varied")


class _Writers(Users):
    """They want only what they can put into words, which are the slots in `worded`."""

    def __init__(self, topic: Topic, readers: Readers, answer: Answer, detours: float, worded: Collection[str]) -> None:
        super().__init__(topic, readers, answer, detours)
        self._worded = replace(self._shared, constraints=tuple(x for x in self._shared.constraints if x in worded))

    def seat(self, goals: Mapping[str, Goal], rng: Random) -> Seat:
        name = self._topic.domain
        return super().seat({name: sayable(goals[name], self._reader, self._worded)}, rng)

    def speak(self, users: Sequence[Seat], replies: Sequence[str]) -> list[Utterance | None]:
        return [said and replace(said, is_partial=True) for said in super().speak(users, replies)]


class Nus(EncoderDecoderUser):
    Recipe = NusRecipe
    title = "NUS (Kreyssig et al. 2018)"
    selects_by = "word_probability"
    most_tokens = 40

    def __init__(self, recipe: Any, database: Database, assets: Assets) -> None:
        super().__init__(recipe, database, assets)
        self.goal_changes: float = assets["goal_changes"]

    @classmethod
    def gather_from(cls, episodes: Sequence[Episode], topic: Topic, table: KnownTable) -> dict[str, Any]:
        texts = (_tokens(beat) for episode in episodes for beat in episode.beats)
        tokens = list(dict.fromkeys((*Vocabulary.gather(texts, least=2), LEAVE)))
        return {"tokens": tokens, "goal_changes": goal_changes(episodes)}

    def context(self, mind: Mind) -> list[bool]:
        system = mind.system_acts() + mind.system_slots()
        return system + mind.request_status() + mind.inconsistency() + mind.constraints()

    def tokens(self, beat: Beat) -> Sequence[str]:
        return _tokens(beat)

    def unsayable(self, seat: Seat) -> Sequence[str]:
        lacking = [f"[{slot}]" for slot in self.topic.constraints if slot not in seat.mind.goal.constraints]
        return lacking if seat.turns else [*lacking, LEAVE]

    def users(self, readers: Readers) -> Users:
        worded = [slot for slot in self.topic.constraints if f"[{slot}]" in self.vocabulary.ids]
        return _Writers(self.topic, readers, self._answer, self.goal_changes, worded)

    def _answer(self, seats: Sequence[Seat]) -> list[tuple[Items, str | None]]:
        written = self.respond(seats, self.recipe.temperature)
        return [_lexicalised(tokens, seat) for tokens, seat in zip(written, seats, strict=True)]

    def evaluate(self, corpus: Corpus, dialogues: Sequence[Dialogue]) -> Evaluation:
        examples = [self.example(each) for each in self.episodes(corpus, dialogues)]
        turns = sum(bool(target) for each in examples for target in each.targets)
        perplexity = self.token_losses(examples).mean().exp().item()
        scores = {"perplexity": round(perplexity, 2), "word_probability": round(100 / perplexity, 2)}
        return Evaluation({**scores, "turns": turns, "oracles": ["goal", "acts"]})


def _tokens(beat: Beat) -> list[str]:
    template = acts.template_of(beat.text, beat.said) if beat.said else None
    tokens = [each if each.startswith("[") else each.lower() for each in _TOKEN.findall(template or "")]
    return [*tokens, LEAVE] if tokens and Item(acts.BYE) in beat.said else tokens


def _lexicalised(tokens: Sequence[str], seat: Seat) -> tuple[Items, str | None]:
    """Of what the words mean, only their values and a goodbye are known."""
    wanted = seat.mind.goal.constraints
    template = re.sub(r" (?=[.,?!])", "", " ".join(each for each in tokens if each != LEAVE))
    items = [Item(acts.INFORM, slot, wanted[slot]) for slot in dict.fromkeys(PLACEHOLDER.findall(template))]
    items += [Item(acts.BYE)] if LEAVE in tokens else []
    return tuple(items), PLACEHOLDER.sub(lambda found: wanted[found[1]], template) or None
