"""What the trackers on a BERT share: their recipe keys, their examples and their two learning rates."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

import torch
from pydantic import Field, NonNegativeInt, PositiveInt
from torch import Tensor, nn

from pptod.baselines.baseline import Assets, BaselineRecipe, Data
from pptod.baselines.bert.encoder import Encoder, Reading
from pptod.baselines.bert.passages import Passage, Span
from pptod.baselines.bert.support import supporting_span
from pptod.baselines.ontology import NONE, UNKNOWN
from pptod.baselines.tracker import Exchanges, Tracker, exchanges, previous_states
from pptod.database import Database
from pptod.dialogue import Dialogue
from pptod.training.course import Step
from pptod.training.recipe import Positive

NOWHERE = -1
"""Both ends of a span that holds no token."""


class EncoderRecipe(BaselineRecipe):
    encoder: str = Field("sentence-transformers/all-MiniLM-L6-v2", description="a BERT, by hub name or folder")
    encoder_layers: PositiveInt | None = Field(None, description="keep only its lowest layers (default: all)")
    encoder_learning_rate: Positive = Field(0.0001, description="the encoder's, at its peak")
    history_turns: NonNegativeInt | None = Field(None, description="the earlier turns that a turn sees (default: all)")
    dropout: float = Field(0.1, ge=0, lt=1, description="in every layer, but not of the encoder's attention")
    precision: Literal["auto", "bf16", "fp32"] = Field("auto", description="auto is bf16 where the hardware has it")

    @property
    def pretrained(self) -> str | None:
        return self.encoder


class Labels(NamedTuple):
    """Each is (turns, slots), and a span has its two ends as a third dimension."""

    values: Tensor  # indices into the ontology, or UNKNOWN
    changed: Tensor  # 1 or 0, or UNKNOWN where this state or the one before has no label
    is_quoted: Tensor  # whether the focus is a supporting span
    focus: Tensor  # that span; else the message that set the value; for an empty slot, the turn's [CLS]


@dataclass(frozen=True)
class Example:
    """One dialogue."""

    passage: Passage
    labels: Labels


class EncoderTracker(Tracker):
    own_turn: ClassVar[bool] = False  # whether its slots see only the turn's tokens, whatever those have seen

    def __init__(self, recipe: EncoderRecipe, database: Database, assets: Assets) -> None:
        super().__init__(recipe, database, assets)
        self.encoder = Encoder(assets["encoder"], recipe.dropout, recipe.history_turns)

    @classmethod
    def gather(cls, recipe: Any, data: Data) -> dict[str, Any]:
        return super().gather(recipe, data) | {"encoder": Encoder.gather(recipe.encoder, recipe.encoder_layers)}

    def initialise(self) -> None:
        self.encoder.load(self.recipe.encoder)

    def rates(self, step: Step) -> Iterable[tuple[nn.Module, float]]:
        return [(self.encoder, self.recipe.encoder_learning_rate * step.learning_rate / self.recipe.learning_rate)]

    def examples(self, data: Data) -> Sequence[Example]:
        return [self.example(each) for each in data.train if any(turn.state is not None for turn in each.turns)]

    def example(self, dialogue: Dialogue) -> Example:
        passage = self.passage(exchanges(dialogue))
        return Example(passage, self.label(dialogue, passage))

    def passage(self, dialogue: Exchanges, candidates: str = "") -> Passage:
        passage = Passage(self.encoder.pieces)
        if candidates:
            passage.add_candidates(candidates)
        for turn in dialogue:
            passage.add_turn(turn.system, turn.user)
        return passage

    def read(self, examples: Sequence[Example]) -> tuple[Reading, Labels]:
        columns = zip(*(each.labels for each in examples), strict=True)
        labels = Labels(*(torch.cat(column).to(self.device) for column in columns))
        return self.encoder([each.passage for each in examples], own_turn=self.own_turn), labels

    def readings(self, dialogues: Sequence[Exchanges]) -> Iterator[tuple[Reading, Sequence[Exchanges]]]:
        """With the dialogues that each is of. A few at a time, because every turn's row holds its history."""
        for start in range(0, len(dialogues), self.recipe.batch_size):
            part = dialogues[start : start + self.recipe.batch_size]
            yield self.encoder([self.passage(each) for each in part], own_turn=self.own_turn), part

    def is_value(self, indices: Tensor, value: str) -> Tensor:
        """Which of (turns, slots) indices into the ontology stand for `value`."""
        own = [values.index(value) if value in values else NOWHERE for values in self.ontology.values]
        return indices == indices.new_tensor(own)

    def label(self, dialogue: Dialogue, passage: Passage) -> Labels:
        values = torch.tensor([self.ontology.indices(turn.state) for turn in dialogue.turns])
        before = torch.tensor([self.ontology.indices(state) for state in previous_states(dialogue)])
        changed = (values != before).long().masked_fill((values == UNKNOWN) | (before == UNKNOWN), UNKNOWN)
        is_quoted, focus = torch.zeros_like(values, dtype=torch.bool), torch.full((*values.shape, 2), NOWHERE)
        held: dict[int, tuple[Span, bool]] = {}
        for number, (turn, (mark, _, user)) in enumerate(zip(dialogue.turns, passage.turns, strict=True)):
            if turn.state is None:
                continue
            focus[number] = mark
            message = user.first, user.first + len(user.offsets)
            for slot, value in enumerate(self.ontology.row(turn.state)):
                if value == NONE:
                    continue
                # A value keeps the span of the turn that set it: a later "2" may count something else.
                if changed[number, slot] or slot not in held:
                    span = self._support(passage, range(number, -1, -1), slot, value)
                    held[slot] = span or message, span is not None
                focus[number, slot], is_quoted[number, slot] = torch.tensor(held[slot][0]), held[slot][1]
        return Labels(values, changed, is_quoted, focus)

    def _support(self, passage: Passage, turns: range, slot: int, value: str) -> Span | None:
        domain, name = self.ontology.slots[slot]
        domains = self.database.schema.domains
        return supporting_span(passage, turns, value, domains[domain].slots.get(name) if domain in domains else None)
