"""Liu and Lane's user: an LSTM over its goal, the agent's acts and its own, with a policy over whole messages."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import torch
from torch import Tensor, nn

from pptod.baselines.baseline import Assets
from pptod.baselines.layers import regroup
from pptod.baselines.ontology import UNKNOWN
from pptod.baselines.simulators import acts
from pptod.baselines.simulators.acts import Items
from pptod.baselines.simulators.episodes import Episode
from pptod.baselines.simulators.mind import Mind, relived
from pptod.baselines.simulators.model import advance, flag_lstm
from pptod.baselines.simulators.policy import Manner, Policy
from pptod.baselines.simulators.topic import KnownTable, Topic
from pptod.baselines.simulators.users import Seat
from pptod.dialogue import DONTCARE, PLACEHOLDER, Goal

_MOST_MESSAGES = 48
_MOST_WORDINGS = 30  # of one message


@dataclass(frozen=True)
class UserExample:
    contexts: Tensor  # (turns, features)
    allowed: Tensor  # (turns, messages)
    labels: Tensor  # (turns, 1)


class JointUser(nn.Module):
    def __init__(self, recipe: Any, topic: Topic, table: KnownTable, assets: Assets) -> None:
        super().__init__()
        self.messages = [tuple(each) for each in assets["messages"]]
        self._wordings: dict[str, dict[str, int]] = assets["wordings"]
        self._topic, self._table = topic, table
        self._labels = acts.user_labels(topic)
        self._masks: dict[object, list[bool]] = {}
        features = len(self._context(Mind(topic, table, Goal({}))))
        self.memory = flag_lstm(features, recipe.hidden_size)
        self.policy = Policy(recipe.hidden_size + features, recipe.hidden_size, [len(self.messages)])

    @staticmethod
    def gather(episodes: Sequence[Episode]) -> dict[str, Any]:
        beats = [beat for episode in episodes for beat in episode.beats if beat.said]
        messages = [each for each, _ in Counter(acts.labels(beat.said) for beat in beats).most_common(_MOST_MESSAGES)]
        wordings: dict[str, Counter[str]] = defaultdict(Counter)
        for beat in beats:
            if acts.labels(beat.said) in messages and (template := acts.template_of(beat.text, beat.said)):
                wordings[_meaning(beat.said)][template] += 1
        common = {meaning: dict(each.most_common(_MOST_WORDINGS)) for meaning, each in wordings.items()}
        return {"messages": messages, "wordings": common}

    def _context(self, mind: Mind) -> list[bool]:
        said = set(map(acts.label, mind.last))
        heard = mind.system_acts() + mind.system_slots() + mind.answers()
        progress = mind.inconsistency() + mind.constraint_status() + mind.request_status()
        return mind.constraints() + mind.requests() + progress + heard + [each in said for each in self._labels]

    def _allowed(self, goal: Goal, shared: Topic) -> list[bool]:
        key = (tuple(goal.constraints), shared)
        if key not in self._masks:
            self._masks[key] = [all(acts.may_say(acts.bare(x), goal, shared) for x in each) for each in self.messages]
        return self._masks[key]

    def example(self, episode: Episode, device: torch.device) -> UserExample:
        contexts, masks, labels = [], [], []
        for mind, beat in relived(episode, self._topic, self._table):
            contexts.append(self._context(mind))
            masks.append(self._allowed(beat.goal, self._topic))
            index = self.messages.index(said) if (said := acts.labels(beat.said)) in self.messages else None
            labels.append([index if index is not None and masks[-1][index] else UNKNOWN])
        parts = torch.tensor(contexts, dtype=torch.float), torch.tensor(masks), torch.tensor(labels)
        return UserExample(*(each.to(device) for each in parts))

    def loss(self, examples: Sequence[UserExample]) -> Tensor:
        contexts = torch.cat([each.contexts for each in examples])
        grouped, mask = regroup(contexts, [len(each.labels) for each in examples])
        states = torch.cat([self.memory(grouped)[0][mask], contexts], -1)
        allowed, labels = torch.cat([each.allowed for each in examples]), torch.cat([each.labels for each in examples])
        return self.policy.imitation_loss(states, allowed, labels)

    @torch.no_grad()
    def answer(self, seats: Sequence[Seat], manner: Manner, is_worded: bool) -> list[tuple[Items, str | None]]:
        """`is_worded` takes the words from the corpus's templates, which are what the agent has learned to read."""
        contexts = next(self.parameters()).new_tensor([self._context(seat.mind) for seat in seats])
        states = torch.cat([advance(self.memory, contexts, seats), contexts], -1)
        allowed = torch.tensor([self._allowed(seat.mind.goal, seat.shared) for seat in seats], device=states.device)
        decisions = self.policy.decide(states, allowed, [seat.rng for seat in seats], manner)
        answers = []
        for seat, decision in zip(seats, decisions, strict=True):
            seat.decisions.append(decision)
            items = acts.filled(self.messages[int(decision.choices)], seat.mind.goal)
            answers.append((items, self._word(items, seat.rng) if is_worded else None))
        return answers

    def _word(self, items: Items, rng: Random) -> str | None:
        if not (wordings := self._wordings.get(_meaning(items))):
            return None
        [template] = rng.choices(list(wordings), list(wordings.values()))
        values = {each.slot: each.value for each in items if each.value}
        return PLACEHOLDER.sub(lambda found: values[found[1]], template)


def _meaning(items: Items) -> str:
    return ", ".join(sorted({acts.label(each) + " any" * (each.value == DONTCARE) for each in items}))
