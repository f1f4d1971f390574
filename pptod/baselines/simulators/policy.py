"""One side's choices in a conversation: taught by the corpus, and then improved by advantage actor-critic."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional

from pptod.baselines.layers import MASKED
from pptod.baselines.ontology import UNKNOWN
from pptod.baselines.simulators.model import draw

_FADING = 0.7  # the λ of generalised advantage estimation


@dataclass(frozen=True)
class Manner:
    """How a policy acts."""

    epsilon: float  # the chance of drawing from the softmax; otherwise it makes the likeliest choice
    is_practised: bool = True  # or else it acts as the corpus alone taught it


@dataclass(frozen=True)
class Decision:
    state: Tensor
    allowed: Tensor
    choices: Tensor  # one for each head


@dataclass(frozen=True)
class Play:
    """One side's part in one conversation."""

    decisions: Sequence[Decision]
    rewards: Sequence[float]


def perceptron(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.Tanh(), nn.Linear(hidden, outputs))


class Policy(nn.Module):
    """`heads` are the numbers of options of its choices, which lie side by side in every mask and in the scores.

    Practice changes only `gain`, which starts at zero and is added to the taught scores. So one checkpoint holds the
    policy from before practice as well as the one from after.
    """

    def __init__(self, size: int, hidden: int, heads: Sequence[int]) -> None:
        super().__init__()
        self.heads = list(heads)
        self.taught = perceptron(size, hidden, sum(heads))
        self.gain = perceptron(size, hidden, sum(heads))
        self.critic = perceptron(size, hidden, 1)
        for weight in self.gain[-1].parameters():
            nn.init.zeros_(weight)

    def scores(self, states: Tensor, allowed: Tensor, is_practised: bool) -> Sequence[Tensor]:
        scores = self.taught(states)
        if is_practised:
            scores = scores.detach() + self.gain(states)
        return scores.masked_fill(~allowed, MASKED).split(self.heads, -1)

    def imitation_loss(self, states: Tensor, allowed: Tensor, labels: Tensor) -> Tensor:
        """`labels` is (turns, heads), with `UNKNOWN` where there is nothing to learn."""
        return choice_loss(self.scores(states, allowed, is_practised=False), labels)

    def chances(self, states: Tensor, allowed: Tensor, manner: Manner) -> list[Tensor]:
        """ε-softmax, for each head."""
        return [
            manner.epsilon * each.softmax(-1)
            + (1 - manner.epsilon) * functional.one_hot(each.argmax(-1), each.shape[1])
            for each in self.scores(states, allowed, manner.is_practised)
        ]

    def decide(self, states: Tensor, allowed: Tensor, rngs: Sequence[Random], manner: Manner) -> list[Decision]:
        choices = torch.stack([draw(each, rngs) for each in self.chances(states, allowed, manner)], -1)
        return list(map(Decision, states, allowed, choices, strict=True))

    def practice_loss(self, plays: Sequence[Play], manner: Manner, discount: float) -> Tensor:
        """A choice gets likelier by how much better things went than the critic expected, who learns from that."""
        decisions = [each for play in plays for each in play.decisions]
        states = torch.stack([each.state for each in decisions])
        allowed = torch.stack([each.allowed for each in decisions])
        choices = torch.stack([each.choices for each in decisions]).split(1, -1)
        chances = zip(self.chances(states, allowed, manner), choices, strict=True)
        likelihoods = torch.cat([each.gather(1, choice) for each, choice in chances], -1).log().sum(-1)
        values = self.critic(states)[:, 0]
        by_play = zip(plays, values.detach().split([len(play.decisions) for play in plays]), strict=True)
        gains = values.new_tensor(
            [x for play, own in by_play for x in advantages(play.rewards, own.tolist(), discount)]
        )
        return ((values.detach() + gains - values).square() / 2 - gains * likelihoods).mean()


def advantages(rewards: Sequence[float], values: Sequence[float], discount: float) -> list[float]:
    """Each turn's surprise to the critic, plus the fading surprises of the later ones. A goodbye earns no reward."""
    later, following, found = 0.0, 0.0, []
    for reward, value in reversed(list(zip_longest(rewards, values, fillvalue=0.0))):
        later = reward + discount * following - value + discount * _FADING * later
        following = value
        found.append(later)
    return found[::-1]


def choice_loss(scores: Sequence[Tensor], labels: Tensor) -> Tensor:
    """A turn's cross-entropy, summed over the heads. It is zero, not NaN, where a batch has no label."""
    losses = [
        functional.cross_entropy(each, label, ignore_index=UNKNOWN, reduction="sum")
        for each, label in zip(scores, labels.unbind(-1), strict=True)
    ]
    return torch.stack(losses).sum() / len(labels)
