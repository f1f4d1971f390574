"""DST-Reader: each slot is a question about the dialogue. Its value is carried over, or is a fixed answer or a span."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from pydantic import Field, NonNegativeInt, PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from pptod.baselines.baseline import Assets
from pptod.baselines.bert.encoder import Reading
from pptod.baselines.bert.encoder_tracker import EncoderRecipe, EncoderTracker, Example, Labels
from pptod.baselines.layers import BiRNN, masked_softmax
from pptod.baselines.ontology import IMPLIED, UNKNOWN, Writes
from pptod.baselines.tracker import Exchanges, by_dialogue
from pptod.database import Database
from pptod.dialogue import State
from pptod.training.course import Step

_SPAN = len(IMPLIED)  # the types before it are those values
_LONGEST_ENDING = 3  # letters, as in "northern"


class DstReaderRecipe(EncoderRecipe):
    history_turns: NonNegativeInt | None = Field(3, description="the earlier turns that a turn sees")
    hidden_size: PositiveInt = Field(128, description="of each direction of the LSTM")


class Logits(NamedTuple):
    changes: Tensor  # (turns, slots)
    kinds: Tensor  # (turns, slots, 5)
    spans: Tensor  # (turns, slots, start and end, width)
    endings: Tensor  # (turns, slots, 4): how many of the span's last letters are no part of the value


class DstReader(EncoderTracker):
    Recipe = DstReaderRecipe
    title = "DST-Reader (Gao et al. 2019)"

    def __init__(self, recipe: DstReaderRecipe, database: Database, assets: Assets) -> None:
        super().__init__(recipe, database, assets)
        slots, hidden = len(self.ontology.slots), recipe.hidden_size
        self.narrow = nn.Sequential(nn.Dropout(recipe.dropout), nn.Linear(self.encoder.size, hidden))
        self.lstm = BiRNN(nn.LSTM, hidden, hidden)
        self.questions = nn.Parameter(torch.randn(slots, 2 * hidden))
        self.ends = nn.Linear(2 * hidden, 4 * hidden, bias=False)
        self.summary = nn.Sequential(nn.Linear(6 * hidden, 2 * hidden), nn.ReLU())
        self.change, self.kind = nn.Linear(2 * hidden, 1), nn.Linear(2 * hidden, _SPAN + 1)
        self.ending = nn.Linear(2 * hidden, _LONGEST_ENDING + 1)

    def forward(self, reading: Reading) -> Logits:
        words, dialogue = self.lstm(reading.seen(self.narrow(reading.vectors)), reading.mask)
        queries = self.ends(self.questions).unflatten(-1, (2, -1)) * self.recipe.hidden_size**-0.5
        spans = torch.einsum("sed,rwd->rsew", queries, words)
        # The LSTM's last states alone learn slowly which slots a turn changes, so each question also reads that turn.
        is_latest = reading.mask & (reading.tokens.turns[reading.index] == reading.turns[:, None])
        latest = masked_softmax(spans[:, :, 0], is_latest[:, None]) @ words
        parts = torch.broadcast_tensors(dialogue[:, None], latest, latest * self.questions)
        summary = self.summary(torch.cat(parts, -1))
        last_word = masked_softmax(spans[:, :, 1], reading.mask[:, None]) @ words
        return Logits(self.change(summary)[..., 0], self.kind(summary), spans, self.ending(last_word))

    def loss(self, examples: Sequence[Example], step: Step) -> Tensor:
        reading, labels = self.read(examples)
        changes, kinds, spans, endings = self(reading)
        is_known, is_changed = labels.changed != UNKNOWN, labels.changed == 1
        types = torch.full_like(labels.values, _SPAN)
        for number, value in enumerate(IMPLIED):
            types[self.is_value(labels.values, value)] = number
        loss = functional.binary_cross_entropy_with_logits(
            changes[is_known], is_changed[is_known].float(), reduction="sum"
        )
        loss += functional.cross_entropy(kinds[is_changed], types[is_changed], reduction="sum")
        is_copied = labels.is_quoted & is_changed
        loss += reading.span_loss(spans, labels.focus, is_copied)
        loss += functional.cross_entropy(endings[is_copied], self._endings(reading, labels, is_copied), reduction="sum")
        return loss / len(changes)

    def _endings(self, reading: Reading, labels: Labels, wanted: Tensor) -> Tensor:
        """The letters by which each wanted span goes on after its value: 2 for "moderately"."""
        counts = []
        for row, slot in wanted.nonzero().tolist():
            quote = reading.passages[row].quote(*labels.focus[row, slot].tolist()).lower()
            ending = quote.removeprefix(self.ontology.values[slot][labels.values[row, slot]].lower())
            counts.append(len(ending) if ending != quote and len(ending) <= _LONGEST_ENDING else 0)
        return labels.values.new_tensor(counts)

    def predict(self, dialogues: Sequence[Exchanges]) -> list[list[State]]:
        turns = (writes for reading, _ in self.readings(dialogues) for writes in self._writes(reading))
        return [self.ontology.replay(each) for each in by_dialogue(turns, dialogues)]

    def follow(self, dialogues: Sequence[Exchanges], previous: Sequence[State]) -> list[State]:
        reading = self.encoder([self.passage(each) for each in dialogues], last_only=True)
        return list(map(self.ontology.written, previous, self._writes(reading), strict=True))

    def _writes(self, reading: Reading) -> list[Writes]:
        """Of each row. The other slots are carried over."""
        changes, kinds, spans, endings = self(reading)
        types = kinds.argmax(-1).masked_fill(changes <= 0, UNKNOWN)
        copied = zip(reading.quotes(spans, types == _SPAN), endings[types == _SPAN].argmax(-1).tolist(), strict=True)
        quotes = (quote[: len(quote) - ending] or quote for quote, ending in copied)
        return [
            {slot: next(quotes) if kind == _SPAN else IMPLIED[kind] for slot, kind in enumerate(row) if kind != UNKNOWN}
            for row in types.tolist()
        ]
