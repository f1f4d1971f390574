"""Joint optimisation (Liu and Lane 2017): an agent and a user learn from a corpus, and then from each other."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self

import torch
from pydantic import Field, PositiveInt, model_validator
from torch import Tensor, nn

from pptod.baselines.baseline import Assets, Data, Evaluation
from pptod.baselines.saved import load_baseline
from pptod.baselines.simulators.agent import Agent, AgentExample
from pptod.baselines.simulators.arena import Arena
from pptod.baselines.simulators.episodes import Episode, episodes_of, goal_changes
from pptod.baselines.simulators.joint_user import JointUser, UserExample
from pptod.baselines.simulators.model import UserModel, UserRecipe
from pptod.baselines.simulators.policy import Manner, Play
from pptod.baselines.simulators.topic import KnownTable, Topic
from pptod.baselines.simulators.users import Users
from pptod.baselines.users import AGENDA, choose_users
from pptod.corpora import Corpus
from pptod.database import Database
from pptod.dialogue import Dialogue, Goal
from pptod.errors import InputError
from pptod.simulation.live import Readers, Simulator
from pptod.simulation.live.faults import SUCCESS_REWARD
from pptod.training.course import Step
from pptod.training.recipe import Positive

OWN = "own"
_CURVE_POINTS = 20
_BEST = Manner(epsilon=0)  # an agent that is not learning makes its likeliest choice
_NATURAL = Manner(epsilon=1)  # a user who is not learning draws from the softmax
FROZEN = Manner(epsilon=1, is_practised=False)


class JointRecipe(UserRecipe):
    corpus_share: float = Field(0.6, ge=0, le=1, description="of the steps, spent on the corpus before practice begins")
    start: Path | None = Field(None, description="a joint-rl model to go on from, with practice alone")
    learners: Literal["both", "agent"] = Field("both", description="who learns from practice")
    user: str = Field(OWN, description=f"whom the agent practises with: {OWN}, {AGENDA} or a simulator's folder")
    practice_rate: Positive = Field(0.004, description="the learning rate at which practice begins")
    cycles: PositiveInt = Field(5, description="in each, the agent learns while the user is fixed, and then the user")
    epsilon: float = Field(
        0.8, gt=0, le=1, description="a learner's chance to draw from its softmax, not take the best"
    )
    mishearing: float = Field(0, ge=0, lt=1, description="the share of the user's values that the agent mishears")
    discount: float = Field(0.99, gt=0, le=1, description="of a reward, for each turn that it lies ahead")

    @model_validator(mode="after")
    def _has_a_start(self) -> Self:
        if not self.corpus_share and not self.start:
            raise ValueError("practice needs taught networks. Give a `corpus_share` above 0, or `start`")
        return self


@dataclass(frozen=True)
class JointExample:
    task: Goal
    turns: int
    taught: tuple[AgentExample, UserExample] | None


class JointRL(UserModel):
    Recipe = JointRecipe
    title = "Jointly optimised agent and user (Liu and Lane 2017)"
    selects_by = None

    def __init__(self, recipe: Any, database: Database, assets: Assets) -> None:
        super().__init__(recipe, database, assets)
        self.assets = assets
        self.agent = Agent(recipe, self.topic, self.table, assets)
        self.user = JointUser(recipe, self.topic, self.table, assets)
        self.arena = Arena(self.agent, self.table, recipe.mishearing)
        self.curve: Tensor  # the practice conversations that met their goal, and all, in each stretch of the practice
        self.register_buffer("curve", torch.zeros(_CURVE_POINTS, 2))
        self._stranger: Simulator[Any] | None = None
        self._corpus_share: float = 0 if recipe.start else recipe.corpus_share

    @classmethod
    def gather(cls, recipe: Any, data: Data) -> dict[str, Any]:
        if not recipe.start:
            return super().gather(recipe, data)
        start = _load(recipe.start)
        if start.database.schema.domains.keys() != data.database.schema.domains.keys():
            raise InputError(f"--start {recipe.start} was trained on other domains. Give the --data that it had.")
        if recipe.domain not in (None, start.topic.domain):
            raise InputError(f"--start {recipe.start} talks about {start.topic.domain!r}. Leave out --domain.")
        for key in ("hidden_size", "embedding_size"):
            if (size := getattr(start.recipe, key)) != getattr(recipe, key):
                raise InputError(f"--start {recipe.start} needs --{key.replace('_', '-')} {size}.")
        return dict(start.assets)

    @classmethod
    def gather_from(cls, episodes: Sequence[Episode], topic: Topic, table: KnownTable) -> dict[str, Any]:
        return (
            Agent.gather(episodes, topic, table) | JointUser.gather(episodes) | {"goal_changes": goal_changes(episodes)}
        )

    def initialise(self) -> None:
        if self.recipe.start:
            self.load_state_dict(_load(self.recipe.start).state_dict())
            self.curve.zero_()
        if self.recipe.user != OWN:
            self._stranger = self.simulator(self.recipe.user)

    def simulator(self, name: str) -> Simulator[Any]:
        """The agenda user, or a trained simulator by its folder, seated at the agent's table."""
        return choose_users(name, self.table.database, wordings=None, split="")(self.arena.readers)

    def users(self, readers: Readers) -> Users:
        return self._users(readers, _NATURAL, is_worded=False)

    def own_users(self, manner: Manner = _NATURAL) -> Users:
        return self._users(self.arena.readers, manner, is_worded=True)

    def _users(self, readers: Readers, manner: Manner, is_worded: bool) -> Users:
        answer = partial(self.user.answer, manner=manner, is_worded=is_worded)
        return Users(self.topic, readers, answer, self.assets["goal_changes"])

    def examples(self, data: Data) -> list[JointExample]:
        def taught(episode: Episode) -> tuple[AgentExample, UserExample]:
            return self.agent.example(episode, self.device), self.user.example(episode, self.device)

        return [
            JointExample(each.task, len(each.beats), taught(each) if self._corpus_share else None)
            for each in episodes_of(data.train, self.topic)
        ]

    def length(self, example: JointExample) -> float:
        return example.turns if example.taught else 0

    def rates(self, step: Step) -> Iterable[tuple[nn.Module, float]]:
        """Each phase's rate falls to nothing by its own end."""
        if step.progress >= self._corpus_share:
            return [(self, self.recipe.practice_rate * (1 - self._practised(step)))]
        falling = self.recipe.learning_rate * (1 - step.progress / self._corpus_share)
        return [(self, min(step.learning_rate, falling))]

    def _practised(self, step: Step) -> float:
        """The share of the practice that lies before the step."""
        return (step.progress - self._corpus_share) / (1 - self._corpus_share)

    def loss(self, examples: Sequence[JointExample], step: Step) -> Tensor:
        if step.progress < self._corpus_share:
            taught = [each.taught for each in examples if each.taught]
            return self.agent.loss([agent for agent, _ in taught]) + self.user.loss([user for _, user in taught])
        # Every other goal is drawn from the table, since a corpus's tasks are of a few patterns.
        goals = [None if place % 2 else each.task for place, each in enumerate(examples)]
        return self._practise(goals, self._practised(step))

    def _practise(self, goals: Sequence[Goal | None], progress: float) -> Tensor:
        """One side explores and learns from a batch of conversations, while the other is fixed."""
        recipe, exploring = self.recipe, Manner(self.recipe.epsilon)
        takes_turns = recipe.learners == "both" and self._stranger is None
        is_users_turn = takes_turns and int(2 * recipe.cycles * progress) % 2 == 1
        # An agent that met only its practised user would come to rely on that one's habits.
        partner = random.choice((_NATURAL, FROZEN))
        users = self._stranger or self.own_users(exploring if is_users_turn else partner)
        bouts = self.arena.play(users, goals, _BEST if is_users_turn else exploring, random.getrandbits(64))
        met = sum(bout.score == 1 for bout in bouts)
        self.curve[int(progress * _CURVE_POINTS)] += self.curve.new_tensor([met, len(bouts)])
        sides = [bout.user if is_users_turn else bout.desk for bout in bouts]
        plays = [
            Play(side.decisions, [each / SUCCESS_REWARD for each in bout.rewards])
            for side, bout in zip(sides, bouts, strict=True)
        ]
        if not any(play.decisions for play in plays):  # every user left at once
            return torch.zeros((), requires_grad=True)
        return (self.user if is_users_turn else self.agent).policy.practice_loss(plays, exploring, recipe.discount)

    def test(self, users: Simulator[Any], goals: Sequence[Goal | None], is_practised: bool = True) -> dict[str, float]:
        """The agent's figures against `users`, always with the same chances."""
        return self.arena.figures(self.arena.play(users, goals, Manner(0, is_practised), "test"))

    def learning_curve(self) -> list[float]:
        """The share of practice conversations, exploration and all, that met their goal in each stretch."""
        return [round(100 * met / held, 1) for met, held in self.curve.tolist() if held]

    def evaluate(self, corpus: Corpus, dialogues: Sequence[Dialogue]) -> Evaluation:
        """One conversation for the goal of each dialogue, between the pair after practice and before it."""
        goals = [each.task for each in self.episodes(corpus, dialogues)]
        frozen = self.own_users(FROZEN)
        pair = self.test(self.own_users(), goals)
        scores = {
            **{name: pair[name] for name in ("success", "reward", "mean_turns")},
            "success_with_frozen_user": self.test(frozen, goals)["success"],
            "success_before_practice": self.test(frozen, goals, is_practised=False)["success"],
        }
        return Evaluation({**scores, "dialogues": len(goals)})


def _load(folder: Path) -> JointRL:
    model: UserModel = load_baseline(folder, UserModel)
    if not isinstance(model, JointRL):
        raise InputError(f"--start {folder} has no agent. Give the --output of `pptod finetune --recipe joint-rl`.")
    return model
