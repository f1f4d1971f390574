"""What MDBT, GLAD, GCE and HyST share: they decide what each turn changes."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from pptod.baselines.baseline import Assets
from pptod.baselines.layers import MASKED, pad
from pptod.baselines.ontology import UNKNOWN, Ontology, Writes
from pptod.baselines.tracker import Exchanges, previous_states
from pptod.baselines.words import PAD, WordRecipe, WordTracker
from pptod.database import Database
from pptod.dialogue import Dialogue, State


class RecurrentRecipe(WordRecipe):
    hidden_size: PositiveInt = Field(64, description="of an LSTM, in each direction")
    dropout: float = Field(0.2, ge=0, lt=1, description="on what a layer reads")


@dataclass(frozen=True)
class Label:
    """Of one turn."""

    values: list[int]  # each slot's after it, or UNKNOWN
    stays: list[bool]  # whether a slot may be left alone, as any may after a turn without a label
    domains: frozenset[int]  # those that it changes


def labels(ontology: Ontology, dialogue: Dialogue) -> list[Label]:
    found = []
    for met, turn in zip(previous_states(dialogue), dialogue.turns, strict=True):
        before, after = ontology.indices(met), ontology.indices(turn.state)
        stays = [old == new or UNKNOWN in (old, new) for old, new in zip(before, after, strict=True)]
        changed = (domain for domain, stay in zip(ontology.slot_domains, stays, strict=True) if not stay)
        found.append(Label(after, stays, frozenset(changed)))
    return found


def update_loss(scores: Tensor, right: Tensor, turns: Sequence[Label]) -> Tensor:
    """A turn's loss. `scores` are (turns, slots, options), and compete with leaving the slot alone, which scores 0.

    Every choice that ends in the labelled value counts, so a user who repeats a value teaches nothing false.
    A slot with no such choice teaches nothing.
    """
    values = torch.tensor([turn.values for turn in turns], device=scores.device)
    stays = torch.tensor([turn.stays for turn in turns], device=scores.device)
    right = torch.cat([stays[..., None], right], -1)
    chances = functional.pad(scores, (1, 0)).log_softmax(-1).masked_fill(~right, MASKED).logsumexp(-1)
    return -chances[right.any(-1) & (values != UNKNOWN)].sum() / len(turns)


class RecurrentTracker(WordTracker):
    Recipe = RecurrentRecipe
    pairs: Tensor  # (slots, most values): whether the slot has a value of that index

    def __init__(self, recipe: RecurrentRecipe, database: Database, assets: Assets) -> None:
        super().__init__(recipe, database, assets)
        self.dropout = nn.Dropout(recipe.dropout)
        pairs = pad([range(len(values)) for values in self.ontology.values], self.device)[1]
        self.register_buffer("pairs", pairs, persistent=False)

    def phrases(self, phrases: Sequence[Sequence[int]]) -> Tensor:
        """(phrases, embedding size): the sum of each one's word vectors, scaled to the length of a single word's."""
        sums = self.embedding(pad(phrases, self.device, PAD)[0]).sum(1)
        return functional.rms_norm(sums, sums.shape[1:])

    def by_slot(self, scores: Tensor) -> Tensor:
        """(turns, pairs) to (turns, slots, most values)."""
        return scores.new_full((len(scores), *self.pairs.shape), MASKED).masked_scatter(self.pairs, scores)

    def domain_mask(self, turns: Sequence[frozenset[int]]) -> Tensor:
        """(turns, domains)."""
        numbers = range(len(self.ontology.domains))
        return torch.tensor([[number in turn for number in numbers] for turn in turns], device=self.device)


class UpdateTracker(RecurrentTracker):
    """A slot keeps its value until a turn writes another."""

    @abstractmethod
    def writes(self, dialogues: Sequence[Exchanges]) -> list[list[Writes]]:
        """Of every turn of each dialogue."""

    def predict(self, dialogues: Sequence[Exchanges]) -> list[list[State]]:
        return [self.ontology.replay(turns) for turns in self.writes(dialogues)]

    def follow(self, dialogues: Sequence[Exchanges], previous: Sequence[State]) -> list[State]:
        return list(map(self.ontology.written, previous, (turns[-1] for turns in self.writes(dialogues)), strict=True))
