"""Lets the agent talk to any simulator's users, in text and all at once, and keeps the reward of each turn."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from random import Random
from statistics import fmean
from typing import Any

from pptod.baselines.simulators import acts
from pptod.baselines.simulators.acts import Items
from pptod.baselines.simulators.agent import Agent, Desk
from pptod.baselines.simulators.mishearing import misheard
from pptod.baselines.simulators.policy import Manner
from pptod.baselines.simulators.replies import word_reply
from pptod.baselines.simulators.topic import KnownTable, Topic
from pptod.baselines.simulators.users import MOST_TURNS, sayable
from pptod.dialogue import Goal, Row
from pptod.simulation.acts import Says
from pptod.simulation.goals import draw_goal
from pptod.simulation.live import Simulator, Transcript, Utterance
from pptod.simulation.live.faults import SUCCESS_REWARD, TURN_COST
from pptod.simulation.live.judge import judge
from pptod.simulation.live.transcript import Exchange

_REMEMBERED = 50_000


@dataclass
class Bout:
    """One conversation."""

    user: Any
    desk: Desk
    first_goal: Goal
    noise: Random
    exchanges: list[Exchange] = field(default_factory=list)
    told: dict[tuple[tuple[str, str], ...], set[str]] = field(default_factory=lambda: defaultdict(set))  # by row
    score: float = 0.0  # the share of the goal that is met
    rewards: list[float] = field(default_factory=list)  # of each exchange, for both sides

    @property
    def goal(self) -> Goal:
        return next(iter(self.user.goals.values()))


class Arena:
    def __init__(self, agent: Agent, table: KnownTable, mishearing: float) -> None:
        self.mishearing = mishearing
        self.readers = {table.catalogue.name: table}
        self._agent = agent
        self._table = table
        self._word = lru_cache(_REMEMBERED)(partial(word_reply, domain=table.catalogue.domain))
        self._can_meet = lru_cache(_REMEMBERED)(lambda wishes: bool(wishes and table.matching(dict(wishes))))

    def play(self, users: Simulator[Any], goals: Sequence[Goal | None], manner: Manner, seed: object) -> list[Bout]:
        """In place of None, or of a goal that no row meets, one is drawn from the table as `pptod simulate` does.

        A conversation ends with the user's goodbye, so the agent cannot slip in a last answer after it.
        """
        bouts = [self._begin(users, goal, f"{seed}-{number}") for number, goal in enumerate(goals)]
        running = bouts
        for _ in range(MOST_TURNS):
            replies = [bout.exchanges[-1].reply if bout.exchanges else "" for bout in running]
            spoken = zip(running, users.speak([bout.user for bout in running], replies), strict=True)
            going = [(bout, said) for bout, said in spoken if said and not said.message.has(Says.BYE)]
            if not going:
                break
            running = [bout for bout, _ in going]
            texts = [misheard(said, self.mishearing, self._table.catalogue, bout.noise) for bout, said in going]
            answers = self._agent.reply([bout.desk for bout in running], texts, manner)
            for (bout, said), items in zip(going, answers, strict=True):
                self._record(bout, said, items)
        return bouts

    def figures(self, bouts: Sequence[Bout]) -> dict[str, float]:
        """Success is the verdict of the judge of `pptod simulate`, who reads only the text."""
        transcripts = (Transcript(number, each.user.goals, tuple(each.exchanges)) for number, each in enumerate(bouts))
        verdicts = [judge(each, self.readers) for each in transcripts]
        figures = {
            "success": 100 * fmean(each.is_success for each in verdicts),
            "reward": fmean(each.reward for each in verdicts),
            "mean_turns": fmean(len(each.exchanges) for each in bouts),
            "goal_changes": 100 * fmean(each.goal != each.first_goal for each in bouts),
        }
        return {name: round(value, 2) for name, value in figures.items()}

    def _begin(self, users: Simulator[Any], goal: Goal | None, seed: str) -> Bout:
        rng, catalogue = Random(f"arena-{seed}"), self._table.catalogue
        if goal is None or not self._can_meet(tuple(goal.constraints.items())):
            goal = sayable(draw_goal(catalogue, rng), self._table, Topic.of(catalogue))
        user = users.seat({catalogue.name: goal}, rng)
        return Bout(user, Desk(Random(f"desk-{seed}")), user.goals[catalogue.name], Random(f"noise-{seed}"))

    def _record(self, bout: Bout, said: Utterance, items: Items) -> None:
        bout.exchanges.append(Exchange(said, self._word(items)))
        if bout.desk.row and items[0].act == acts.OFFER:
            bout.told[tuple(bout.desk.row.items())] |= {each.slot for each in items if each.act == acts.INFORM}
        score = max((self._score(dict(row), told, bout.goal) for row, told in bout.told.items()), default=0.0)
        bout.rewards.append(SUCCESS_REWARD * (score - bout.score) - TURN_COST)
        bout.score = score

    def _score(self, row: Row, told: set[str], goal: Goal) -> float:
        """A row that fits is one part of a goal, and each answer about that row is another."""
        parts = 1 + len(told.intersection(goal.requests)) if self._table.fits(row, goal.constraints) else 0
        return parts / (1 + len(set(goal.requests)))
